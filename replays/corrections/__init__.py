"""Accepting a correction, and telling what it changes."""
