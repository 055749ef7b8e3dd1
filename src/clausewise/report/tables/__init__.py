"""The tables of results, each computed from measurements."""
