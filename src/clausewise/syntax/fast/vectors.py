"""Word vectors from unlabelled text: an SVD of how often each word has each neighbour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.learning.levels import packed, rounded, unpacked, values_of
from clausewise.store import Bundle
from clausewise.syntax.fast.spelling import fold

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_WORDS = 100_000
CONTEXT_WORDS = 3_000
NEIGHBOURS = (-2, -1, 1, 2)
SHORTEST_START = 3  # of a compound; "wheat" is no kind of "heat"
SHORTEST_ENDING = 4
LONGEST_ENDING = 24
STEP = 0.5  # of numbers whose spread is 1; they then take about three bits each


@dataclass(frozen=True)
class WordVectors:
    """Word vectors: a row of `table` for each word, then a row of zeros for unknown words."""

    words: list[str]
    table: NDArray[np.float16]
    shortest_start: int = SHORTEST_START

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def lookup(self, forms: Sequence[str]) -> NDArray[np.float32]:
        return self.table[[self._row(fold(form)) for form in forms]].astype(np.float32)

    def _row(self, word: str) -> int:
        """An unknown word borrows from its longest known ending, as a compound from its head."""
        rows = self.rows
        if word in rows:
            return rows[word]
        is_ideographic = word[-1:] >= "\u2e80"  # so that each character is a morpheme
        start, shortest = (1, 1) if is_ideographic else (self.shortest_start, SHORTEST_ENDING)
        for length in range(min(len(word) - start, LONGEST_ENDING), shortest - 1, -1):
            if word[-length:] in rows:
                return rows[word[-length:]]
        return len(self.words)

    def to_bundle(self) -> Bundle:
        is_rounded = np.array_equal(rounded(self.table, STEP), self.table)  # unless it is old
        bundle = packed(self.table, STEP) if is_rounded else Bundle(arrays={"table": self.table})
        bundle.metadata["shortest_start"] = self.shortest_start
        return replace(bundle, strings={"words": self.words})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "WordVectors":
        words, is_stated = bundle.strings["words"], "shortest_start" in bundle.metadata
        start = bundle.value("shortest_start", range(1, 100)) if is_stated else 1
        if "table" in bundle.arrays:
            return cls(words, bundle.array("table", np.float16, [len(words) + 1, None]), start)
        levels, step = unpacked(bundle)
        bundle.require(len(levels) == len(words) + 1, "shape")
        return cls(words, values_of(levels, step, np.float16), start)


def learn_vectors(text: Tokens, size: int, seed: int) -> WordVectors:
    """Vectors for the words that occur twice. The last dimension is the share of capitals."""
    from sklearn.utils.extmath import randomized_svd

    words = text.words.map(fold)
    counts = np.bincount(words.ids, minlength=len(words.vocabulary))
    ranked = np.argsort(-counts, kind="stable")
    kept = ranked[: min(MAX_WORDS, max(1, int((counts > 1).sum())))]
    associations = _positive_pmi(_neighbour_counts(words, text.offsets, ranked)[kept])
    rank = min(size - 1, *associations.shape)
    with threadpool_limits(1):
        left, strengths, _ = randomized_svd(associations, rank, n_iter=3, random_state=seed)
    vectors = left * np.sqrt(strengths)
    vectors -= vectors.mean(axis=0)
    vectors *= np.sqrt(rank) / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    table = np.zeros((len(kept) + 1, size), dtype=np.float16)
    table[:-1, :rank] = vectors
    table[:-1, -1] = 4 * _capital_share(text, words)[kept] - 2
    return WordVectors([words.vocabulary[word] for word in kept], rounded(table, STEP))


def _neighbour_counts(
    words: Column, offsets: NDArray[np.int64], ranked: NDArray[np.int64]
) -> "csr_array":
    """Counts [words, contexts]. A rare neighbour counts as its ending, which shows agreement."""
    from scipy import sparse

    frequent = {words.vocabulary[word] for word in ranked[:CONTEXT_WORDS]}
    contexts = words.map(lambda word: word if word in frequent else " " + word[-2:])
    edge = len(contexts.vocabulary)
    line = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    ones = np.ones(len(line), dtype=np.float32)
    blocks = []
    for step in NEIGHBOURS:
        neighbour = np.where(np.roll(line, -step) == line, np.roll(contexts.ids, -step), edge)
        shape = (len(words.vocabulary), edge + 1)
        blocks.append(sparse.csr_array((ones, (words.ids, neighbour)), shape=shape))
    return sparse.hstack(blocks, format="csr")


def _positive_pmi(counts: "csr_array") -> "csr_array":
    """Positive PMI with smoothed contexts, in rows of unit length so that rare words count too."""
    from sklearn.preprocessing import normalize

    context_weights = counts.sum(axis=0) ** 0.75
    word_counts = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    expected = word_counts * context_weights[counts.indices] / context_weights.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0).astype(np.float32)
    counts.eliminate_zeros()
    return normalize(counts)


def _capital_share(text: Tokens, words: Column) -> NDArray[np.float64]:
    """How often each folded word has a capital, where it does not start a line."""
    capital = np.array([form[:1].isupper() for form in text.words.vocabulary])[text.words.ids]
    inside = np.ones(len(capital), dtype=bool)
    inside[text.offsets[:-1][text.lengths > 0]] = False
    size = len(words.vocabulary)
    capitals = np.bincount(words.ids[inside & capital], minlength=size)
    return (capitals + 0.25) / (np.bincount(words.ids[inside], minlength=size) + 0.5)
