"""The fold, and what a game declares to it: its actions, its accounts and its state."""
