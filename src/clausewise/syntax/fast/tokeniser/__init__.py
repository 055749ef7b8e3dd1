"""The fast parser's tokeniser and sentence splitter."""
