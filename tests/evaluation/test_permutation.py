from itertools import product

import numpy as np
import pytest
from scipy import special, stats

from clausewise.evaluation.permutation import crossed_test, permutation_test


@pytest.mark.parametrize("seed", range(5))
def test_it_matches_the_enumeration_of_all_signs(seed):
    differences = np.random.default_rng(seed).integers(-2, 5, 11)
    sums = np.array(list(product((-1, 1), repeat=11))) @ differences
    exact = np.mean(np.abs(sums) >= abs(differences.sum()))
    assert permutation_test(differences) == pytest.approx(exact, abs=0.005)


def test_equal_systems_do_not_differ():
    assert permutation_test(np.zeros(50, int)) == 1
    assert crossed_test(np.zeros((5, 50), int)) == 1


def simulated(random, samples, sample_spread, sentence_spread, gain=0.0, sentences=200):
    """Two systems' differences in right arguments. Without `gain`, neither is better on average."""
    arguments = random.integers(1, 6, sentences)
    ease = random.normal(0.5, 1.5, sentences) + random.normal(0, 0.7, (samples, sentences))
    edge = random.normal(gain, sample_spread, (samples, 1))
    edge = edge + random.normal(0, sentence_spread, sentences)
    first, second = (random.binomial(arguments, special.expit(ease + e)) for e in (edge, -edge))
    return first - second


@pytest.mark.parametrize(
    ("samples", "sample_spread", "sentence_spread", "least"),
    [(5, 0.2, 0, 0.03), (5, 0, 0.5, 0.015), (5, 0.1, 0.5, 0.015), (2, 0.2, 0.5, 0.015)],
)
def test_false_positives_keep_to_the_level(samples, sample_spread, sentence_spread, least):
    random = np.random.default_rng(0)
    draws = (simulated(random, samples, sample_spread, sentence_spread) for _ in range(800))
    p = np.array([crossed_test(differences, trials=400) for differences in draws])
    for level in (0.05, 0.005):
        assert np.sum(p < level) <= stats.binom.ppf(0.99, len(p), level)
    assert np.mean(p < 0.05) > least


def test_a_real_gain_is_found():
    random = np.random.default_rng(0)
    p = [crossed_test(simulated(random, 5, 0.05, 0.5, gain=0.3), trials=2000) for _ in range(50)]
    assert np.mean(np.less(p, 0.05)) > 0.9


def test_it_is_students_test_when_no_sentence_favours_a_system_in_two_samples():
    gains = [30, 5, 18, -4]
    differences = np.zeros((4, 400), int)
    for sample, gain in enumerate(gains):
        differences[sample, 100 * sample :][: abs(gain)] = np.sign(gain)
    assert permutation_test(differences.sum(axis=0)) < 0.001
    assert crossed_test(differences) == pytest.approx(stats.ttest_1samp(gains, 0).pvalue)


@pytest.mark.parametrize("samples", [1, 5])
def test_three_sentences_prove_nothing_however_often_they_recur(samples):
    differences = np.tile([1, 1, 1, 0, 0, 0], (samples, 1))
    assert crossed_test(differences) == pytest.approx(2 / 2**3, abs=0.005)
