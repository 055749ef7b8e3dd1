"""The best projective tree with one root (Eisner 1996)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.runtime.kernels import kernel

# A span from a head to an end is COMPLETE when the head takes nothing more on that side, and
# ATTACHED when the end is the head's dependent and may still take words beyond itself.
COMPLETE, ATTACHED = 0, 1


class _Chart(NamedTuple):
    """Room for one sentence."""

    best: NDArray[np.float32]  # [kind, head, end]: the score of the best such span
    splits: NDArray[np.int32]  # and where its two parts meet
    stack: NDArray[np.int32]  # the (kind, head, end) of the spans still to be read


def best_trees(scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.int32]:
    """Heads [sentences, words] from scores [sentences, dependent, head].

    The diagonal scores a word as the root, and the root is returned as its own head.
    """
    sentences, size, _ = scores.shape
    heads = np.zeros((sentences, size), dtype=np.int32)
    spans, stack = np.zeros((2, size, size), np.float32), np.zeros((2 * size + 2, 3), np.int32)
    _decode(scores, np.minimum(lengths, size), _Chart(spans, spans.astype(np.int32), stack), heads)
    return heads


@kernel
def _decode(
    scores: NDArray[np.float32], lengths: NDArray[np.int64], room: _Chart, heads: NDArray[np.int32]
) -> None:
    """Each sentence's tree. Root r maximises score(r, r) + COMPLETE[r, 0] + COMPLETE[r, -1]."""
    chart = room.best
    for sentence in range(len(scores)):
        length = lengths[sentence]
        _fill_chart(scores[sentence], length, room)
        root, best = 0, -np.inf
        for word in range(length):
            total = chart[COMPLETE, word, 0] + chart[COMPLETE, word, length - 1]
            if total + scores[sentence, word, word] > best:
                root, best = word, total + scores[sentence, word, word]
        if length:
            _read_tree(room, root, length, heads[sentence])


@kernel
def _fill_chart(scores: NDArray[np.float32], length: int, room: _Chart) -> None:
    """Fill chart[kind, head, end], narrow spans first.

    ATTACHED[h, d] = score(d, h) + max over k of COMPLETE[left, k] + COMPLETE[right, k + 1]
    COMPLETE[h, e] = max over d of ATTACHED[h, d] + COMPLETE[d, e]
    """
    chart, splits = room.best, room.splits
    for width in range(1, length):
        for left in range(length - width):
            right = left + width
            best, split = np.float32(-np.inf), left
            for middle in range(left, right):
                total = chart[COMPLETE, left, middle] + chart[COMPLETE, right, middle + 1]
                if total > best:
                    best, split = total, middle
            chart[ATTACHED, left, right] = best + scores[right, left]
            chart[ATTACHED, right, left] = best + scores[left, right]
            splits[ATTACHED, left, right] = splits[ATTACHED, right, left] = split
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                best, split = np.float32(-np.inf), first
                for middle in range(first, first + width):
                    total = chart[ATTACHED, head, middle] + chart[COMPLETE, middle, end]
                    if total > best:
                        best, split = total, middle
                chart[COMPLETE, head, end] = best
                splits[COMPLETE, head, end] = split


@kernel
def _read_tree(room: _Chart, root: int, length: int, heads: NDArray[np.int32]) -> None:
    """Fill `heads` by following the splits down from the root's two spans."""
    splits, stack = room.splits, room.stack
    heads[root] = root
    stack[0, 0], stack[0, 1], stack[0, 2] = COMPLETE, root, 0
    stack[1, 0], stack[1, 1], stack[1, 2] = COMPLETE, root, length - 1
    top = 1
    while top >= 0:
        kind, head, end = stack[top, 0], stack[top, 1], stack[top, 2]
        if head == end:
            top -= 1
            continue
        split = splits[kind, head, end]
        if kind == COMPLETE:
            stack[top, 0], stack[top, 1], stack[top, 2] = ATTACHED, head, split
            stack[top + 1, 1], stack[top + 1, 2] = split, end
        else:
            heads[end] = head
            stack[top, 0], stack[top, 1], stack[top, 2] = COMPLETE, min(head, end), split
            stack[top + 1, 1], stack[top + 1, 2] = max(head, end), split + 1
        top += 1
        stack[top, 0] = COMPLETE
