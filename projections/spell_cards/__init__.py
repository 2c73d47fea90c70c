"""The ledgers of Gensou Engi. `game.py` puts them in order."""
