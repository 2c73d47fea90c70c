"""Webhooks: registering them, and delivering each event at least once."""
