"""Argument identification: a classifier over the words near a predicate in its tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clausewise.corpus.ragged import row_of, select_rows
from clausewise.learning.logistic import Training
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
_SKIPPED_RATE = 0.004  # of a relation's distant candidates that are arguments


@dataclass(frozen=True)
class ArgumentFinder:
    """The argument stage: a scorer of the words at the ends of paths of these `shapes`."""

    shapes: list[Shape]
    scorer: Scorer
    # Words with these relations are candidates only as children. None is the paper's search.
    skipped: list[str] | None = None

    def candidates(self, frames: Frames) -> Frames:
        return candidate_arguments(frames, self.shapes, self.skipped)

    def find(self, frames: Frames, least_odds: float = 0) -> tuple[Frames, np.ndarray]:
        """The same predicates with the candidates above `least_odds`, and the log-odds of each."""
        counts, arguments, odds = [np.zeros(1, np.int64)], [np.empty(0, np.int64)], [np.empty(0)]
        for chunk in frames.in_chunks():
            candidates = self.candidates(chunk)
            scores = log_odds(self.scorer, candidates)
            found = candidates.keep_arguments(scores > least_odds)
            counts.append(np.diff(found.offsets))
            arguments.append(found.arguments)
            odds.append(scores[scores > least_odds])
        offsets = np.cumsum(np.concatenate(counts))
        found = replace(frames, offsets=offsets, arguments=np.concatenate(arguments))
        return found, np.concatenate(odds)

    def to_bundle(self) -> Bundle:
        bundle = stage_bundle(self.scorer, shapes=[list(shape) for shape in self.shapes])
        if self.skipped is not None:
            bundle.metadata["skipped"] = self.skipped
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "ArgumentFinder":
        steps = range(_LONGEST_PATH + 1)
        shapes = [(up, down) for up, down in bundle.value("shapes", [(steps, steps)])]
        bundle.require(0 < len(shapes) == len(set(shapes)), "shapes", "is empty or has repeats")
        skipped = bundle.value("skipped", [str]) if "skipped" in bundle.metadata else None
        return cls(shapes, stored_scorer(bundle, binary=True), skipped)


def train_argument_finder(
    gold: Frames, templates: Sequence[str], training: Training, selective: bool = True
) -> ArgumentFinder:
    """The argument stage. A `selective` one skips hopeless words and tries implied subjects."""
    shapes = learn_shapes(gold)
    skipped = learn_skipped(gold, shapes) if selective else None
    candidates = candidate_arguments(gold, shapes, skipped)
    wanted = are_arguments(candidates, gold)
    scorer = LinearScorer.train_binary(templates, candidates, wanted, training)
    return ArgumentFinder(shapes, scorer, skipped)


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


def learn_skipped(gold: Frames, shapes: list[Shape]) -> list[str]:
    """The relations whose words are hardly ever arguments of any word but their head."""
    distant = candidate_arguments(gold, shapes)
    distant = distant.keep_arguments(distant.atom("kinship") != 1)
    relations = gold.words.trees.deprel.take(distant.arguments).compacted()
    found = np.bincount(relations.ids, are_arguments(distant, gold))
    rates = (found + 0.5) / np.bincount(relations.ids)
    return sorted(relations.vocabulary[at] for at in np.flatnonzero(rates < _SKIPPED_RATE))


def candidate_arguments(
    frames: Frames, shapes: list[Shape], skipped: list[str] | None = None
) -> Frames:
    """Frames whose arguments are all the words, punctuation aside, at the ends of such paths.

    With `skipped`, a word that has one of those relations must be the predicate's child, and the
    predicate's implied subject is a candidate however far away it is.
    """
    words, predicates = frames.words, frames.predicates
    reached = [_follow(words, predicates, shape) for shape in shapes]
    frame, word = map(np.concatenate, zip(*reached, strict=True))
    if skipped is not None:
        is_child = words.tree.parent[word] == predicates[frame]
        kept = is_child | ~words.has_relation(frozenset(skipped))[word]
        subject = words.relative("subject")[predicates]
        having = np.flatnonzero((subject != NO_WORD) & (subject != predicates))
        frame, word = np.append(frame[kept], having), np.append(word[kept], subject[having])
    size = max(words.count, 1)
    cells = np.sort((frame * size + word)[words.is_content[word]])
    cells = cells[np.diff(cells, prepend=-1) > 0]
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
