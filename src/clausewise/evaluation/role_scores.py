"""The role scorer: the paper's accuracy, and the CoNLL-2009 scorer's precision, recall and F1.

A predicate and an argument make a cell, which holds a set of roles such as `A0|A1`. Accuracy counts
the cells that have just the right roles. Precision and recall count each role.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.ragged import row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.evaluation.word_matching import WordMatch, match_words
from clausewise.files import StrPath


@dataclass(frozen=True)
class Counts:
    """Counts of items, and their scores in percent: zero where there is nothing to count."""

    correct: int
    gold: int
    system: int

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(count + vars(other)[name] for name, count in vars(self).items()))

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.system, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.gold + self.system, 1)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


class Confusion(NamedTuple):
    """A kind of error. A missed argument has no `system` role, and a spurious one no `gold`."""

    gold: str | None
    system: str | None
    times: int


@dataclass(frozen=True, eq=False)
class Items:
    """What is counted: a row for each label that either side gives to a place, in order of place.

    A place is whatever must agree besides the label, such as a predicate with an argument's head.
    """

    predicates: np.ndarray  # words, as a `WordMatch` numbers them
    places: np.ndarray  # from 0, with no gaps
    labels: Column
    flags: np.ndarray  # bool[3, rows]: whether it is correct, the gold's, and the system's

    @classmethod
    def of(
        cls, predicates: np.ndarray, keys: np.ndarray, labels: Column, of_system: np.ndarray
    ) -> tuple["Items", np.ndarray]:
        """The items of both sides' marks, and each mark's row. `keys` tell the places apart."""
        places = np.unique(keys, return_inverse=True)[1]
        labelled = places * len(labels.vocabulary) + labels.ids
        _, first, rows = np.unique(labelled, return_index=True, return_inverse=True)
        flags = np.zeros((3, len(first)), np.bool_)
        flags[1 + of_system, rows] = True
        flags[0] = flags[1] & flags[2]
        return cls(predicates[first], places[first], labels.take(first), flags), rows

    @property
    def counts(self) -> Counts:
        return Counts(*map(int, map(np.count_nonzero, self.flags)))

    def counts_by(self, groups: np.ndarray, size: int) -> np.ndarray:
        """The counts in each group of rows, as int64[groups, 3]."""
        return np.stack([np.bincount(groups[one], minlength=size) for one in self.flags], axis=1)

    def by_place(self, exact: bool) -> "Items":
        """A row for each place. If `exact`, it is correct only with just the right labels."""
        first = np.flatnonzero(np.diff(self.places, prepend=-1))
        flags = np.zeros((3, len(first)), np.bool_)
        for merged, marked in zip(flags[1:], self.flags[1:], strict=True):
            merged[self.places[marked]] = True
        flags[0] = flags[1] & flags[2]
        if exact:
            flags[0, self.places[~self.flags[0]]] = False
        return Items(self.predicates[first], self.places[first], self.labels.take(first), flags)

    def by_label(self) -> dict[str, Counts]:
        """Each label's counts, the commonest in the gold corpus first."""
        labels = self.labels.compacted()
        rows = self.counts_by(labels.ids, len(labels.vocabulary)).tolist()
        pairs = [(label, Counts(*row)) for label, row in zip(labels.vocabulary, rows, strict=True)]
        return dict(sorted(pairs, key=lambda pair: (-pair[1].gold, -pair[1].system, pair[0])))

    def confusions(self) -> list[Confusion]:
        """The errors, the commonest first. The wrong labels of one place pair off by name."""
        wrong = np.flatnonzero(~self.flags[0])
        places: dict[int, tuple[list[str], list[str]]] = {}
        labels, sides = self.labels.take(wrong).strings(), self.flags[2, wrong].tolist()
        rows = zip(labels, self.places[wrong].tolist(), sides, strict=True)
        for label, place, of_system in sorted(rows):
            places.setdefault(place, ([], []))[of_system].append(label)
        pairs = Counter(pair for sides in places.values() for pair in zip_longest(*sides))
        errors = (Confusion(*pair, times) for pair, times in pairs.items())
        return sorted(errors, key=lambda one: (-one.times, one.gold or "", one.system or ""))


@dataclass(frozen=True)
class RoleReport:
    """A system's scores against a gold corpus."""

    cells: Counts
    predicates: Counts
    senses: Counts
    unlabelled_arguments: Counts
    arguments: Counts
    # For each of the system's arguments: whether the gold corpus speaks of it, and agrees.
    judged: np.ndarray = field(compare=False, repr=False)
    right: np.ndarray = field(compare=False, repr=False)
    items: dict[str, Items] = field(compare=False, repr=False)  # behind each of the counts

    @property
    def accuracy(self) -> float:
        """The percentage of the gold arguments that have just the right roles."""
        return self.cells.recall

    @property
    def conll2009(self) -> Counts:
        """Labelled semantic dependencies: the arguments, and one sense for each predicate."""
        return self.arguments + self.senses


def score_roles(
    gold: RoleCorpus,
    system: RoleCorpus,
    system_name: StrPath = "the system's corpus",
    partial: bool = False,
    match: WordMatch | None = None,
) -> RoleReport:
    """The scores of a labelling of the gold text. `match` is that of their words, if known.

    A `partial` gold corpus labels only some of its predicates, and says nothing of the others.
    """
    match = match or match_words(gold.trees, system.trees, system_name=system_name)
    known = judged_predicates(gold, system, match, partial)
    judged, system = known[system.predicate_of], system.select_predicates(known)

    predicates = np.append(gold.predicates, match.words[system.predicates])
    senses = Column.concatenate([gold.senses, system.senses]).map(_sense_number)
    of_system = np.arange(len(predicates)) >= len(gold.predicates)
    sense_items, _ = Items.of(predicates, predicates, senses, of_system)

    frames = np.append(gold.predicate_of, len(gold.predicates) + system.predicate_of)
    heads = np.append(gold.arguments, match.words[system.arguments])
    owners, roles = single_roles(Column.concatenate([gold.roles, system.roles]))
    frames, heads = frames[owners], heads[owners]
    keys = predicates[frames] * len(match.sentences) + heads
    links, rows = Items.of(predicates[frames], keys, roles, of_system[frames])
    items = {
        "cells": links.by_place(exact=True),
        "predicates": sense_items.by_place(exact=False),
        "senses": sense_items,
        "unlabelled_arguments": links.by_place(exact=False),
        "arguments": links,
    }
    agreed, right = np.zeros(len(gold.arguments) + len(system.arguments), np.bool_), judged.copy()
    agreed[owners] = items["cells"].flags[0, links.places[rows]]
    right[judged] = agreed[len(gold.arguments) :]
    counts = {name: one.counts for name, one in items.items()}
    return RoleReport(**counts, judged=judged, right=right, items=items)


def judged_predicates(
    gold: RoleCorpus, system: RoleCorpus, match: WordMatch, partial: bool
) -> np.ndarray:
    """Whether the gold corpus speaks of each of the system's predicates."""
    predicates = match.words[system.predicates]
    known = np.append(annotated_sentences(gold), False)[match.sentences[predicates]]
    return known & np.isin(predicates, gold.predicates) if partial else known


def single_roles(cells: Column) -> tuple[np.ndarray, Column]:
    """The roles in some cells one by one: the number of each role's cell, and the role."""
    roles = Tokens.from_sentences(cell.split("|") for cell in cells.vocabulary).select(cells.ids)
    return row_of(roles.offsets), roles.words


def same_roles(gold: Column, system: Column) -> np.ndarray:
    """Whether each of some given arguments has just the right roles."""
    sets = Column.concatenate([gold, system]).map(lambda cell: "|".join(sorted({*cell.split("|")})))
    return np.equal(*np.split(sets.ids, [len(gold)]))


def _sense_number(sense: str) -> str:
    """The part of a sense that is scored: what follows its only dot, with `01` as `1`."""
    number = sense.partition(".")[2] if sense.count(".") == 1 else sense
    return str(int(number)) if number.isascii() and number.isdigit() else number
