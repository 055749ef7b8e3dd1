from itertools import product

import numpy as np
import pytest
from scipy import special, stats

from clausewise.evaluation.permutation import crossed_test, f1_test, permutation_test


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


def sentence_counts(random, sentences, recalls):
    """For each system, each sentence's counts: correct, gold, system. Hard ones are so for all."""
    gold, ease = random.poisson(random.gamma(2, 2, sentences)), random.beta(4, 1, sentences)
    for recall in recalls:
        correct = random.binomial(gold, recall * ease)
        yield np.stack([correct, gold, correct + random.poisson(0.3 * gold + 0.1)], axis=1)


def f1(counts):
    correct, gold, system = counts.sum(axis=0)
    return 200 * correct / (gold + system)


@pytest.mark.parametrize("seed", range(5))
def test_the_test_of_f1_matches_the_enumeration_of_all_swaps(seed):
    first, second = sentence_counts(np.random.default_rng(seed), 10, [0.9, 0.7])
    swaps = np.array(list(product((False, True), repeat=10)))[:, :, None]
    gaps = [f1(np.where(one, second, first)) - f1(np.where(one, first, second)) for one in swaps]
    found = f1_test(first, second, seed, trials=100_000)
    assert found.difference == pytest.approx(gaps[0])
    assert found.p_value == pytest.approx(np.mean(np.abs(gaps) >= abs(gaps[0])), abs=0.005)
    assert f1_test(second, first, seed, trials=100_000).p_value == found.p_value


def test_the_test_of_f1_keeps_its_level_and_its_interval_covers():
    random = np.random.default_rng(0)
    equal = [f1_test(*sentence_counts(random, 60, [0.8, 0.8]), i, trials=199) for i in range(600)]
    assert 0.025 < np.mean([one.p_value <= 0.05 for one in equal]) < 0.075
    truth = np.subtract(*map(f1, sentence_counts(random, 500_000, [0.9, 0.7])))
    unequal = [f1_test(*sentence_counts(random, 60, [0.9, 0.7]), i, trials=1) for i in range(600)]
    assert 0.925 < np.mean([one.low <= truth <= one.high for one in unequal]) < 0.975


def test_one_sentence_shows_no_difference_in_f1():
    assert f1_test(np.array([[3, 3, 3]]), np.array([[0, 3, 3]]), 1) == (100, -100, 100, 1)
