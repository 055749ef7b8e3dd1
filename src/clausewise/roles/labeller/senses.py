"""Sense disambiguation: one classifier chooses among the senses seen with each lemma."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.column import Column
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.labeller import templates
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import LinearScorer
from clausewise.roles.labeller.words import Words
from clausewise.store import Bundle

_MOST_SENSES = 16


@dataclass(frozen=True)
class SenseChooser:
    """The sense stage: a scorer of the ranks in a lemma's senses. Every feature has the lemma."""

    inventory: dict[str, list[str]]  # each lemma's senses, commonest first
    suffix: str  # makes a sense of a new lemma, as `.01`
    scorer: LinearScorer

    def choose(self, words: Words, predicates: np.ndarray) -> Column:
        lemmas = words.lemmas.take(predicates).compacted()
        names, lemma_of = lemmas.vocabulary, lemmas.ids
        options = [self.inventory.get(name, [name + self.suffix]) for name in names]
        counts = np.array([len(senses) for senses in options], np.int64)
        choices = (np.cumsum(counts) - counts)[lemma_of]
        ambiguous = np.flatnonzero(counts[lemma_of] > 1)
        scores = self.scorer.log_probabilities(Frames.of_words(words, predicates[ambiguous]))
        scores[np.arange(scores.shape[1]) >= counts[lemma_of[ambiguous], None]] = -np.inf
        choices[ambiguous] += scores.argmax(axis=1)
        return Column.from_strings([sense for senses in options for sense in senses]).take(choices)

    def to_bundle(self) -> Bundle:
        metadata = {"inventory": self.inventory, "suffix": self.suffix}
        return Bundle(metadata=metadata, parts={"scorer": self.scorer.to_bundle()})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "SenseChooser":
        scorer = LinearScorer.from_bundle(bundle.parts["scorer"])
        inventory = bundle.value("inventory", {str: [str]})
        bundle.require(all(inventory.values()), "inventory", "has a lemma with no sense")
        return cls(inventory, bundle.value("suffix", str), scorer)


def train_sense_chooser(gold: Frames, training: Training) -> SenseChooser:
    pairs = list(
        zip(gold.words.lemmas.take(gold.predicates).strings(), gold.senses.strings(), strict=True)
    )
    inventory: dict[str, list[str]] = defaultdict(list)
    for (lemma, sense), _ in Counter(pairs).most_common():
        if len(inventory[lemma]) < _MOST_SENSES:
            inventory[lemma].append(sense)
    ambiguous = [
        number
        for number, (lemma, sense) in enumerate(pairs)
        if len(inventory[lemma]) > 1 and sense in inventory[lemma]
    ]
    ranks = np.array([inventory[pairs[at][0]].index(pairs[at][1]) for at in ambiguous], np.int32)
    features = Frames.of_words(gold.words, gold.predicates[ambiguous]).features(templates.SENSE)
    most = max(map(len, inventory.values()))
    model = train_logistic(features, ranks, most, training)
    scorer = LinearScorer(templates.SENSE, [str(rank) for rank in range(most)], model)
    suffixes = Counter(_suffix(sense) for senses in inventory.values() for sense in senses)
    return SenseChooser(dict(inventory), suffixes.most_common(1)[0][0], scorer)


def _suffix(sense: str) -> str:
    return sense[sense.rindex(".") :] if "." in sense else ""
