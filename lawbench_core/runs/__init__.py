"""Put whole tasks to an endpoint or a function, and keep the replies in a folder that survives a kill."""
