from itertools import combinations, permutations

import numpy as np
import pytest

from clausewise.clauses.order import OrderModel
from clausewise.clauses.order_search import search_orders
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank


@pytest.fixture(scope="module")
def order_model():
    weights = np.random.default_rng(0).normal(0, 1, 1024).astype(np.float32)
    return OrderModel(["rule a.role b.role"], weights)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_a_wide_beam_ranks_orders_as_brute_force_does(size):
    odds = np.random.default_rng(size).normal(size=size * (size - 1) // 2).astype(np.float32)

    def score(order):
        return sum(odds[a * (a - 1) // 2 + b] for a, b in combinations(order, 2) if a > b)

    expected = sorted(permutations(range(size)), key=score, reverse=True)
    parts, scores = search_orders(np.array([0, size]), np.array([0, len(odds)]), odds, 120)
    assert list(map(tuple, parts[: len(expected)])) == expected
    assert scores[: len(expected), 0] == pytest.approx(list(map(score, expected)), abs=1e-5)
    assert np.isinf(scores[len(expected) :]).all()


def test_words_stay_in_their_sentence(order_model, tangled_trees):
    order = order_model.permutation(tangled_trees)
    assert (np.sort(order) == np.arange(len(order))).all()
    assert (tangled_trees.sentence_of[order] == tangled_trees.sentence_of).all()


@pytest.mark.parametrize("texts", [[], [""], ["Danke/ADV/0/root"]])
def test_a_batch_with_no_clause(order_model, tree, texts):
    trees = Treebank.from_sentences(map(tree, texts))
    assert order_model.permutation(trees).tolist() == list(range(len(trees.head)))


def test_an_extended_attribute_follows_its_noun(tree):
    sentence = tree(
        """die/ART/5/det vom/APPR/3/case Rat/NN/4/obl vorgelegten/ADJA/5/amod Berichte/NN/6/nsubj
        fehlen/VVFIN/0/root"""
    )
    table = ClauseTable.build(Treebank.from_sentences([sentence]))
    order = table.permutation(np.arange(len(table.start)))
    assert " ".join(sentence.forms[w] for w in order) == "die Berichte vorgelegten vom Rat fehlen"
    assert table.restructured().tolist() == list(range(6))
