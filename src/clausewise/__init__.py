"""Clause structure across languages, learnt from parsed and word-aligned parallel text."""
