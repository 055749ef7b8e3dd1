"""What `best` learns from the bitext, before it sees any target label."""
