"""The order model: it judges every pair of words, and finds the order that agrees best."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from clausewise.clauses.preordering import network
from clausewise.clauses.preordering.features import feature_hashes
from clausewise.clauses.preordering.network import BREAK, REACH, SWAP, Weights
from clausewise.clauses.preordering.pieces import Pieces
from clausewise.clauses.preordering.search import best_orders
from clausewise.corpus.treebank import specimen
from clausewise.learning.hashing import FeatureIndex
from clausewise.patterns import NOT_NEGATIVE, at_least
from clausewise.runtime.threads import one_thread, thread_map
from clausewise.store import Bundle

BLOCK_SENTENCES = 2000  # whose features and odds are in memory together
_NEVER = -1e4  # a gain that no others make up for


@dataclass(frozen=True, eq=False)
class Preorderer:
    """A model of where the pieces of a sentence stand in its translation."""

    templates: list[str]
    features: np.ndarray  # the hash of the feature of each row of the weights' `vectors`
    weights: Weights
    break_cost: float  # of parting two neighbours wrongly, in pairs that are the wrong way round

    @cached_property
    def _index(self) -> FeatureIndex:
        return FeatureIndex.build(self.features)[0]

    def feature_rows(self, pieces: Pieces) -> np.ndarray:
        return self._index.numbers(feature_hashes(pieces, self.templates))

    def odds(self, pieces: Pieces) -> np.ndarray:
        """[pieces, REACH]: entry [i, d] is the log odds that piece i + d comes before piece i.

        Entry [i, 0] is the log odds that piece i does not stay directly after the one before it.
        """
        features, odds = self.feature_rows(pieces), np.zeros((len(pieces.text), REACH), np.float32)
        # A sentence at a time, since BLAS rounds a row differently among other rows.
        with one_thread():
            for start, end in pairwise(pieces.offsets.tolist()):
                words = network.encode(
                    self.weights, features[start:end], np.array([0, end - start])
                )
                earlier, later = pairs_in_reach(end - start)
                parent = np.maximum(pieces.parent[start:end] - start, -1)
                pairs = network.describe_pairs(parent, earlier, later)
                found = network.log_odds(self.weights, words.projected, pairs)
                odds[start + earlier, later - earlier] = found[:, SWAP]
                odds[start + 1 : end, 0] = found[later == earlier + 1, BREAK]
        return odds

    def best_order(
        self, pieces: Pieces, odds: np.ndarray, joined: np.ndarray | None = None
    ) -> np.ndarray:
        """The corpus-wide order with the fewest expected errors, in pairs and in neighbours.

        A `joined` piece stays directly after the one before it. A closing mark stays last.
        """
        gains = np.tanh(odds / 2)
        lengths = np.diff(pieces.offsets)
        last = np.repeat(pieces.offsets[1:] - 1, lengths)
        to_last = last - np.arange(len(last))
        is_mark = ~pieces.text.satisfies(lambda piece: any(map(str.isalnum, piece)))
        held = np.flatnonzero(is_mark[last] & (to_last > 0) & (to_last < REACH))
        gains[held, to_last[held]] = _NEVER
        costs = self.break_cost * (1 - gains[:, 0]) / 2
        costs[pieces.offsets[:-1][lengths > 0]] = 0
        if joined is not None:
            costs[joined] = np.inf
        return best_orders(pieces.offsets, gains, costs)

    def permutation(self, pieces: Pieces, threads: int = 1) -> np.ndarray:
        """The best order of a corpus of any size."""

        def of_block(rows: np.ndarray) -> np.ndarray:
            block = pieces.select(rows)
            return self.best_order(block, self.odds(block)) + pieces.offsets[rows[0]]

        orders = thread_map(of_block, blocks(len(pieces)), threads)
        return np.concatenate([np.zeros(0, np.int64), *orders])

    def to_bundle(self) -> Bundle:
        halves = {name: array.astype(np.float16) for name, array in self.weights._asdict().items()}
        settings = {"break_cost": self.break_cost, "size": self.weights.output.shape[1]}
        return Bundle(
            settings, {"features": self.features, **halves}, {"templates": self.templates}
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        features = bundle.array("features", np.uint64, [None])
        shapes = Weights.shapes(len(features), bundle.value("size", at_least(1)))
        arrays = (
            np.array(bundle.array(name, np.float16, shape), np.float32)
            for name, shape in zip(Weights._fields, shapes, strict=True)
        )
        cost = float(bundle.value("break_cost", NOT_NEGATIVE))
        model = cls(bundle.strings["templates"], features, Weights(*arrays), cost)
        with bundle.trying("templates"):
            model.feature_rows(Pieces.unsplit(specimen()))
        return model


def blocks(sentences: int) -> Iterator[np.ndarray]:
    for first in range(0, sentences, BLOCK_SENTENCES):
        yield np.arange(first, min(first + BLOCK_SENTENCES, sentences))


@lru_cache(maxsize=256)
def pairs_in_reach(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The earlier and the later word of each pair of a sentence that may swap."""
    earlier, gaps = np.nonzero(np.add.outer(np.arange(size), np.arange(1, REACH)) < size)
    return earlier.copy(), earlier + gaps + 1


def precedence(odds: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For one sentence in a new order, the log odds that each word comes before each other."""
    earlier, later = pairs_in_reach(len(order))
    matrix = np.zeros((len(order), len(order)), np.float32)
    matrix[later, earlier] = odds[earlier, later - earlier]
    return (matrix - matrix.T)[order][:, order]
