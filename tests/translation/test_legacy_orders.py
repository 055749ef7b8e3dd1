import numpy as np
import pytest

from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.order import OrderModel
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.formats.io import read_treebank
from clausewise.translation.legacy.orders import order_proposals, single_order


@pytest.fixture(scope="module")
def trees(demo_data):
    return read_treebank(demo_data / "bitext/en-de/dev.de.conllu")


@pytest.fixture(scope="module")
def model():
    weights = np.random.default_rng(0).normal(0, 1, 1024).astype(np.float32)
    return OrderModel(["a.first b.first"], weights)


def test_proposals_are_distinct_orders_with_the_best_first(trees, model):
    proposals = order_proposals(ClauseAtoms(ClauseTable.build(trees)), model, 4)
    best = single_order(trees, model.permutation(trees))
    assert max(map(len, proposals)) == 4
    for sentence, inputs, [expected] in zip(trees, proposals, best, strict=True):
        scores = [source.features["clause_order"] for source in inputs]
        assert inputs[0].words == expected.words
        assert scores[0] == 0 and scores == sorted(scores, reverse=True)
        assert len({tuple(source.note) for source in inputs}) == len(inputs)
        for source in inputs:
            assert sorted(source.note) == list(range(len(sentence)))
            assert source.words == [sentence.forms[word] for word in source.note]


def test_reaching_an_order_by_jumps_costs_what_proposing_it_does(trees, model):
    for first, *others in order_proposals(ClauseAtoms(ClauseTable.build(trees)), model, 3):
        for other in others:
            places = np.argsort(other.note)[first.note]
            overtakes = np.tril(places[:, None] < places[None, :])
            cost = first.precedence[overtakes].sum()
            assert cost == pytest.approx(other.features["clause_order"], abs=1e-4)
