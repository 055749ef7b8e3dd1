"""Clipped n-gram matches between word sequences: the statistics of BLEU, for whole n-best lists."""

import numpy as np

from clausewise.phrases.decoder.candidates import Outputs
from clausewise.runtime.kernels import lean_kernel

ORDER = 4
# The columns of a row of statistics.
MATCHES, TOTALS, REFERENCE_LENGTH = slice(0, ORDER), slice(ORDER, 2 * ORDER), 2 * ORDER


def statistics(outputs: Outputs, reference: np.ndarray) -> np.ndarray:
    """A row of BLEU statistics for each output."""
    rows = np.zeros((len(outputs.offsets) - 1, 2 * ORDER + 1))
    _match(outputs, reference, np.empty((ORDER, len(reference)), np.bool_), rows)
    rows[:, TOTALS] = np.maximum(np.diff(outputs.offsets)[:, None] - np.arange(ORDER), 0)
    rows[:, REFERENCE_LENGTH] = len(reference)
    return rows


def log_bleu(rows: np.ndarray) -> np.ndarray:
    """The log BLEU of each row of statistics, lightly smoothed."""
    precisions = np.log((rows[..., MATCHES] + 0.1) / (rows[..., TOTALS] + 0.1))
    shortfall = 1 - rows[..., REFERENCE_LENGTH] / (rows[..., ORDER] + 1e-9)
    return precisions.mean(axis=-1) + np.minimum(shortfall, 0)


@lean_kernel
def _match(outputs: Outputs, reference: np.ndarray, used: np.ndarray, rows: np.ndarray) -> None:
    """Count the clipped matches: each n-gram claims the reference's first unclaimed equal."""
    offsets, words = outputs
    for row in range(len(rows)):
        for length in range(ORDER):
            for place in range(len(reference)):
                used[length, place] = False
        for start in range(offsets[row], offsets[row + 1]):
            claimed = 0  # a bit for each length
            for place in range(len(reference)):
                if words[start] != reference[place]:
                    continue
                for length in range(min(ORDER, offsets[row + 1] - start, len(reference) - place)):
                    if words[start + length] != reference[place + length]:
                        break
                    if not used[length, place] and not claimed >> length & 1:
                        used[length, place] = True
                        claimed |= 1 << length
                        rows[row, length] += 1
