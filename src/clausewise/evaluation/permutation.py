"""The paired permutation test (Good 2000), and its extension to several training samples."""

import numpy as np
from scipy.special import softmax, stdtr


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
