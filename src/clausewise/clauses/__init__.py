"""German clauses and their parts, and the order that English gives those."""
