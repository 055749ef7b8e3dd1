"""The experiments behind the role tables."""
