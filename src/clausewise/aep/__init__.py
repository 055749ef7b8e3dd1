"""Clause structure for translation: Cowan, Kučerová and Collins (2006) and what follows it."""
