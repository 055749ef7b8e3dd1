"""From raw text to dependency trees: Stanza, or a fast parser trained on a treebank."""
