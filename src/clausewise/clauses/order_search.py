"""Kernels for clause order: counting crossed links, and finding the best orders of parts."""

import numpy as np

from clausewise.runtime.kernels import kernel

MAX_PARTS = 30  # a longer clause keeps its German order
BEAM = 6


def count_inversions(
    targets: np.ndarray, earlier: np.ndarray, later: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For pairs of spans of links, count the pairs of links that cross and that do not."""
    counts = np.zeros((2, len(earlier)), np.int64)
    _count_inversions(targets, earlier, later, counts)
    return counts[0], counts[1]


@kernel
def _count_inversions(
    targets: np.ndarray, earlier: np.ndarray, later: np.ndarray, counts: np.ndarray
) -> None:
    for pair in range(len(earlier)):
        for first in range(earlier[pair, 0], earlier[pair, 1]):
            for second in range(later[pair, 0], later[pair, 1]):
                counts[0, pair] += targets[first] > targets[second]
                counts[1, pair] += targets[first] < targets[second]


def search_orders(
    offsets: np.ndarray, pair_offsets: np.ndarray, swap_odds: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each clause's `count` best orders, and the sums of the log odds of the pairs they swap."""
    parts = np.tile(np.arange(offsets[-1]), (count, 1))
    scores = np.full((count, len(offsets) - 1), -np.inf)
    scores[0] = 0.0
    width = max(BEAM, count)
    beam = np.zeros((MAX_PARTS + 1, width, 3), np.int64), np.zeros((MAX_PARTS + 1, width))
    _search_all(offsets, pair_offsets, swap_odds, beam, parts, scores)
    return parts, scores


@kernel
def _search_all(
    offsets: np.ndarray,
    pair_offsets: np.ndarray,
    swap_odds: np.ndarray,
    beam: tuple[np.ndarray, np.ndarray],
    parts: np.ndarray,
    scores: np.ndarray,
) -> None:
    paths, losses = beam
    for clause in range(len(offsets) - 1):
        first, size = offsets[clause], offsets[clause + 1] - offsets[clause]
        if size > MAX_PARTS:
            continue
        odds = swap_odds[pair_offsets[clause] : pair_offsets[clause + 1]]
        found = _search(size, odds, paths, losses)
        attainable = 0.0
        for pair in range(len(odds)):
            attainable += max(odds[pair], 0.0)
        for rank in range(min(found, len(parts))):
            scores[rank, clause] = attainable - losses[size, rank]
            entry = rank
            for place in range(size, 0, -1):
                parts[rank, first + place - 1] = first + paths[place, entry, 1]
                entry = paths[place, entry, 2]


@kernel
def _search(size: int, odds: np.ndarray, paths: np.ndarray, losses: np.ndarray) -> int:
    """Place parts from left to right, losing the odds of each pair that goes the unlikelier way.

    A path is (the set of parts placed, the last part, the entry that it extends).
    """
    width = losses.shape[1]
    live = 1
    for place in range(size):
        kept = 0
        for entry in range(live):
            placed = paths[place, entry, 0]
            for part in range(size):
                if placed >> part & 1:
                    continue
                loss = losses[place, entry]
                for other in range(size):
                    if other < part and not placed >> other & 1:
                        loss += max(-odds[part * (part - 1) // 2 + other], 0.0)
                    elif other > part and not placed >> other & 1:
                        loss += max(odds[other * (other - 1) // 2 + part], 0.0)
                if kept == width and loss >= losses[place + 1, width - 1]:
                    continue
                kept = min(kept + 1, width)
                slot = kept - 1
                while slot > 0 and losses[place + 1, slot - 1] > loss:
                    losses[place + 1, slot] = losses[place + 1, slot - 1]
                    for column in range(3):
                        paths[place + 1, slot, column] = paths[place + 1, slot - 1, column]
                    slot -= 1
                losses[place + 1, slot] = loss
                paths[place + 1, slot, 0] = placed | 1 << part
                paths[place + 1, slot, 1] = part
                paths[place + 1, slot, 2] = entry
        live = kept
    return live
