"""The student's spans: it chooses each argument's first and last word among those in reach."""

from dataclasses import replace

import numpy as np

from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.learning.hashing import conjoin
from clausewise.roles.student.examples import Examples

# Stored students depend on these. `ruled` places the word against the edge that the tree gives.
EDGE = ("side role reach", "side ruled own", "side ruled role", "side ruled attached closed last")
_FARTHEST = 100
_REACH_BINS = np.array([1, 2, 3, 5, 8, 15])


def edge_examples(corpus: RoleCorpus) -> Examples:
    """The words that may be an edge. Group `2 * argument` is the first, and the next the last.

    A span never reaches over its predicate or the head of another argument.
    """
    trees, heads = corpus.trees, np.repeat(corpus.arguments, 2)
    room = _room(corpus).ravel()
    offsets = offsets_of(room + 1)
    groups = row_of(offsets)
    reach, step, head = np.arange(len(groups)) - offsets[groups], groups % 2 * 2 - 1, heads[groups]
    words = head + step * reach
    ruled = (argument_spans(replace(corpus, spans=None)) - [0, 1]).ravel()[groups]

    def hangs_inside(some: np.ndarray) -> np.ndarray:
        parents = trees.parent[some.clip(0, len(trees.head) - 1)]
        return (parents - head) * (parents - words) <= 0

    is_last = reach == room[groups]
    atoms = {
        "side": step + 1,
        "role": corpus.roles.hashes()[groups // 2],
        "reach": np.digitize(reach, _REACH_BINS),
        "own": reach == 0,
        "ruled": np.sign(words - ruled) + 1,
        "attached": hangs_inside(words),
        "closed": is_last | ~hangs_inside(words + step),
        "last": is_last,
    }
    return Examples(np.stack([head, words], axis=1), conjoin(atoms, EDGE), groups)


def _room(corpus: RoleCorpus) -> np.ndarray:
    """How many words each argument may take on either side of its head, as [arguments, 2]."""
    trees, size = corpus.trees, len(corpus.trees.head) + 2
    sentences = trees.sentence_of[corpus.predicates]
    walls = np.stack(
        [trees.offsets[sentences] - 1, corpus.predicates, trees.offsets[sentences + 1]]
    )
    heads = corpus.predicate_of * size + corpus.arguments
    stops = np.union1d(heads, np.arange(len(sentences)) * size + walls)
    at = np.searchsorted(stops, heads)
    return (np.stack([heads - stops[at - 1], stops[at + 1] - heads], axis=1) - 1).clip(0, _FARTHEST)


def best_spans(corpus: RoleCorpus, examples: Examples, scores: np.ndarray) -> np.ndarray:
    """The best edges, as `RoleCorpus.spans`. Where two spans overlap, the less sure gives way."""
    if not len(scores):
        return np.empty((0, 2), np.int64)
    firsts = np.flatnonzero(np.diff(examples.groups, prepend=-1))
    most = np.maximum.reduceat(scores, firsts)
    doubts = np.add.reduceat(np.exp(scores - most[examples.groups]), firsts).reshape(-1, 2)
    best = np.flatnonzero(scores == most[examples.groups])
    spans = examples.words[best[np.searchsorted(best, firsts)], 1].reshape(-1, 2) + np.array([0, 1])
    order = np.lexsort((corpus.arguments, corpus.predicate_of))
    left, right = order[:-1], order[1:]
    overlap = (corpus.predicate_of[left] == corpus.predicate_of[right]) & (
        (corpus.arguments[left] < corpus.arguments[right]) & (spans[left, 1] > spans[right, 0])
    )
    left, right = left[overlap], right[overlap]
    meeting = np.where(doubts[left, 1] < doubts[right, 0], spans[left, 1], spans[right, 0])
    spans[left, 1] = spans[right, 0] = meeting
    return spans
