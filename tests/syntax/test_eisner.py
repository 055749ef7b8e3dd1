from functools import cache
from itertools import product

import numpy as np
import pytest

from clausewise.syntax.fast.eisner import best_trees


def ancestors(heads, word):
    seen = []
    while word not in seen:
        seen.append(word)
        word = heads[word]
    return seen


@cache
def projective_trees(size):
    trees = []
    for heads in product(range(size), repeat=size):
        roots = [word for word in range(size) if heads[word] == word]
        chains = [ancestors(heads, word) for word in range(size)]
        connected = len(roots) == 1 and all(roots[0] in chain for chain in chains)
        if connected and all(
            head in chains[between]
            for word, head in enumerate(heads)
            for between in range(min(word, head), max(word, head))
        ):
            trees.append(heads)
    return np.array(trees)


def test_matches_exhaustive_search():
    lengths = np.repeat([5, 1, 4, 2, 3], 30)
    scores = np.random.default_rng(1).normal(size=(len(lengths), 5, 5)).astype(np.float32)
    for size, table, found in zip(lengths, scores, best_trees(scores, lengths), strict=True):
        trees = projective_trees(size)
        best = trees[table[np.arange(size), trees].sum(axis=1).argmax()]
        assert found[:size].tolist() == best.tolist()


@pytest.mark.parametrize("score", [0, np.nan, -np.inf])
def test_useless_scores_still_give_a_tree(score):
    (heads,) = best_trees(np.full((1, 5, 5), score, np.float32), np.array([5]))
    assert heads.tolist() in projective_trees(5).tolist()
