"""From what the decoder gives to the text that a user reads."""
