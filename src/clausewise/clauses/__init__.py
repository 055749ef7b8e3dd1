"""Clause structure: German clauses and their parts, and a learnt word order for any language."""
