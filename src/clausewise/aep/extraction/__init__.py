"""Reading AEPs off a parsed, aligned bitext."""
