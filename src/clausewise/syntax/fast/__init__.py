"""The fast parser, which is trained on a treebank."""
