"""The files that corpora are read from and written to."""
