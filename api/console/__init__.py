"""The web console: server-rendered pages on the same service and views as the API."""
