"""From raw text to dependency trees: spaCy, Stanza, or a fast parser trained on a treebank."""
