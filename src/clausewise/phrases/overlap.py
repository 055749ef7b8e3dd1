"""Clipped n-gram matches between word sequences: the statistics of BLEU, for whole n-best lists."""

import numpy as np

from clausewise.phrases.candidates import Outputs
from clausewise.phrases.kernels import search_kernel

ORDER = 4
# The columns of a row of statistics.
MATCHES, TOTALS, REFERENCE_LENGTH = slice(0, ORDER), slice(ORDER, 2 * ORDER), 2 * ORDER


def statistics(outputs: Outputs, references: Outputs, shares: np.ndarray) -> np.ndarray:
    """Each output against the mixture of references that gives each its share."""
    slots = 1 << (2 * ORDER * len(references.words) + 1).bit_length()
    keys, limits = np.zeros(slots, np.int64), np.zeros(slots)
    rows = np.zeros((len(outputs.offsets) - 1, 2 * ORDER + 1))
    _count(references, shares, keys, limits, np.zeros(0), rows)
    _count(outputs, shares[:0], keys, limits, np.zeros(2 * slots), rows)
    rows[:, TOTALS] = np.maximum(np.diff(outputs.offsets)[:, None] - np.arange(ORDER), 0)
    rows[:, REFERENCE_LENGTH] = (np.diff(references.offsets) * shares).sum()
    return rows


def log_bleu(rows: np.ndarray) -> np.ndarray:
    """Of each row of statistics, lightly smoothed."""
    precisions = np.log((rows[..., MATCHES] + 0.1) / (rows[..., TOTALS] + 0.1))
    shortfall = 1 - rows[..., REFERENCE_LENGTH] / (rows[..., ORDER] + 1e-9)
    scores: np.ndarray = precisions.mean(axis=-1) + np.minimum(shortfall, 0)
    return scores


@search_kernel
def _count(
    sequences: Outputs,
    shares: np.ndarray,
    keys: np.ndarray,
    limits: np.ndarray,
    used: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Given shares, add the n-grams to the hash table. Given none, match them against it.

    `used` holds, for each slot, the last sequence that met it and how often it did.
    """
    offsets, words = sequences
    for sequence in range(len(offsets) - 1):
        for start in range(offsets[sequence], offsets[sequence + 1]):
            key = np.int64(0)
            for length in range(min(ORDER, offsets[sequence + 1] - start)):
                key = ((key ^ key >> 31) + words[start + length] + 1) * 0x2545F4914F6CDD1D | 1
                slot = key >> 24 & len(keys) - 1
                while keys[slot] != 0 and keys[slot] != key:
                    slot = slot + 1 & len(keys) - 1
                if len(shares):
                    keys[slot] = key
                    limits[slot] += shares[sequence]
                elif keys[slot] == 0:
                    break
                else:
                    if used[2 * slot] != sequence:
                        used[2 * slot], used[2 * slot + 1] = sequence, 0
                    rows[sequence, length] += min(max(limits[slot] - used[2 * slot + 1], 0), 1)
                    used[2 * slot + 1] += 1
