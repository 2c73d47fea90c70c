"""What is played before it is in the journal: sealed orders, and battles turn by turn."""
