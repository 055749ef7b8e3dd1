"""The labeller's feature templates, after Björkelund, Hafdell and Nugues (2009).

A template is a conjunction of atoms, separated by spaces:

- `p.X` and `a.X`: attribute X of the predicate and of the argument (`words.ATTRIBUTES`);
- `a.first.X` and the like: attribute X of a relative (`words.RELATIVES`);
- `path.relation` and `path.tag`: the tree path from the predicate to the argument;
- `sense`, and its `frame`, which is the part after the lemma;
- `position` (before or after the predicate) and `distance`;
- `kinship`: whether the argument is the predicate's child, parent or sibling, or none of them;
- `agreement`: whether it agrees in number with the finite verb;
- `steps`: how many steps lead up and then down to it from the head of the predicate's clause;
- `link`: whether the predicate has a subject, whether that is its own, and whether it is this word;
- `verbs`, `nouns`, `conjunctions` and `stops` (punctuation): how many lie between the two.
"""

PREDICATE = (
    "p.form",
    "p.lemma",
    "p.tag",
    "p.xtag",
    "p.morphology",
    "p.relation",
    "p.childset",
    "p.tag p.relation",
    "p.tag p.verbform",
    "p.tag p.childset",
    "p.lemma p.relation",
    "p.relation p.parent.tag",
    "p.relation p.parent.lemma",
    "p.tag p.suffix",
)

SENSE = (
    "p.lemma",
    "p.lemma p.form",
    "p.lemma p.relation",
    "p.lemma p.childset",
    "p.lemma p.voice",
    "p.lemma p.parent.lemma",
    "p.lemma p.parent.tag",
    "p.lemma p.first.lemma",
    "p.lemma p.last.lemma",
    "p.lemma p.last.relation p.last.marker",
    "p.lemma p.previous.form",
    "p.lemma p.next.form",
    "p.lemma p.next.tag",
)

IDENTIFICATION = (
    "path.relation",
    "path.tag",
    "a.lemma",
    "a.tag",
    "a.relation",
    "distance",
    "a.tag a.relation",
    "a.relation a.marker",
    "a.relation a.childset",
    "path.relation position",
    "path.relation distance",
    "path.relation a.lemma",
    "path.relation a.tag",
    "path.relation a.marker",
    "path.relation a.case",
    "path.relation p.lemma",
    "path.relation p.tag p.verbform",
    "path.relation p.relation",
    "path.relation p.childset",
    "path.relation p.parent.lemma",
    "path.relation a.left.relation",
    "path.relation a.right.relation",
    "a.tag position p.relation",
)

ROLE = (
    # the argument
    "a.form",
    "a.lemma",
    "a.tag",
    "a.xtag",
    "a.morphology",
    "a.relation",
    "a.marker",
    "a.first.form",
    "a.first.tag",
    "a.last.form",
    "a.last.tag",
    "a.left.form",
    "a.left.tag",
    "a.right.form",
    "a.right.tag",
    # the predicate
    "p.form",
    "p.lemma",
    "p.tag p.relation",
    "p.morphology",
    "p.parent.lemma",
    "p.childsequence",
    "sense",
    # the way between them
    "path.relation",
    "path.tag",
    "position",
    # conjunctions
    "path.relation position p.voice",
    "path.relation a.tag",
    "path.relation p.childset",
    "a.relation a.marker",
    "a.relation a.case",
    "a.marker a.lemma",
    "a.marker a.tag a.case",
    "a.tag position",
    "p.lemma a.lemma",
    "p.lemma a.marker",
    "p.lemma a.marker a.case",
    "p.lemma a.relation",
    "p.lemma a.tag",
    "p.lemma path.relation",
    "p.lemma position p.voice",
    "sense a.relation a.marker",
)
