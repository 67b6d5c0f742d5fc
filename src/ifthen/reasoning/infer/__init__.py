"""`infer`: generate candidates, rank them, and select the tails to show."""
