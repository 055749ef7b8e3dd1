"""The pairing of German clauses with English ones, and of modifiers with English units.

The slides' heuristic trusts the word links and the order of clauses. Their proposed improvement,
EM, weighs the links against what it learns about which words and functions correspond.
"""

from typing import NamedTuple

import numpy as np

from clausewise.aep.decisions import Decision
from clausewise.aep.extraction.english import UnitSlot
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import offsets_of, row_of, select_rows

EM_ROUNDS = 4
SMOOTHING = 5.0
MIN_POSTERIOR = 0.5
_SHARE_BINS = [0.01, 0.25, 0.5, 0.75, 0.99]


class Pairing(NamedTuple):
    """The English partners of German clauses and parts, or -1 for none."""

    clause: np.ndarray  # the English clause of each German clause
    unit: np.ndarray  # the English unit of each German part
    source: np.ndarray  # the part most linked to each English unit, and a last -1 for no unit
    dropped: dict[str, np.ndarray]  # for each cause, a mask over German clauses


class _Tally:
    """How many word links join two things, and how many each of them has."""

    def __init__(self, german: np.ndarray, english: np.ndarray, sizes: tuple[int, int]) -> None:
        self._width = sizes[1] + 1
        keys, counts = np.unique(german * self._width + english, return_counts=True)
        self._keys, self._counts = np.append(keys, np.iinfo(np.int64).max), np.append(counts, 0)
        self.german_total = np.bincount(german, minlength=sizes[0])
        self.english_total = np.bincount(english, minlength=sizes[1])

    def between(self, german: np.ndarray, english: np.ndarray) -> np.ndarray:
        keys = german * self._width + english
        found = np.searchsorted(self._keys, keys)
        return self._counts[found] * (self._keys[found] == keys)

    def shares(self, german: np.ndarray, english: np.ndarray) -> list[np.ndarray]:
        count = self.between(german, english)
        totals = (self.german_total[german], self.english_total[english])
        return [np.digitize(count / np.maximum(total, 1), _SHARE_BINS) for total in totals]


class LinkedClauses:
    """Both sides' clauses, and the word links (German first) between their pieces."""

    def __init__(self, german: ClauseTable, english: EnglishTable, links: Links) -> None:
        self.german, self.english = german, english
        source = links.source_indices(german.trees.offsets)
        target = links.flipped().source_indices(english.trees.offsets)
        part, unit = german.part_of_word[source], english.unit_of_word[target]
        inside = (part >= 0) & (unit >= 0) & ~german.trees.upos.take(source).matches({"PUNCT"})
        source, target, part, unit = source[inside], target[inside], part[inside], unit[inside]
        clause, partner = german.clause_of[part], english.clause_of[unit]
        sizes = len(german), len(english)
        self.parts = _Tally(part, unit, (len(german.head), len(english.head)))
        self.clauses = _Tally(clause, partner, sizes)
        joins_verbs = (german.verb[clause] == source) & (english.verb[partner] == target)
        self.verbs = _Tally(clause[joins_verbs], partner[joins_verbs], sizes)
        self.verb_partner = np.full(len(german), -1)
        np.maximum.at(self.verb_partner, clause[joins_verbs], partner[joins_verbs])


def pair_by_heuristic(linked: LinkedClauses) -> Pairing:
    """Pair clauses in order where both sides have as many; drop a pair if a phrase leaves it."""
    german, english = linked.german, linked.english
    sentences = len(german.trees)
    counts = np.bincount(german.sentence, minlength=sentences)
    is_equal = counts == np.bincount(english.sentence, minlength=sentences)
    words = np.flatnonzero(english.unit_of_word >= 0)
    english_start = english.verb
    np.minimum.at(english_start, english.clause_of[english.unit_of_word[words]], words)
    german_order = np.argsort(german.start[german.offsets[:-1]], kind="stable")
    english_order = np.argsort(english_start, kind="stable")
    clause = np.full(len(german), -1)
    clause[german_order[is_equal[german.sentence[german_order]]]] = english_order[
        is_equal[english.sentence[english_order]]
    ]
    part, unit = _unit_candidates(linked, clause)
    count = linked.parts.between(part, unit)
    best = _best_of_each(part, count)
    best = best[count[best] > 0]
    inside = np.bincount(part, count, len(german.head))
    leaves = german.modifiers[(2 * inside < linked.parts.german_total)[german.modifiers]]
    has_stray = np.bincount(german.clause_of[leaves], minlength=len(german)) > 0
    dropped = {
        "the sentences have different numbers of clauses": clause < 0,
        "a phrase is linked outside the clause": has_stray & (clause >= 0),
    }
    return Pairing(clause, *_partners(linked, part[best], unit[best]), dropped)


def pair_by_em(linked: LinkedClauses) -> Pairing:
    """Pair clauses, and then their modifiers, each by its posterior under EM."""
    clause = _align_clauses(linked)
    german, english = linked.german, linked.english
    part, unit = _unit_candidates(linked, clause)
    is_core = english.slot[unit] == UnitSlot.CORE
    posterior = _expectation_maximisation(
        part,
        german.trees.lemma.ids[german.head[part]],
        np.where(is_core, 0, 1 + english.trees.lemma.ids[english.head[unit]]),
        [
            linked.parts.shares(part, unit)[0],
            german.role[part],
            english.slot[unit] - UnitSlot.OBJECT,
        ],
        linked.parts.between(part, unit),
    )
    best = _best_of_each(part, posterior)
    is_linked = linked.parts.between(part[best], unit[best]) > 0
    best = best[is_linked | (posterior[best] > MIN_POSTERIOR)]
    best = _claim_arguments(linked, part, unit, best)
    dropped = {"no English clause matches": clause < 0}
    return Pairing(clause, *_partners(linked, part[best], unit[best]), dropped)


def _claim_arguments(
    linked: LinkedClauses, part: np.ndarray, unit: np.ndarray, best: np.ndarray
) -> np.ndarray:
    """`best`, once each unchosen subject or object has taken the modifier most linked to it."""
    is_argument = linked.english.slot[unit] <= UnitSlot.SUBJECT
    count = linked.parts.between(part, unit)
    is_free = ~np.isin(unit, unit[best]) & ~np.isin(part, part[best[is_argument[best]]])
    claims = np.flatnonzero(is_argument & is_free & (count > 0))
    claims = claims[_best_of_each(unit[claims], count[claims])]
    claims = claims[_best_of_each(part[claims], count[claims])]
    return np.concatenate([best[~np.isin(part[best], part[claims])], claims])


def _align_clauses(linked: LinkedClauses) -> np.ndarray:
    german, english = linked.german, linked.english
    by_sentence = offsets_of(np.bincount(english.sentence, minlength=len(german.trees)))
    offsets, partner = select_rows(by_sentence, german.sentence)
    clause = row_of(offsets)
    verbs_linked = linked.verbs.between(clause, partner)
    posterior = _expectation_maximisation(
        clause,
        german.trees.lemma.ids[german.verb[clause]],
        english.decisions[Decision.STEM].ids[partner],
        [*linked.clauses.shares(clause, partner), verbs_linked],
        linked.clauses.between(clause, partner) + 2 * verbs_linked,
    )
    chosen = _best_of_each(partner, posterior)
    chosen = chosen[posterior[chosen] > MIN_POSTERIOR]
    partners = np.full(len(german), -1)
    partners[clause[chosen]] = partner[chosen]
    return partners


def _expectation_maximisation(
    chooser: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    cues: list[np.ndarray],
    links: np.ndarray,
) -> np.ndarray:
    """The posterior of each candidate, where each chooser takes one of its candidates or none.

    As in IBM model 2, a candidate weighs t(source word | target word) * a(cues), where a is the
    odds that a candidate with those cues is taken. t is mixed evenly with p(source word), and
    leaves out the candidate's own count, or rare words would always explain each other.
    """
    if not len(chooser):
        return np.zeros(0)
    _, chooser = np.unique(chooser, return_inverse=True)
    _, words = np.unique(
        source.astype(np.int64) * (int(target.max()) + 1) + target, return_inverse=True
    )
    cue = np.ravel_multi_index(cues, [int(values.max()) + 1 for values in cues])
    unigram = (np.bincount(source) / len(source))[source]
    weight = links + 0.05
    for _ in range(EM_ROUNDS):
        posterior = weight / (np.bincount(chooser, weight) + 0.5)[chooser]
        together = np.bincount(words, posterior)[words] - posterior
        alone = np.bincount(target, posterior)[target] - posterior
        lift = (together / unigram + SMOOTHING) / (alone + SMOOTHING)
        odds = (np.bincount(cue, posterior) + 0.1) / (np.bincount(cue, 1 - posterior) + 1)
        weight = odds[cue] * (1 + lift) / 4
    return weight / (np.bincount(chooser, weight) + 0.5)[chooser]


def _unit_candidates(linked: LinkedClauses, clause: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each modifier of a paired clause, with each unit of the English clause."""
    german = linked.german
    parts = german.modifiers[clause[german.clause_of[german.modifiers]] >= 0]
    offsets, unit = select_rows(linked.english.offsets, clause[german.clause_of[parts]])
    return parts[row_of(offsets)], unit


def _best_of_each(group: np.ndarray, score: np.ndarray) -> np.ndarray:
    """The index of the first highest score of each group."""
    order = np.lexsort((-score, group))
    return order[np.diff(group[order], prepend=-1) > 0]


def _partners(
    linked: LinkedClauses, parts: np.ndarray, units: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`Pairing.unit` and `Pairing.source`, given the units that some parts chose."""
    german, english = linked.german, linked.english
    unit, source = np.full(len(german.head), -1), np.full(len(english.head) + 1, -1)
    unit[parts] = units
    parts = np.flatnonzero(unit >= 0)  # in order, so that a tie goes to the first
    units = unit[parts]
    is_bare = ~german.trees.upos.take(german.start[parts]).matches({"ADP"})
    is_argument = english.slot[units] <= UnitSlot.SUBJECT
    best = _best_of_each(units, linked.parts.between(parts, units) + 100 * (is_bare & is_argument))
    source[units[best]] = parts[best]
    source[english.offsets[:-1]] = -1
    return unit, source
