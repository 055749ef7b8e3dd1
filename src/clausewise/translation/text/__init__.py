"""The way from a user's text to the decoder's words, and back."""
