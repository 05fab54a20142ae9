"""Put whole tasks to an endpoint, and keep the replies in a folder that survives a kill."""
