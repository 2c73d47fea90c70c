"""The streams beside the journals: each campaign's table, and the directory of campaigns."""
