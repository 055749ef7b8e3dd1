from itertools import product

import numpy as np
import pytest

from clausewise.evaluation.permutation import permutation_test


@pytest.mark.parametrize("seed", range(5))
def test_it_matches_the_enumeration_of_all_signs(seed):
    differences = np.random.default_rng(seed).integers(-2, 5, 11)
    sums = np.array(list(product((-1, 1), repeat=11))) @ differences
    exact = np.mean(np.abs(sums) >= abs(differences.sum()))
    assert permutation_test(differences) == pytest.approx(exact, abs=0.005)


def test_equal_systems_do_not_differ():
    assert permutation_test(np.zeros(50, int)) == 1
