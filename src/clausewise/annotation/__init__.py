"""Annotating a text with roles, with a model that learns from each accepted sentence."""
