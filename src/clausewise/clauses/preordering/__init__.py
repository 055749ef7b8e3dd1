"""Putting the words of any language in the order of another, as learnt from word links."""
