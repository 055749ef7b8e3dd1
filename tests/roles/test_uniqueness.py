from itertools import product

import numpy as np
import pytest

from clausewise.roles.labeller.uniqueness import learn_unique_roles, solve_assignment


def allowed(roles, unique):
    return all(list(roles).count(role) == 1 for role in roles if unique[role])


def test_the_assignment_is_the_best_of_all_labellings():
    random = np.random.default_rng(0)
    for _ in range(300):
        unique = random.random(4) < 0.8
        count = random.integers(1, 5 if unique.all() else 6)
        # A shared preference among the roles makes conflicts the rule.
        scores = (random.normal(size=(count, 4)) + 2 * random.normal(size=4)).astype(np.float32)
        rows = np.arange(count)
        labellings = [one for one in product(range(4), repeat=count) if allowed(one, unique)]
        roles = solve_assignment(scores, np.array([0, count]), unique).roles
        assert allowed(roles, unique)
        best = scores[rows, np.array(labellings)].sum(axis=1).max()
        assert scores[rows, roles].sum() == pytest.approx(best, abs=1e-4)


def test_frames_are_independent_and_may_be_empty():
    scores = np.array([[2, 0], [3, 0], [1, 0]], np.float32)
    roles = solve_assignment(scores, np.array([0, 2, 2, 3]), np.array([True, True])).roles
    assert roles.tolist() == [1, 0, 0]


def test_with_more_arguments_than_unique_roles_the_rest_keep_their_best():
    scores = np.array([[0, -5], [-5, 0], [-3, -2]], np.float32)
    assert solve_assignment(scores, np.array([0, 3]), np.array([True, True])).roles.tolist() == [
        0,
        1,
        1,
    ]


def test_a_role_is_unique_unless_it_repeats_in_the_corpus():
    frames, roles = np.array([0, 0, 0, 1, 1]), np.array([0, 1, 1, 0, 1])
    assert learn_unique_roles(frames, roles, 3).tolist() == [True, False, False]
