"""A language model for AEPs: P(decision | earlier decisions), from English text alone."""

from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured

from clausewise.aep.decisions import CLAUSE_DECISIONS, Decision
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.patterns import NOT_NEGATIVE, Between
from clausewise.store import Bundle

# Each decision is conditioned on two earlier ones, and backs off to the second of them.
PARENTS: dict[Decision, tuple[Decision | None, Decision | None]] = {
    Decision.STEM: (None, None),
    Decision.SPINE: (Decision.STEM, None),
    Decision.VOICE: (Decision.STEM, Decision.SPINE),
    Decision.SUBJECT: (Decision.STEM, Decision.VOICE),
    Decision.OBJECT: (Decision.STEM, Decision.VOICE),
    Decision.WH: (Decision.SPINE, None),
    Decision.MODALS: (Decision.STEM, Decision.VOICE),
    Decision.INFL: (Decision.MODALS, Decision.VOICE),
    Decision.MOD: (Decision.MODALS, Decision.VOICE),
    Decision.PREP: (Decision.STEM, Decision.MOD),
}
# Values are numbered by frequency; the rarer ones share the last number.
MOST_STEMS, MOST_OTHERS = 3000, 100
BINS_PER_NAT, LAST_BIN = 2, 24
_LAYOUT = ["start", "size", "first", "first_size", "second", "second_size"]


class AepPrior(NamedTuple):
    """-log P(value | two parent decisions) in bins, as one table for each decision.

    The bin is `bins[start + (first's value * second_size + second's value) * size + value]`.
    """

    layout: np.ndarray  # a row for each decision, with the columns of _LAYOUT
    bins: np.ndarray

    @property
    def tables(self) -> np.ndarray:
        return unstructured_to_structured(np.array(self.layout), names=_LAYOUT)

    @classmethod
    def flat(cls) -> "AepPrior":
        return cls(np.tile([0, 1, 0, 1, 0, 1], (len(Decision), 1)), np.zeros(1, np.uint8))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "AepPrior":
        bins = bundle.array("bins", np.uint8, [None], Between(0, LAST_BIN))
        layout = bundle.array("layout", np.int64, [len(Decision), len(_LAYOUT)], NOT_NEGATIVE)
        for start, size, first, first_size, second, second_size in layout.tolist():
            fits = 0 < size * first_size * second_size <= len(bins) - start
            bundle.require(fits and max(first, second) < len(Decision), "layout")
        return cls(layout, bins)


def estimate_prior(tables: list[EnglishTable], values: list[list[str]]) -> AepPrior:
    """Witten-Bell estimates, for the values that the model knows."""
    sizes = {
        d: min(len(values[d]) + 1, MOST_STEMS if d is Decision.STEM else MOST_OTHERS)
        for d in Decision
    }
    events = [_events(table, values) for table in tables]
    layout, bins, start = [], [], 0
    for decision, parents in PARENTS.items():
        variables = (*parents, decision)
        shape = [1 if d is None else sizes[d] for d in variables]
        counts = np.zeros(shape, np.float32)
        for of_clauses, of_modifiers in events:
            seen = of_clauses if decision in CLAUSE_DECISIONS else of_modifiers
            index = [0 if d is None else np.minimum(seen[d], sizes[d] - 1) for d in variables]
            np.add.at(counts, tuple(index), np.float32(1))
        probabilities = np.float32(1 / shape[2])
        for axes in ((0, 1), (0,), ()):
            level = counts.sum(axis=axes, keepdims=True)
            kinds = np.maximum(np.count_nonzero(level, axis=2, keepdims=True), 1)
            total = level.sum(axis=2, keepdims=True)
            probabilities = (level + kinds * probabilities) / (total + kinds)
        costs = np.minimum(-BINS_PER_NAT * np.log(probabilities), LAST_BIN)
        bins.append(costs.astype(np.uint8).ravel())
        layout.append([start, shape[2], parents[0] or 0, shape[0], parents[1] or 0, shape[1]])
        start += counts.size
    return AepPrior(np.array(layout), np.concatenate(bins))


def _events(
    table: EnglishTable, values: list[list[str]]
) -> tuple[dict[Decision, np.ndarray], dict[Decision, np.ndarray]]:
    """The decisions of each English clause, and of each of their modifiers."""
    clauses = {d: column.recode(values[d], len(values[d])) for d, column in table.decisions.items()}
    units = np.flatnonzero(table.slot > 0)
    modifiers = {decision: ids[table.clause_of[units]] for decision, ids in clauses.items()}
    modifiers[Decision.MOD] = table.slot[units]
    known = values[Decision.PREP]
    modifiers[Decision.PREP] = table.prepositions().take(units).recode(known, len(known))
    return clauses, modifiers
