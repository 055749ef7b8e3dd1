"""Treebanks, role corpora and bitexts as columns, and their file formats."""
