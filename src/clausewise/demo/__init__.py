"""The generator of the synthetic German-English corpus."""
