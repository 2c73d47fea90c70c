"""The JSON API, on Litestar."""
