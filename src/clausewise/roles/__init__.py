"""Semantic role labelling and its bootstrapping (Kozhevnikov and Titov 2013)."""
