from itertools import combinations, permutations

import numpy as np
import pytest

from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.order import OrderModel, train_order_model
from clausewise.clauses.order_search import search_orders
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank


@pytest.fixture(scope="module")
def order_model(demo_bitexts):
    bitext = demo_bitexts[0]
    trained = train_order_model(ClauseAtoms(ClauseTable.build(bitext.source)), bitext.links)
    return OrderModel.from_bundle(trained.to_bundle())


def crossings(bitext, order):
    place = np.argsort(order)
    return sum(
        (place[start + a] - place[start + b]) * (x - y) < 0
        for start, links in zip(bitext.source.offsets, bitext.links, strict=False)
        for (a, x), (b, y) in combinations(links, 2)
    )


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


def test_the_learnt_order_uncrosses_most_held_out_links(order_model, demo_bitexts):
    dev = demo_bitexts[1]
    before = crossings(dev, np.arange(len(dev.source.head)))
    assert crossings(dev, order_model.permutation(dev.source)) < before / 3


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
