"""The `best-encoder` tier: a small network over a frozen multilingual encoder."""
