"""The paired permutation test (Good 2000), for sums, for F1 and for several training samples."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax, stdtr, stdtrit


class Difference(NamedTuple):
    """One score less another, with its 95% interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def permutation_test(differences: np.ndarray, trials: int = 100_000, seed: int = 0) -> float:
    """The two-sided p-value of a sum of integer paired differences, under random signs."""
    sums = _flipped_sums(differences[:, None], trials, seed)[:, 0]
    return _p_value(np.abs(sums) >= abs(int(differences.sum())))


def f1_test(first: np.ndarray, second: np.ndarray, seed: int, trials: int = 10_000) -> Difference:
    """The difference of two systems' F1, from each sentence's counts: correct, gold, system.

    The test swaps the systems' outputs for random sentences, and computes both F1 afresh. The
    interval is the jackknife's, which leaves out one sentence at a time.
    """
    totals = first.sum(axis=0), second.sum(axis=0)
    observed = float(_f1(totals[0]) - _f1(totals[1]))
    both, gaps = totals[0] + totals[1], _flipped_sums(first - second, trials, seed)
    swapped = _f1(both + gaps) - _f1(both - gaps)  # twice the counts have the same F1
    p_value = _p_value(np.abs(swapped) >= abs(observed) - 1e-9)

    counted = first.any(axis=1) | second.any(axis=1)
    without = _f1(totals[0] - first[counted]) - _f1(totals[1] - second[counted])
    error = np.sqrt((len(without) - 1) * without.var()) if len(without) > 1 else np.inf
    # Only the sentences on which the systems differ tell how large the error is.
    margin = error * stdtrit(max(np.count_nonzero((first != second).any(axis=1)) - 1, 1), 0.975)
    low, high = np.clip([observed - margin, observed + margin], -100, 100).tolist()
    return Difference(observed, low, high, p_value)


def _f1(counts: np.ndarray) -> np.ndarray:
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def _flipped_sums(differences: np.ndarray, trials: int, seed: int) -> np.ndarray:
    """The sum of the rows under random signs, as int64[trials, columns].

    Rows that are equal but for their sign are flipped together by one binomial draw, so the time
    does not grow with the test set.
    """
    rows = differences[differences.any(axis=1)].astype(np.int64)
    rows *= np.sign(rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)])[:, None]
    random = np.random.default_rng(seed)
    sums = np.zeros((trials, rows.shape[1]), np.int64)
    for row, count in zip(*np.unique(rows, axis=0, return_counts=True), strict=True):
        sums += np.outer(2 * random.binomial(count, 0.5, trials) - count, row)
    return sums


def _p_value(is_extreme: np.ndarray) -> float:
    return float((np.count_nonzero(is_extreme) + 1) / (len(is_extreme) + 1))


def crossed_test(differences: np.ndarray, trials: int = 100_000) -> float:
    """The two-sided p-value of a mean difference, with training samples and sentences both random.

    `differences[sample, sentence]` are integers. As in the Behrens-Fisher test, the mean's error
    is the sum of two terms. The spread of the samples' means gives one, as Student's t. The other
    is normal, and is the sentences' effect on all samples alike. One t with pooled degrees of
    freedom would reject too often with so few samples.

    The permutation test is a floor, for when few sentences differ. With one sample it is all
    there is, and holds for that sample only.
    """
    samples, sentences = differences.shape
    floor = permutation_test(differences.sum(axis=0), trials)
    if samples == 1 or sentences == 1:
        return floor
    by_sample, by_sentence = differences.mean(axis=1), differences.mean(axis=0)
    residual = (differences - by_sample[:, None] - by_sentence).var() / (samples - 1)
    sample_error = max(np.sqrt(by_sample.var() / (samples - 1)), 1e-12)
    sentence_error = np.sqrt(max(by_sentence.var() - residual, 0) / (sentences - 1))
    normal = np.linspace(-8, 8, 1601)
    tails = stdtr(samples - 1, (normal * sentence_error - abs(by_sample.mean())) / sample_error)
    return float(np.clip(2 * softmax(-(normal**2) / 2) @ tails, floor, 1))
