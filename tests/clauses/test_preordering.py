import random
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from clausewise.clauses.preordering import network
from clausewise.clauses.preordering.model import Preorderer, pairs_in_reach, precedence
from clausewise.clauses.preordering.pieces import Pieces
from clausewise.clauses.preordering.search import best_orders
from clausewise.clauses.preordering.training import train_preorderer
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.treebank import Treebank
from clausewise.translation.text.words import translator_words


@pytest.fixture(scope="module")
def model(demo_bitexts):
    bitext = demo_bitexts[0]
    return train_preorderer(Pieces.unsplit(bitext.source), bitext.links, passes=1, seed=1)


@cache
def bracketings(start, end):
    """Every order that swaps of neighbouring spans give, with the places where they cut."""
    if end - start == 1:
        return {((start,), ())}
    return {
        found
        for cut in range(start + 1, end)
        for left, a in bracketings(start, cut)
        for right, b in bracketings(cut, end)
        for found in ((left + right, a + b), (right + left, (*a, *b, start, cut, end)))
    }


@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_the_best_bracketing_that_keeps_joined_words_together(seed):
    generator, size = np.random.default_rng(seed), 1 + seed % 6
    gains = generator.normal(size=(size, 8)).astype(np.float32)
    joined = np.append(False, generator.random(size - 1) < 0.3 * (seed > 5))
    costs = np.where(joined, np.inf, 0.3 * generator.random(size))

    def score(order, cuts):
        gained = sum(gains[b, a - b] for a, b in combinations(order, 2) if a > b)
        return gained - sum(costs[cut] for cut in cuts if cut < size)

    found = best_orders(np.array([0, size]), gains, costs)
    assert tuple(found) == max(bracketings(0, size), key=lambda entry: score(*entry))[0]
    assert all(list(found).index(w) == list(found).index(w - 1) + 1 for w in np.flatnonzero(joined))


def test_gradients_agree_with_finite_differences():
    generator, offsets = np.random.default_rng(0), np.array([0, 4, 5, 7])
    arrays = [generator.normal(0, 0.5, s).astype(np.float32) for s in network.Weights.shapes(7, 4)]
    features = np.arange(7, dtype=np.int32)[:, None]
    earlier, later = np.array([0, 0, 1, 2, 5]), np.array([1, 3, 3, 3, 6])
    pairs = network.describe_pairs(np.array([1, -1, 3, 1, -1, -1, 5]), earlier, later)
    targets = np.array([[1, 0], [0, np.nan], [1, np.nan], [0, 1], [1, 1]], np.float32)

    def loss(weights):
        odds = network.log_odds(
            weights, network.encode(weights, features, offsets).projected, pairs
        )
        return np.nansum(np.logaddexp(0, odds.astype(float)) - targets * odds)

    weights = network.Weights(*arrays)
    found = network.gradients(
        weights, network.encode(weights, features, offsets), offsets, pairs, targets
    )
    for array, gradient in zip(arrays, found, strict=True):
        step = generator.normal(0, 1e-3, array.shape).astype(np.float32)
        above, below = (
            loss(network.Weights(*(a + sign * step if a is array else a for a in arrays)))
            for sign in (1, -1)
        )
        assert (above - below) / 2 == pytest.approx((gradient * step).sum(), rel=0.03, abs=1e-5)


def test_a_pair_is_judged_by_the_sister_phrases_that_hold_it():
    # the dog bit a man
    pairs = network.describe_pairs(np.array([1, 2, -1, 4, 2]), np.array([0, 0]), np.array([3, 2]))
    assert pairs[:, :4].tolist() == [[0, 3, 1, 4], [0, 2, 1, 2]]


def crossings(bitext, order):
    place = np.argsort(order)
    return sum(
        (place[start + a] - place[start + b]) * (x - y) < 0
        for start, links in zip(bitext.source.offsets, bitext.links, strict=False)
        for (a, x), (b, y) in combinations(links, 2)
    )


def test_the_learnt_order_uncrosses_most_held_out_links(model, demo_bitexts):
    dev = demo_bitexts[1]
    order = Preorderer.from_bundle(model.to_bundle()).permutation(Pieces.unsplit(dev.source))
    assert crossings(dev, order) < crossings(dev, np.arange(len(order))) / 2
    assert (order == model.permutation(Pieces.unsplit(dev.source))).all()


def test_postpositions_and_final_verbs_are_learnt_without_trees():
    generator = random.Random(0)

    def sentence():
        subject, place, thing = (
            [f"{generator.choice('bdgk')}ul"] * generator.randint(1, 2) for _ in range(3)
        )
        words = [*subject, "ga", *place, "de", *thing, "o", f"{generator.choice('mnp')}asu", "."]
        ga, de, o = (words.index(particle) for particle in ("ga", "de", "o"))
        return " ".join(words), [
            *range(ga + 1),
            o + 1,
            *range(de + 1, o + 1),
            de,
            *range(ga + 1, de),
            o + 2,
        ]

    lines, orders = zip(*(sentence() for _ in range(220)), strict=True)
    pieces = Pieces.unsplit(translator_words(list(lines)))
    links = Links.from_pairs(
        [(word, at) for at, word in enumerate(order)] for order in orders[:200]
    )
    trained = train_preorderer(pieces.select(range(200)), links, passes=1, seed=1)
    for row in range(200, 220):
        assert trained.permutation(pieces.select([row])).tolist() == orders[row]


def test_words_stay_in_their_sentence_and_a_closing_mark_last(model, tangled_trees):
    trees = tangled_trees.select(range(200))
    order = model.permutation(Pieces.unsplit(trees))
    assert (np.sort(order) == np.arange(len(order))).all()
    assert (trees.sentence_of[order] == trees.sentence_of).all()
    last = trees.offsets[1:][trees.lengths > 0] - 1
    marks = last[trees.form.take(last).matches({"."})]
    assert len(marks) and (order[marks] == marks).all()


@pytest.mark.parametrize("texts", [[], [""], ["Danke/ADV/0/root"]])
def test_a_batch_with_nothing_to_order(model, tree, texts):
    trees = Treebank.from_sentences(map(tree, texts))
    assert model.permutation(Pieces.unsplit(trees)).tolist() == list(range(len(trees.head)))


def test_precedence_gives_the_odds_against_the_new_order():
    odds = np.zeros((3, network.REACH), np.float32)
    earlier, later = pairs_in_reach(3)
    odds[earlier, later - earlier] = [2, -3, -5]  # 1 before 0, 2 before 0, 2 before 1
    matrix = precedence(odds, np.array([1, 0, 2]))
    assert [matrix[1, 0], matrix[2, 0], matrix[2, 1]] == [-2, -5, -3]


def test_pieces_hang_from_the_last_stem_of_their_word(tree):
    trees = Treebank.from_sentences([tree("Haustüren/NN/2/nsubj klemmten/VVFIN/0/root")])
    text = Column.from_strings(["haus", "tür", "+en", "klemm", "+ten"])
    pieces = Pieces(trees, np.array([0, 3, 5]), text).negated(np.array([True, False]))
    assert pieces.text.strings() == ["haus", "tür", "+en", "+¬", "klemm", "+ten"]
    assert pieces.parent.tolist() == [1, 4, 1, 1, -1, 4]
