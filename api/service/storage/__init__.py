"""The streams that the service holds in memory, and the one way to write to them."""
