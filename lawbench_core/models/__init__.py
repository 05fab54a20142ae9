"""Talk to OpenAI-compatible endpoints: the client, whose key a call uses, and the judge."""
