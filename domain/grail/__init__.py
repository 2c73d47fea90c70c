"""The vocabulary of the Holy Grail War."""
