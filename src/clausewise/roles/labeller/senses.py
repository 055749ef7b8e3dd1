"""Sense disambiguation: one classifier chooses among the senses seen with each lexical unit.

A lexical unit is a lemma, or a verb with its particle, such as `give_up`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.learning.linear import log_softmax
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.labeller.frames import Frames, sense_suffix
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.scorers import LinearScorer
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.store import Bundle

_MOST_SENSES = 16
# How corpora name the sense of a verb {0} with a particle {1}.
_PHRASAL_NAMES = ("{0}_{1}", "{0}-{1}", "{1}{0}")
_PHRASAL_SHARE = 1 / 3  # of the verbs with particles, if the corpus names them at all
_UNSEEN_ODDS = 0.2  # of the senses that only the frame inventory gives a unit


class SenseOptions(NamedTuple):
    """Each predicate's senses: `senses[offsets[i]:offsets[i + 1]]`, with log-probabilities."""

    offsets: np.ndarray
    senses: Column
    scores: np.ndarray

    @property
    def best(self) -> Column:
        order = np.lexsort((-self.scores, row_of(self.offsets)))
        return self.senses.take(order[self.offsets[:-1]])


@dataclass(frozen=True)
class SenseChooser:
    """The sense stage: a scorer of the ranks in a unit's senses. Every feature has the unit."""

    inventory: dict[str, list[str]]  # each unit's senses in the corpus, commonest first
    suffix: str  # makes a sense of a new lemma, as `.01`
    scorer: LinearScorer
    phrasal: str | None = None  # one of `_PHRASAL_NAMES`, if phrasal verbs have their own senses
    frames: FrameInventory | None = None  # the user's, which limits the senses

    def choose(self, words: Words, predicates: np.ndarray) -> Column:
        return self.options(words, predicates).best

    def options(self, words: Words, predicates: np.ndarray) -> SenseOptions:
        units = _units(words, predicates, self._is_unit, self._phrasal_units)
        counts = np.array([len(self.inventory.get(unit, ())) for unit in units.vocabulary], int)
        ambiguous = np.flatnonzero(counts[units.ids] > 1)
        scores = self.scorer.log_probabilities(_examples(words, predicates, units, ambiguous))
        scores[np.arange(scores.shape[1]) >= counts[units.ids[ambiguous], None]] = -np.inf
        by_rank = np.zeros((len(predicates), scores.shape[1] + 1), np.float32)
        by_rank[ambiguous, :-1] = log_softmax(scores)

        listed = [self._senses_of(unit) for unit in units.vocabulary]
        entries = [entry for senses in listed for entry in senses]
        offsets, places = select_rows(offsets_of([len(senses) for senses in listed]), units.ids)
        ranks = np.array([rank for _, rank, _ in entries], int)[places]
        priors = np.array([prior for _, _, prior in entries])[places]
        owners = row_of(offsets)
        scores = by_rank[owners, ranks] + np.log(priors)
        scores -= np.logaddexp.reduceat(scores, offsets[:-1])[owners]
        senses = Column.from_strings(sense for sense, _, _ in entries)
        return SenseOptions(offsets, senses.take(places), scores)

    def _is_unit(self, lemma: str, particle: str) -> bool:
        if self.frames is not None and f"{lemma}_{particle}" in self.frames.senses:
            return True
        if self.frames is not None and lemma in self.frames.senses:
            return False
        return self.phrasal is not None

    def _senses_of(self, unit: str) -> list[tuple[str, int, float]]:
        """Each sense with its rank for the scorer, or -1, and a factor of its probability."""
        seen = [(sense, rank, 1.0) for rank, sense in enumerate(self.inventory.get(unit, ()))]
        if self.frames is None or unit not in self.frames.senses:
            return seen or [(self._name_of(unit) + self.suffix, -1, 1.0)]
        # An unseen sense is as likely as other units make its frame, or its number.
        weights = {
            sense: self._suffix_counts[sense_suffix(sense)] + 1
            for sense in self.frames.senses[unit]
            if sense not in self.inventory.get(unit, ())
        }
        share = _UNSEEN_ODDS / max(sum(weights.values()), 1)
        allowed = [entry for entry in seen if entry[0] in self.frames.all_senses]
        return allowed + [(sense, -1, share * weight) for sense, weight in weights.items()]

    def _name_of(self, unit: str) -> str:
        lemma, _, particle = unit.rpartition("_")
        return self.phrasal.format(lemma, particle) if self.phrasal and lemma else unit

    @cached_property
    def _phrasal_units(self) -> set[str]:
        return {
            unit
            for unit, senses in self.inventory.items()
            if self.phrasal and any(sense.startswith(self._name_of(unit)) for sense in senses)
        }

    @cached_property
    def _suffix_counts(self) -> Counter[str]:
        return _count_suffixes(self.inventory)

    def to_bundle(self) -> Bundle:
        metadata = {"inventory": self.inventory, "suffix": self.suffix, "phrasal": self.phrasal}
        parts = {"scorer": self.scorer.to_bundle()}
        if self.frames is not None:
            parts["frames"] = self.frames.to_bundle()
        return Bundle(metadata=metadata, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "SenseChooser":
        scorer = LinearScorer.from_bundle(bundle.parts["scorer"])
        inventory = bundle.value("inventory", {str: [str]})
        fits = all(0 < len(senses) <= len(scorer.labels) for senses in inventory.values())
        bundle.require(fits, "inventory", "has a lemma with no sense, or too many")
        phrasal, frames = bundle.metadata.get("phrasal"), bundle.parts.get("frames")
        bundle.require(phrasal in (None, *_PHRASAL_NAMES), "phrasal", "has a wrong type or value")
        limits = None if frames is None else FrameInventory.from_bundle(frames)
        return cls(inventory, bundle.value("suffix", str), scorer, phrasal, limits)


def train_sense_chooser(
    gold: Frames, templates: Sequence[str], training: Training, phrasal: str | None = None
) -> SenseChooser:
    relatives = ("particle", "adverb")
    named = {unit for one in relatives if phrasal for unit in _named_units(gold, one, phrasal)}
    units = _units(gold.words, gold.predicates, lambda *_: phrasal is not None, named)
    pairs = list(zip(units.strings(), gold.senses.strings(), strict=True))
    inventory: dict[str, list[str]] = defaultdict(list)
    for (unit, sense), _ in Counter(pairs).most_common():
        if len(inventory[unit]) < _MOST_SENSES:
            inventory[unit].append(sense)
    ambiguous = [
        number
        for number, (unit, sense) in enumerate(pairs)
        if len(inventory[unit]) > 1 and sense in inventory[unit]
    ]
    ranks = np.array([inventory[pairs[at][0]].index(pairs[at][1]) for at in ambiguous], np.int32)
    examples = _examples(gold.words, gold.predicates, units, np.array(ambiguous, int))
    most = max(map(len, inventory.values()))
    model = train_logistic(examples.features(templates), ranks, most, training)
    scorer = LinearScorer(tuple(templates), [str(rank) for rank in range(most)], model)
    suffix = _count_suffixes(inventory).most_common(1)[0][0]
    return SenseChooser(dict(inventory), suffix, scorer, phrasal)


def learn_phrasal_names(gold: Frames) -> str | None:
    """How the corpus names the senses of verbs with particles, if it gives them their own."""
    best = max(_PHRASAL_NAMES, key=lambda pattern: len(_named_units(gold, "particle", pattern)))
    having = np.count_nonzero(gold.words.relative("particle")[gold.predicates] != NO_WORD)
    return best if len(_named_units(gold, "particle", best)) > _PHRASAL_SHARE * having else None


def _with_particles(
    words: Words, predicates: np.ndarray, relative: str = "particle"
) -> tuple[np.ndarray, list[tuple[str, str]]]:
    """The numbers of the predicates that have such a relative, with their lemmas and its form."""
    particles = words.relative(relative)[predicates]
    having = np.flatnonzero(particles != NO_WORD)
    lemmas, forms = words.lemmas.take(predicates[having]), words.forms.take(particles[having])
    return having, list(zip(lemmas.strings(), forms.strings(), strict=True))


def _named_units(gold: Frames, relative: str, pattern: str) -> list[str]:
    """The units, made with this relative, that the predicates' senses are named after."""
    having, pairs = _with_particles(gold.words, gold.predicates, relative)
    names = (sense.lower().partition(".")[0] for sense in gold.senses.take(having).strings())
    return [
        "_".join(two)
        for two, name in zip(pairs, names, strict=True)
        if name == pattern.format(*two)
    ]


def _units(
    words: Words, predicates: np.ndarray, is_unit: Callable[[str, str], bool], known: Container[str]
) -> Column:
    """Each predicate's unit. Parsers miss particles, so a `known` unit may also take an adverb."""
    units = words.lemmas.take(predicates).strings()
    for at, pair in zip(*_with_particles(words, predicates, "adverb"), strict=True):
        if "_".join(pair) in known:
            units[at] = "_".join(pair)
    for at, pair in zip(*_with_particles(words, predicates), strict=True):
        if is_unit(*pair):
            units[at] = "_".join(pair)
    return Column.from_strings(units)


def _examples(words: Words, predicates: np.ndarray, units: Column, chosen: np.ndarray) -> Frames:
    """The chosen predicates, with their units where the atom `sense` reads them."""
    return replace(Frames.of_words(words, predicates[chosen]), senses=units.take(chosen))


def _count_suffixes(inventory: dict[str, list[str]]) -> Counter[str]:
    return Counter(sense_suffix(sense) for senses in inventory.values() for sense in senses)
