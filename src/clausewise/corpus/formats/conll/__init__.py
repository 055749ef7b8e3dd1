"""The CoNLL family of formats."""
