"""The calculators that play a battle turn by turn, and report it as one action."""
