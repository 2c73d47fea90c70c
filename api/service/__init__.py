"""The application service: the only write path, and every read that a door offers."""
