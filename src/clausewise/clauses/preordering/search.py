"""The order that agrees best with the judgements of pairs, among those that a bracketing gives.

An inversion transduction grammar (Wu 1997) swaps neighbouring spans, and spans within them. It
moves whole phrases, but unlike a dependency tree it cannot be wrong about where they end.
"""

import numpy as np

from clausewise.runtime.kernels import kernel, lean_step


@kernel
def best_orders(offsets: np.ndarray, gains: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The corpus-wide order with the most gain, less the costs of its swaps of two spans.

    `gains[i, d]` is earned if word i + d comes before word i, and its width bounds a swap's.
    A swap cuts a sentence in three places, and a cut before word i costs `costs[i]`.
    """
    order = np.empty(len(gains), np.int64)
    for sentence in range(len(offsets) - 1):
        first, end = offsets[sentence], offsets[sentence + 1]
        size, width = end - first, min(gains.shape[1], end - first)
        scores, cuts = np.zeros((size + 1, width + 1)), np.zeros((size + 1, width + 1), np.int64)
        inside = np.zeros((size + 1, width + 1))
        _fill_chart(gains[first:end], costs[first:end], inside, scores, cuts)
        # The sentence is a row of spans: totals[e] = max over s of totals[s] + scores[s, e - s].
        totals, lengths = np.zeros(size + 1), np.ones(size + 1, np.int64)
        for stop in range(1, size + 1):
            totals[stop] = totals[stop - 1]
            for length in range(2, min(width, stop) + 1):
                total = totals[stop - length] + scores[stop - length, length]
                if total > totals[stop]:
                    totals[stop], lengths[stop] = total, length
        waiting = np.empty((size, 3), np.int64)
        while size:
            length = lengths[size]
            size -= length
            _write_span(cuts, size, length, waiting, order[first:end])
        for place in range(first, end):
            order[place] += first
    return order


@lean_step
def _fill_chart(
    gains: np.ndarray,
    costs: np.ndarray,
    inside: np.ndarray,
    scores: np.ndarray,
    cuts: np.ndarray,
) -> None:
    """scores[start, length] = max over cuts of the two halves' scores + what swapping them gains.

    `inside` sums the gains of all pairs in a span. A cut is negative if its halves swap.
    """
    size = len(gains)
    for length in range(2, scores.shape[1]):
        for start in range(size - length + 1):
            inside[start, length] = (
                inside[start, length - 1]
                + inside[start + 1, length - 1]
                - inside[start + 1, length - 2]
                + gains[start, length - 1]
            )
            end, best = start + length, -np.inf
            edges = costs[start] + (costs[end] if end < size else 0.0)
            for cut in range(1, length):
                middle, rest = start + cut, length - cut
                swap = inside[start, length] - inside[start, cut] - inside[middle, rest]
                swap -= edges + costs[middle]
                score = scores[start, cut] + scores[middle, rest] + max(swap, 0.0)
                if score > best:
                    best, cuts[start, length] = score, -cut if swap > 0 else cut
            scores[start, length] = best


@lean_step
def _write_span(
    cuts: np.ndarray, start: int, length: int, waiting: np.ndarray, order: np.ndarray
) -> None:
    """Write a span's words in their order. A waiting span has a start, a length and a place."""
    waiting[0, 0], waiting[0, 1], waiting[0, 2], count = start, length, start, 1
    while count:
        count -= 1
        start, length, place = waiting[count, 0], waiting[count, 1], waiting[count, 2]
        if length == 1:
            order[place] = start
            continue
        swaps, cut = cuts[start, length] < 0, abs(cuts[start, length])
        left, right = waiting[count], waiting[count + 1]
        left[0], left[1], left[2] = start, cut, place + (length - cut if swaps else 0)
        right[0], right[1], right[2] = start + cut, length - cut, place + (0 if swaps else cut)
        count += 2
