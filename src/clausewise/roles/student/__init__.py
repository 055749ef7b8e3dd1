"""A student: a small network that learns to label as a slow teacher does."""
