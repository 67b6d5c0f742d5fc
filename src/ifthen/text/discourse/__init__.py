"""The parts of a text: its sentences, their clauses, and who says them."""
