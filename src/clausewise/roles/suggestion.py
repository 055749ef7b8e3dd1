"""Active learning: which sentences teach the labeller most for each label that they cost."""

import heapq
from dataclasses import replace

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
_LEAST_CHANCE = 0.1  # of a guess that may need an edit
# In key presses, beside the one that accepts a sentence.
_EDIT_KEYS = 2
_ARGUMENT_KEYS = 0.2  # for going to its predicate
_WORD_KEYS = 0.02  # for arguments that the model has missed altogether


def suggest(
    labeller: Labeller, pool: RoleCorpus, count: int, given: Given = "nothing"
) -> RoleCorpus:
    """The `count` sentences most worth annotating, best first, labelled by the model."""
    chosen = choose_sentences(labeller, Frames.of(pool), count, given)
    return labeller.label(pool.select(chosen), given).corpus


def choose_sentences(labeller: Labeller, pool: Frames, count: int, given: Given) -> np.ndarray:
    """The sentences that teach most about roles for each label that they have."""
    scores, evidence = labeller.analyse(pool, given)
    trees = pool.words.trees
    labels = np.bincount(trees.sentence_of[scores.frames.arguments], minlength=len(trees))
    return _cover(scores.frames, 1 - evidence.role, labels + _SENTENCE_COST, count)


def choose_for_editing(labeller: Labeller, pool: Frames, count: int) -> np.ndarray:
    """The sentences that teach most for each key that is pressed to correct their guesses.

    A right guess costs nothing. An argument's doubt is the chance that it needs an edit, if it is
    shown just when that is the lesser risk.
    """
    scores, evidence = replace(labeller, least_chance=_LEAST_CHANCE).analyse(pool, "nothing")
    trees, doubt = (
        pool.words.trees,
        np.minimum(evidence.argument, 1 - evidence.argument * evidence.role),
    )
    keys = _EDIT_KEYS * doubt + _ARGUMENT_KEYS * evidence.argument
    costs = np.bincount(trees.sentence_of[scores.frames.arguments], keys, len(trees))
    return _cover(scores.frames, doubt, 1 + costs + _WORD_KEYS * trees.lengths, count)


def _cover(frames: Frames, doubt: np.ndarray, costs: np.ndarray, count: int) -> np.ndarray:
    """A greedy cover of the constructions that are common in the pool and doubtful to the model.

    A construction is worth a root of the doubt summed over its arguments in the pool. A sentence
    gains the worth of its arguments' constructions, each times that argument's doubt.
    """
    trees = frames.words.trees
    _, keys, constructions = FeatureIndex.build(frames.features(CONSTRUCTIONS))
    spread = np.repeat(doubt, len(CONSTRUCTIONS))
    worth = np.bincount(constructions.ravel(), spread, len(keys)) ** _POWER
    sentence_of = trees.sentence_of[frames.arguments]
    offsets = np.searchsorted(sentence_of, np.arange(len(trees) + 1))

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
