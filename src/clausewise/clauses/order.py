"""The clause order of translators of formats 1 to 3: which of two German parts comes first.

A logistic model judges each pair of parts, and a beam search finds the orders that agree best
with all the judgements. The six rules' own answer is one of its features.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.clauses.atoms import ClauseAtoms, specimen_atoms
from clausewise.clauses.order_search import MAX_PARTS, search_orders
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.treebank import Treebank
from clausewise.learning.hashing import conjoin
from clausewise.patterns import is_power_of_two
from clausewise.store import Bundle

CHUNK_CLAUSES = 1000


class Pairs(NamedTuple):
    """All pairs of parts within some clauses: (0, 1), (0, 2), (1, 2), (0, 3) and so on."""

    earlier: np.ndarray
    later: np.ndarray


class Orders(NamedTuple):
    """The best orders of every clause of a table."""

    parts: np.ndarray  # [n, parts]: each row lists every clause's parts in one order
    scores: np.ndarray  # [n, clauses]: the log odds against the German order; -inf for none
    pair_offsets: np.ndarray
    swap_odds: np.ndarray  # the log odds that a pair is swapped, laid out as in Pairs


@dataclass(frozen=True, eq=False)
class OrderModel:
    """A logistic model of whether two parts swap, as a hashed table of weights."""

    templates: list[str]
    weights: np.ndarray

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "OrderModel":
        model = cls(bundle.strings["templates"], bundle.array("weights", np.float32, [None]))
        bundle.require(is_power_of_two(len(model.weights)), "weights")
        with bundle.trying("templates"):
            model.orders(specimen_atoms())
        return model

    def permutation(self, trees: Treebank) -> np.ndarray:
        """The corpus-wide word indices, each sentence in its best order."""
        table = ClauseTable.build(trees)
        return table.permutation(self.orders(ClauseAtoms(table)).parts[0])

    def orders(self, atoms: ClauseAtoms, count: int = 1) -> Orders:
        """The `count` best orders of every clause."""
        table = atoms.table
        odds = [np.zeros(0, np.float32)]
        for clauses in _chunks(np.arange(len(table))):
            slots = _slots(atoms, _pairs(table, clauses), self.templates, len(self.weights))
            odds.append(self.weights[slots].sum(axis=1))
        swap_odds = np.concatenate(odds)
        pair_offsets = offsets_of(_pair_counts(np.diff(table.offsets)))
        parts, scores = search_orders(table.offsets, pair_offsets, swap_odds, count)
        return Orders(parts, scores, pair_offsets, swap_odds)


def _chunks(clauses: np.ndarray) -> Iterator[np.ndarray]:
    return (clauses[at : at + CHUNK_CLAUSES] for at in range(0, len(clauses), CHUNK_CLAUSES))


def _pair_counts(sizes: np.ndarray) -> np.ndarray:
    return np.where(sizes <= MAX_PARTS, sizes * (sizes - 1) // 2, 0)


def _pairs(table: ClauseTable, clauses: np.ndarray) -> Pairs:
    first = table.offsets[clauses]
    offsets = offsets_of(_pair_counts(table.offsets[clauses + 1] - first))
    row = row_of(offsets)
    number = np.arange(offsets[-1]) - offsets[row]
    later, earlier = np.tril_indices(MAX_PARTS, -1)
    return Pairs(first[row] + earlier[number], first[row] + later[number])


def _slots(atoms: ClauseAtoms, pairs: Pairs, templates: list[str], size: int) -> np.ndarray:
    """[pairs, templates]: each feature's slot. `a` is the earlier part, and `b` the later."""
    table = atoms.table
    values = {
        "rule": table.rule_rank[pairs.earlier] > table.rule_rank[pairs.later],
        "gap": np.minimum(pairs.later - pairs.earlier, 3),
    }
    clause = table.clause_of[pairs.earlier]
    for name in {name for template in templates for name in template.split()} - set(values):
        side, _, atom = name.rpartition(".")
        if side:
            values[name] = atoms.parts.at(atom, pairs.earlier if side == "a" else pairs.later)
        else:
            values[name] = atoms.clauses.at(atom, clause)
    return (conjoin(values, templates) & np.uint64(size - 1)).view(np.int64)
