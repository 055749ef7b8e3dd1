"""Accepted labels that disagree with the rest: the same construction mostly has another role."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.roles.labeller.frames import Frames

_EXAMPLES = 3


class Likeness(NamedTuple):
    template: str
    words: str  # which say what the like arguments share
    fewest: int  # like arguments with the usual role
    share: float  # that they must be of all the others


# From the strongest likeness. An argument that has company in one is not judged by a weaker one.
_LIKENESSES = (
    Likeness("sense a.lemma a.relation a.preposition p.voice", "this word and predicate", 2, 0.75),
    Likeness("sense path.relation a.preposition a.case p.voice", "this predicate and form", 3, 0.8),
    Likeness("a.lemma path.relation a.preposition a.case p.voice", "this word and form", 4, 0.9),
    Likeness("path.relation a.preposition a.case p.voice", "this form", 10, 0.95),
)


class Outlier(NamedTuple):
    sentence: int
    predicate: int
    head: int
    role: str
    usual: str
    others: int  # with the usual role
    examples: tuple[int, ...]
    likeness: str


def outliers(corpus: RoleCorpus, ids: np.ndarray, has_trees: bool) -> list[Outlier]:
    """The arguments that stand alone, the clearest first. `ids` numbers the corpus's sentences."""
    likenesses = _LIKENESSES if has_trees else _LIKENESSES[:1]
    features = Frames.of(corpus).features([one.template for one in likenesses])
    rows = corpus.trees.sentence_of[corpus.arguments]
    words = np.c_[corpus.predicates[corpus.predicate_of], corpus.arguments]
    places = np.c_[ids[rows], words - corpus.trees.offsets[rows, None]].tolist()
    roles, judged, found = corpus.roles.strings(), set(), []
    for likeness, keys in zip(likenesses, features.T, strict=True):
        level = []
        for group in _groups(keys):
            counts = Counter(roles[row] for row in group)
            [(usual, most)] = counts.most_common(1)
            is_clear = most >= max(likeness.fewest, likeness.share * (len(group) - 1))
            examples = dict.fromkeys(places[row][0] for row in group if roles[row] == usual)
            for row in group:
                if is_clear and roles[row] != usual and row not in judged:
                    evidence = usual, most, tuple(examples)[:_EXAMPLES], likeness.words
                    level.append(Outlier._make([*places[row], roles[row], *evidence]))
                if is_clear or counts[roles[row]] > 1:
                    judged.add(row)
        found += sorted(level, key=lambda one: -one.others)
    return found


def _groups(keys: np.ndarray) -> Iterator[list[int]]:
    groups = defaultdict(list)
    for row, key in enumerate(keys.tolist()):
        groups[key].append(row)
    return (group for group in groups.values() if len(group) > 1)
