"""Active learning: which sentences teach the labeller most for each label that they cost."""

import heapq

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.hashing import FeatureIndex
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.settings.methods import Given

# The kinds of construction that one corrected argument teaches something about.
CONSTRUCTIONS = (
    "a.lemma",
    "a.relation a.marker a.case",
    "path.relation position p.voice",
    "p.lemma",
    "p.lemma a.relation a.marker",
)
_POWER = 0.5
_REPEAT_VALUE = 0.5  # what is left of a construction's worth each time that it is chosen
_SENTENCE_COST = 1.0  # reading a sentence costs about as much as one label


def suggest(
    labeller: Labeller, pool: RoleCorpus, count: int, given: Given = "nothing"
) -> RoleCorpus:
    """The `count` sentences most worth annotating, best first, labelled by the model."""
    chosen = choose_sentences(labeller, Frames.of(pool), count, given)
    return labeller.label(pool.select(chosen), given).corpus


def choose_sentences(labeller: Labeller, pool: Frames, count: int, given: Given) -> np.ndarray:
    """A greedy cover of the constructions that are common in the pool and doubtful to the model.

    A construction is worth a root of the doubt summed over its arguments in the pool. A sentence
    gains the worth of its arguments' constructions, each times that argument's doubt.
    """
    scores, evidence = labeller.analyse(pool, given)
    trees, doubt = pool.words.trees, 1 - evidence.role
    _, keys, constructions = FeatureIndex.build(scores.frames.features(CONSTRUCTIONS))
    spread = np.repeat(doubt, len(CONSTRUCTIONS))
    worth = np.bincount(constructions.ravel(), spread, len(keys)) ** _POWER
    sentence_of = trees.sentence_of[scores.frames.arguments]
    offsets = np.searchsorted(sentence_of, np.arange(len(trees) + 1))
    costs = np.diff(offsets) + _SENTENCE_COST

    def gain(sentence: int) -> float:
        rows = slice(offsets[sentence], offsets[sentence + 1])
        return float((worth[constructions[rows]].sum(axis=1) * doubt[rows]).sum() / costs[sentence])

    gains = np.bincount(sentence_of, worth[constructions].sum(axis=1) * doubt, len(trees)) / costs
    queue = [(-gains[sentence], sentence) for sentence in np.flatnonzero(trees.lengths).tolist()]
    heapq.heapify(queue)
    chosen: dict[bytes, int] = {}
    while queue and len(chosen) < count:
        _, sentence = heapq.heappop(queue)
        # Gains only fall, so one that still leads after an update is the best.
        entry = (-gain(sentence), sentence)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
            continue
        text = trees.form.ids[trees.offsets[sentence] : trees.offsets[sentence + 1]].tobytes()
        if chosen.setdefault(text, sentence) == sentence:
            rows = slice(offsets[sentence], offsets[sentence + 1])
            np.multiply.at(worth, constructions[rows], _REPEAT_VALUE)
    return np.array(list(chosen.values()), np.int64)
