"""A learnt clause order: which of two parts of a German clause comes first in English.

A logistic model judges each pair of parts, and a beam search finds the orders that agree best
with all the judgements. The six rules' own answer is one of its features.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.clauses.atoms import ClauseAtoms, specimen_atoms
from clausewise.clauses.order_search import MAX_PARTS, count_inversions, search_orders
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.treebank import Treebank
from clausewise.learning.hashing import conjoin
from clausewise.learning.logistic import train_log_odds
from clausewise.patterns import is_power_of_two
from clausewise.settings.methods import OrderPasses
from clausewise.store import Bundle

KIND = "clause-order"
CHUNK_CLAUSES = 1000
LEARNING_RATE = 0.09

# `a` is the earlier part in German and `b` the later. `rule` says whether the six rules swap them.
TEMPLATES = [
    "rule kind a.role b.role",
    "rule kind a.type b.type",
    "rule a.type b.type gap",
    "rule a.role b.role a.field b.field kind a.place",
    "rule a.role b.role a.length b.length",
    "rule a.relation b.relation a.case b.case a.tag b.tag",
    "rule a.role b.role a.has_verb b.has_verb a.last_tag b.last_tag",
    "rule a.role b.role gap a.on_next b.on_previous a.field",
    "rule a.role b.role skeleton",
    "rule a.type b.role subject_tag a.field auxiliary_lemmas",
    "rule a.role b.type subject_tag a.field auxiliary_lemmas",
    "rule a.role b.role kind introducer",
    "rule a.role b.role kind mark_after mark_before a.place",
    "rule a.type b.role a.previous_type a.next_type",
    "rule a.role b.type b.previous_type b.next_type",
    "rule a.type b.type b.to_end later_kind",
    "rule a.word b.role a.field",
    "rule b.word a.role b.field",
    "rule a.word b.type",
    "rule b.word a.type",
    "rule a.lemma b.lemma",
    "rule a.first a.length b.role a.field",
    "rule b.first b.length a.role b.field",
    "rule a.first b.first",
    "rule a.first a.lemma b.role",
    "rule b.first b.lemma a.role",
    "rule a.word a.next_first b.role gap",
    "rule b.word b.next_first a.role",
    "rule predicate a.role b.role a.field",
    "rule predicate a.type b.role",
    "rule predicate a.role b.type",
    "rule predicate a.first b.role",
    "rule predicate a.role b.first",
    "rule top_verb a.type b.role",
]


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

    def to_bundle(self) -> Bundle:
        return Bundle(arrays={"weights": self.weights}, strings={"templates": self.templates})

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


def train_order_model(
    atoms: ClauseAtoms, links: Links, passes: int = OrderPasses.order_passes, seed: int = 0
) -> OrderModel:
    """The order model of links with German first. A pair's target is the share that cross."""
    table = atoms.table
    source = links.source_indices(table.trees.offsets)
    link_offsets = offsets_of(np.bincount(source, minlength=len(table.trees.head)))
    targets = links.target[np.argsort(source, kind="stable")]
    spans = np.stack([link_offsets[table.start], link_offsets[table.end]], axis=1)
    size = 1 << int(np.clip((20 * len(table)).bit_length(), 12, 22))

    def examples(clauses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pairs = _pairs(table, clauses)
        crossed, straight = counts = np.zeros((2, len(pairs.later)), np.int64)
        count_inversions(targets, spans[pairs.earlier], spans[pairs.later], counts)
        linked = np.flatnonzero(crossed + straight)
        pairs = Pairs(pairs.earlier[linked], pairs.later[linked])
        return _slots(atoms, pairs, TEMPLATES, size), crossed[linked] / (crossed + straight)[linked]

    random = np.random.default_rng(seed)
    chunks = [chunk for _ in range(passes) for chunk in _chunks(random.permutation(len(table)))]
    weights = train_log_odds(map(examples, chunks), len(chunks), size, LEARNING_RATE)
    return OrderModel(TEMPLATES, weights)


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
    """[pairs, templates]: where each feature falls in a table of `size` weights."""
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
