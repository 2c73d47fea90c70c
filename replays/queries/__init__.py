"""What a replay can tell: explanations, feeds, and each player's perspective."""
