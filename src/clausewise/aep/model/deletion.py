"""Which modifiers an AEP may delete. Left free, the model drops whatever is hard to translate."""

import numpy as np

from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.parts import Role
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.ragged import offsets_of
from clausewise.learning.hashing import conjoin

MAX_WORDS = 3
VITAL_TAGS = frozenset({"PROPN", "NUM", "VERB", "AUX", "PUNCT", "SYM", "X"})
NEGATIVES = frozenset({"nicht", "kein", "nie", "niemals", "nichts", "niemand", "weder"})
# A modifier is known by its words, alone ("sich") or with its verb ("der Meinung sein"). For each
# way: how often it must have been deleted in training, and in what share of its occurrences.
EVIDENCE = {"first word length": (5, 0.25), "first word length predicate": (3, 0.6)}


def often_deleted(atoms: ClauseAtoms, seen: np.ndarray, deleted: np.ndarray) -> np.ndarray:
    """The keys of the modifiers that translators leave out, from two masks over modifiers."""
    found = []
    by_template = _keys(atoms, list(EVIDENCE))[seen].T
    for keys, (count, share) in zip(by_template, EVIDENCE.values(), strict=True):
        distinct, inverse = np.unique(keys, return_inverse=True)
        deletions = np.bincount(inverse, deleted[seen])
        found.append(distinct[(deletions >= count) & (deletions >= share * np.bincount(inverse))])
    return np.concatenate(found)


def deletable(atoms: ClauseAtoms, templates: list[str], keys: np.ndarray) -> np.ndarray:
    """Which modifiers are slight, and among the `keys` of those often deleted."""
    return np.isin(_keys(atoms, templates), keys).any(axis=1) & _is_slight(atoms.table)


def _keys(atoms: ClauseAtoms, templates: list[str]) -> np.ndarray:
    table = atoms.table
    names = {name for template in templates for name in template.split()} - {"predicate"}
    values = {name: atoms.parts.at(name, table.modifiers) for name in names}
    values["predicate"] = atoms.clauses.at("predicate", table.clause_of[table.modifiers])
    return conjoin(values, templates)


def _is_slight(table: ClauseTable) -> np.ndarray:
    """Which modifiers are short, with no name, number, verb, punctuation or negation."""
    trees, parts = table.trees, table.modifiers
    is_vital = trees.upos.matches(VITAL_TAGS) | trees.lemma.matches(NEGATIVES)
    vital_before = offsets_of(is_vital)
    start, end = table.start[parts], table.end[parts]
    is_plain = (vital_before[end] == vital_before[start]) & (table.role[parts] != Role.NEGATION)
    return is_plain & (end - start <= MAX_WORDS)
