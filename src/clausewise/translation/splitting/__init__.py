"""Splitting the words of any language into stems and endings, as learnt from word links."""
