"""Checks that corpora are what they are said to be."""
