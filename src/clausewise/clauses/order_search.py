"""Kernels for clause order: finding the best orders of parts."""

import numpy as np

from clausewise.runtime.kernels import kernel

MAX_PARTS = 30  # a longer clause keeps its German order
BEAM = 6
# A partial order: `placed` has a bit for each of its parts, and it adds `part` to entry `parent`.
_PATH = np.dtype([("loss", float), ("placed", int), ("part", int), ("parent", int)])


def search_orders(
    offsets: np.ndarray, pair_offsets: np.ndarray, swap_odds: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each clause's `count` best orders, and the sums of the log odds of the pairs they swap."""
    parts = np.tile(np.arange(offsets[-1]), (count, 1))
    scores = np.full((count, len(offsets) - 1), -np.inf)
    scores[0] = 0.0
    beam = np.zeros((MAX_PARTS + 1, max(BEAM, count)), _PATH)
    _search_all(offsets, pair_offsets, swap_odds, beam, parts, scores)
    return parts, scores


@kernel
def _search_all(
    offsets: np.ndarray,
    pair_offsets: np.ndarray,
    swap_odds: np.ndarray,
    beam: np.ndarray,
    parts: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Trace back each clause's best paths. A score is the sum of the positive odds - the loss."""
    for clause in range(len(offsets) - 1):
        first, size = offsets[clause], offsets[clause + 1] - offsets[clause]
        if size > MAX_PARTS:
            continue
        odds = swap_odds[pair_offsets[clause] : pair_offsets[clause + 1]]
        found = _search(size, odds, beam)
        attainable = 0.0
        for pair in range(len(odds)):
            attainable += max(odds[pair], 0.0)
        for rank in range(min(found, len(parts))):
            scores[rank, clause] = attainable - beam[size, rank].loss
            entry = rank
            for place in range(size, 0, -1):
                parts[rank, first + place - 1] = first + beam[place, entry].part
                entry = beam[place, entry].parent


@kernel
def _search(size: int, odds: np.ndarray, beam: np.ndarray) -> int:
    """Fill `beam[n]` with the best paths of n parts, and return how many complete ones it has.

    loss(path + part) = loss(path) + the odds, where positive, that each unplaced part precedes it.
    """
    width, live = beam.shape[1], 1
    for place in range(size):
        best, kept = beam[place + 1], 0
        for entry in range(live):
            placed = beam[place, entry].placed
            for part in range(size):
                if placed >> part & 1:
                    continue
                loss = beam[place, entry].loss
                for other in range(size):
                    if other < part and not placed >> other & 1:
                        loss += max(-odds[part * (part - 1) // 2 + other], 0.0)
                    elif other > part and not placed >> other & 1:
                        loss += max(odds[other * (other - 1) // 2 + part], 0.0)
                if kept == width and loss >= best[width - 1].loss:
                    continue
                kept = min(kept + 1, width)
                slot = kept - 1
                while slot > 0 and best[slot - 1].loss > loss:
                    best[slot] = best[slot - 1]
                    slot -= 1
                path = best[slot]
                path.loss, path.placed = loss, placed | 1 << part
                path.part, path.parent = part, entry
        live = kept
    return live
