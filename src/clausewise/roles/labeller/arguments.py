"""Argument identification: a classifier over the words near a predicate in its tree."""

from dataclasses import dataclass, replace

import numpy as np

from clausewise.corpus.ragged import row_of, select_rows
from clausewise.learning.logistic import Training
from clausewise.roles.labeller import templates
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import (
    LinearScorer,
    Scorer,
    log_odds,
    stage_bundle,
    stored_scorer,
)
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.store import Bundle

Shape = tuple[int, int]
"""A tree path from predicate to argument: so many steps up, then so many down."""

_CHILD: Shape = (0, 1)
_SHAPE_SHARE = 0.005  # rarer shapes are not searched
_LONGEST_PATH = 6


@dataclass(frozen=True)
class ArgumentFinder:
    """The argument stage: a scorer of the words at the ends of paths of these `shapes`."""

    shapes: list[Shape]
    scorer: Scorer

    def find(self, frames: Frames) -> tuple[Frames, np.ndarray]:
        """The same predicates with the arguments found, and the log-odds of each argument."""
        counts, arguments, odds = [np.zeros(1, np.int64)], [np.empty(0, np.int64)], [np.empty(0)]
        for chunk in frames.in_chunks():
            candidates = candidate_arguments(chunk, self.shapes)
            scores = log_odds(self.scorer, candidates)
            found = candidates.keep_arguments(scores > 0)
            counts.append(np.diff(found.offsets))
            arguments.append(found.arguments)
            odds.append(scores[scores > 0])
        offsets = np.cumsum(np.concatenate(counts))
        found = replace(frames, offsets=offsets, arguments=np.concatenate(arguments))
        return found, np.concatenate(odds)

    def to_bundle(self) -> Bundle:
        return stage_bundle(self.scorer, shapes=[list(shape) for shape in self.shapes])

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "ArgumentFinder":
        steps = range(_LONGEST_PATH + 1)
        shapes = [(up, down) for up, down in bundle.value("shapes", [(steps, steps)])]
        bundle.require(0 < len(shapes) == len(set(shapes)), "shapes", "is empty or has repeats")
        return cls(shapes, stored_scorer(bundle, binary=True))


def train_argument_finder(gold: Frames, training: Training) -> ArgumentFinder:
    shapes = learn_shapes(gold)
    candidates = candidate_arguments(gold, shapes)
    wanted = are_arguments(candidates, gold)
    scorer = LinearScorer.train_binary(templates.IDENTIFICATION, candidates, wanted, training)
    return ArgumentFinder(shapes, scorer)


def are_arguments(candidates: Frames, gold: Frames) -> np.ndarray:
    """Whether each argument of `candidates` is one of the same predicate's in `gold`."""
    return np.isin(candidates.edges, gold.edges)


def learn_shapes(gold: Frames) -> list[Shape]:
    """The shapes of the paths that often lead to an argument."""
    paths, depth = gold.words.paths(gold.governors, gold.arguments, "relation"), gold.words.depth
    steps = np.stack([depth[paths.starts], depth[paths.ends]], axis=1) - depth[paths.tops, None]
    shapes, counts = np.unique(steps, axis=0, return_counts=True)
    common = (counts >= max(2, _SHAPE_SHARE * len(steps))) & (shapes.sum(axis=1) <= _LONGEST_PATH)
    return sorted({_CHILD, *((int(up), int(down)) for up, down in shapes[common])})


def candidate_arguments(frames: Frames, shapes: list[Shape]) -> Frames:
    """Frames whose arguments are all the words, punctuation aside, at the ends of such paths."""
    words = frames.words
    reached = [_follow(words, frames.predicates, shape) for shape in shapes]
    size = max(words.count, 1)
    cells = np.sort(np.concatenate([frame * size + word for frame, word in reached]))
    cells = cells[words.is_content[cells % size]]
    offsets = np.searchsorted(cells, np.arange(len(frames.predicates) + 1) * size)
    return replace(frames, offsets=offsets, arguments=cells % size)


def _follow(words: Words, predicates: np.ndarray, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Each frame and word that a path of this shape joins."""
    tree = words.tree
    below, word = np.full(len(predicates), NO_WORD), predicates
    for _ in range(shape[0]):
        below, word = word, words.relative("parent")[word]
    frame = np.flatnonzero(word != NO_WORD)
    word = word[frame]
    for _ in range(shape[1]):
        offsets, places = select_rows(tree.child_offsets, word)
        frame, word = frame[row_of(offsets)], tree.children[places]
        onward = word != below[frame]
        frame, word = frame[onward], word[onward]
    return frame, word
