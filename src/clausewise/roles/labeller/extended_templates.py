"""The features of `roles train` and `best`, beyond the paper's. `templates.py` has the syntax."""

from clausewise.roles.labeller import templates as paper

PREDICATE = (
    *paper.PREDICATE,
    "p.tag p.previous.lemma",
    "p.tag p.next.tag",
    "p.lemma p.next.tag p.next.verbform",
    "p.lemma p.parent.tag p.parent.verbform",
    "p.tag p.relation p.ending",
    "p.tag p.verbform p.relation",
)

# Until a sense is chosen, the atom `sense` is the lexical unit.
SENSE = (
    *(template.replace("p.lemma", "sense") for template in paper.SENSE),
    "sense p.tag",
    "sense p.particle.form",
    "sense p.adverb.form p.adverb.relation",
    "sense p.reflexives",
    "sense p.complements",
    "sense p.noun.lemma",
    "sense p.subject.lemma",
    "sense p.clause.tag p.clause.preposition",
    "sense p.next.next.form",
)

IDENTIFICATION = (
    # the argument, and the way to it
    "path.relation",
    "path.tag",
    "steps",
    "distance",
    "a.lemma",
    "a.relation",
    "a.relation a.preposition",
    "a.relation a.childset",
    "a.tag position p.relation",
    "kinship a.form",
    "kinship a.tag distance",
    "kinship a.introducer.lemma position",
    "steps a.lemma",
    "steps a.function a.first.lemma",
    "steps a.function a.tag a.verbform a.preposition",
    "steps a.function a.parent.function a.introducer.lemma",
    "steps a.parent.lemma a.function",
    "path.relation a.lemma",
    "path.relation a.case",
    "path.relation a.prontype position",
    # its neighbours
    "path.relation a.left.relation",
    "path.relation a.right.relation",
    "path.relation a.previous.tag position",
    "steps a.function a.previous.form",
    "steps a.function a.next.tag position",
    # the predicate
    "path.relation p.lemma",
    "path.relation p.parent.lemma",
    "path.relation p.previous.form",
    "p.lemma a.introducer.lemma position",
    "steps p.lemma a.introducer.lemma",
    "steps a.function p.tag p.verbform position",
    # a subject that is shared or implied
    "link steps a.function",
    "link p.function position",
    "link p.clause.relation p.clause.cores steps",
    # the gap in a relative clause
    "path.relation p.childset",
    "path.relation p.clause.first.lemma p.clause.first.relation",
    "link p.parent.lemma p.function",
    # the words in between, which show where the tree is wrong
    "steps verbs stops position",
    "steps verbs conjunctions a.tag position",
    "steps a.function verbs stops",
    "verbs nouns stops a.tag position",
)

PAPER_ROLE = tuple(template.replace("marker", "preposition") for template in paper.ROLE)

ROLE = (
    *PAPER_ROLE,
    "a.stem",
    "a.childset",
    "a.previous.form",
    "a.noun.lemma",
    "a.ending a.tag",
    "a.introducer.lemma",
    "a.introducer.lemma a.lemma",
    "a.introducer.lemma a.shape",
    "a.introducer.lemma a.verbform",
    "agreement position a.relation",
    "p.lemma p.reflexives a.relation",
    "p.lemma p.complements a.relation",
    "path.relation p.clause.first.lemma p.clause.first.relation",
    "path.relation p.clause.cores p.voice",
    "kinship p.relation p.first.relation p.cores",
    "link a.function p.voice",
    "link sense p.voice",
    "frame a.relation a.preposition a.case",
    "frame a.function",
    "sense a.function p.clause.cores position",
)
