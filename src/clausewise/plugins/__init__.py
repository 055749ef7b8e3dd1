"""A role labeller as a part of other tools: a spaCy component and a Stanza processor."""
