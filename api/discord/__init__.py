"""A Discord bot. It is a client of the HTTP API like any other, and stores nothing itself."""
