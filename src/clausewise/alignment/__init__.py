"""Word links between the two sides of a bitext."""
