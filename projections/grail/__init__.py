"""The ledgers of the Holy Grail War, one to a module. `plays.py` puts them in order."""
