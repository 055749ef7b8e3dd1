"""The paired permutation test (Good 2000)."""

import numpy as np


def permutation_test(differences: np.ndarray, trials: int = 100_000, seed: int = 0) -> float:
    """The two-sided p-value of a sum of integer paired differences, under random signs.

    Units whose differences have the same size are flipped together by one binomial draw, so the
    time does not grow with the test set.
    """
    sizes, counts = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    random = np.random.default_rng(seed)
    sums = np.zeros(trials, np.int64)
    for size, count in zip(sizes.tolist(), counts.tolist(), strict=True):
        sums += int(size) * (2 * random.binomial(count, 0.5, trials) - count)
    extreme = np.count_nonzero(np.abs(sums) >= abs(int(differences.sum())))
    return float((extreme + 1) / (trials + 1))
