"""Word classes induced from text alone, by the exchange algorithm (Kneser and Ney 1993).

Each word in turn moves to the class that gives the text the most likelihood under a bigram model
of classes. Up to a constant that is sum f(bigram counts) - 2 sum f(class counts), f(n) = n log n.
"""

from typing import NamedTuple

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.runtime.kernels import lean_kernel, lean_step

PASSES = 3
LEAST_COUNT = 3  # rarer words show too little, and share a class
_TABULATED = 1 << 16


class _Side(NamedTuple):
    """The words that follow each word, or those that precede it."""

    offsets: np.ndarray
    words: np.ndarray
    counts: np.ndarray
    bigrams: np.ndarray  # [the neighbour's class, the word's class]
    tally: np.ndarray  # the current word's neighbours, by class


def induce_classes(text: Tokens, count: int) -> np.ndarray:
    """Each word's class: one below `count`, or `count` itself for a rare word."""
    from scipy.sparse import csr_array

    ids, size = text.words.ids, len(text.words.vocabulary)
    counts = np.bincount(ids, minlength=size)
    words = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= LEAST_COUNT)]
    # One more word, in a class of its own, stands between sentences.
    classes = np.append(np.full(size, count), count + 1)
    classes[words] = np.arange(len(words)) % count
    padded = np.insert(ids, text.offsets, size)
    differs = padded[:-1] != padded[1:]
    pairs = padded[:-1][differs], padded[1:][differs]
    following = csr_array((np.ones(len(pairs[0]), np.int32), pairs), (size + 1, size + 1))
    sides = []
    for matrix in (following, following.T.tocsr()):
        bigrams, cells = np.zeros((count + 2, count + 2), np.int64), matrix.tocoo()
        np.add.at(bigrams, (classes[cells.col], classes[cells.row]), cells.data.astype(np.int64))
        lists = matrix.indptr, matrix.indices, matrix.data
        offsets, neighbours, times = (part.astype(np.int64) for part in lists)
        sides.append(_Side(offsets, neighbours, times, bigrams, np.zeros(count + 2, np.int64)))
    numbers = np.arange(_TABULATED)
    table, totals = numbers * np.log(np.maximum(numbers, 1)), sides[0].bigrams.sum(axis=0)
    for _ in range(PASSES):
        _exchange(words, classes, tuple(sides), totals, table, np.empty(count))
    return classes[:-1]


@lean_step
def _f(table: np.ndarray, count: int) -> float:
    return table[np.uint64(count)] if count < _TABULATED else count * np.log(count)


@lean_step
def _add(sides: tuple[_Side, _Side], own: int, sign: int) -> None:
    """Add the current word's bigrams to those of a class, or take them away."""
    for index in range(2):
        side, other = sides[index], sides[1 - index]
        for neighbour in range(len(side.tally)):
            if side.tally[neighbour]:
                side.bigrams[neighbour, own] += sign * side.tally[neighbour]
                other.bigrams[own, neighbour] += sign * side.tally[neighbour]


@lean_kernel
def _exchange(
    words: np.ndarray,
    classes: np.ndarray,
    sides: tuple[_Side, _Side],
    totals: np.ndarray,
    table: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Take each word out of its class, and put it into the one where it gains most."""
    for word in words:
        total = 0
        for side in sides:
            total = 0  # the same on both sides
            for neighbour in range(len(side.tally)):
                side.tally[neighbour] = 0
            for place in range(side.offsets[word], side.offsets[word + 1]):
                side.tally[classes[side.words[place]]] += side.counts[place]
                total += side.counts[place]
        _add(sides, classes[word], np.int64(-1))
        totals[classes[word]] -= total
        for own in range(len(gains)):
            gains[own] = 2 * (_f(table, totals[own]) - _f(table, totals[own] + total))
        for side in sides:
            for neighbour in range(len(side.tally)):
                added = side.tally[neighbour]
                for own in range(len(gains) if added else 0):
                    before = side.bigrams[neighbour, own]
                    gains[own] += _f(table, before + added) - _f(table, before)
        best = 0
        for own in range(len(gains)):
            best = own if gains[own] > gains[best] else best
        classes[word] = best
        _add(sides, classes[word], np.int64(1))
        totals[best] += total
