"""Played battles: pure calculators that turn a lineup and its turns into one `battle` action."""
