"""Arguments' spans, from the network's scores of their first and last words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import argument_spans


def edges_of(corpus: RoleCorpus) -> np.ndarray:
    """Each argument's first and last word, counted within its sentence."""
    starts = corpus.trees.offsets[corpus.trees.sentence_of[corpus.arguments]]
    return argument_spans(corpus) - starts[:, None] - [0, 1]


def best_edges(predicate: int, heads: Sequence[int], scores: np.ndarray) -> np.ndarray:
    """The best edges of a frame's arguments, given scores[argument, side, word of the sentence].

    No two spans overlap, and none reaches over the predicate. So each gap between two of the heads,
    or a head and the predicate, is shared out on its own.
    """
    length, number = scores.shape[2], {head: at for at, head in enumerate(heads)}
    edges = np.empty((len(heads), 2), np.int64)
    anchors = sorted({-1, *heads, predicate, length})
    for left, right in pairwise(anchors):
        # The left span ends at `left + i`, and the right one starts at `left + 1 + j`, if i <= j.
        blank = np.zeros(right - left)
        ends = scores[number[left], 1, left:right] if left in number else blank
        starts = scores[number[right], 0, left + 1 : right + 1] if right in number else blank
        j = int(np.argmax(np.maximum.accumulate(ends) + starts))
        if left in number:
            edges[number[left], 1] = left + np.argmax(ends[: j + 1])
        if right in number:
            edges[number[right], 0] = left + 1 + j
    return edges
