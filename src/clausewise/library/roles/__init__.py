"""The operations on role corpora and labellers."""
