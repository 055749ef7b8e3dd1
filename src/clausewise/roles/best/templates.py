"""The features of `best`'s role guessers. `labeller/templates.py` explains the syntax."""

from clausewise.roles.labeller import extended_templates as extended

# Senses are left out: the sample knows too few of them, and the bitext has the source's.
ROLE = (
    *(template for template in extended.PAPER_ROLE if "sense" not in template),
    "a.stem",
    "a.childset",
    "a.previous.form",
    "a.next.form",
    "a.noun.lemma",
    "a.ending a.tag",
    "a.determiners a.lemma",
    "a.previous.tag a.next.tag position",
    "distance a.tag",
    # the preposition, wherever the parser put it
    "a.introducer.lemma",
    "a.introducer.lemma a.lemma",
    "a.introducer.lemma a.case",
    "a.introducer.lemma a.shape",
    "a.introducer.lemma a.verbform",
    "a.introducer.lemma a.determiners",
    "a.introducer.lemma a.introducer.next.form",
    "a.introducer.lemma a.introducer.previous.form",
    "a.introducer.lemma p.lemma",
    # signs of the true function where the tree is wrong
    "agreement position a.relation",
    "agreement position a.introducer.lemma a.case",
    "kinship a.parent.lemma",
    "kinship a.parent.introducer.lemma a.relation",
    # the predicate's construction
    "p.stem a.relation",
    "p.lemma a.case position",
    "p.lemma p.reflexives a.relation",
    "p.lemma p.complements a.relation",
    "p.reflexives a.relation position",
    "p.auxiliaries p.verbform a.relation position",
)
