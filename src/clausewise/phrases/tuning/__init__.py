"""Tuning the decoder's weights."""
