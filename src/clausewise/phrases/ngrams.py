"""Numbering the n-grams of a corpus, and the trie that the numbers form.

The language model and the phrase table both stand on this. N-grams of one length are numbered in
the order of (prefix, last word), so the children of a trie node are adjacent and sorted by word.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64

from clausewise.phrases.kernels import search_step

# The first two columns of a trie's int32 node table. Node i < vocabulary size is word i, and a
# last row closes the ranges.
WORD, FIRST_CHILD = 0, 1


class Level(NamedTuple):
    """The distinct n-grams of one length."""

    prefixes: np.ndarray  # each n-gram's prefix, numbered in the level before
    words: np.ndarray  # its last word
    counts: np.ndarray
    starting_at: np.ndarray  # the n-gram at each corpus position; -1 if it leaves the sentence


def group_starts(sorted_keys: np.ndarray) -> np.ndarray:
    """Where each run of equal keys starts, and then the number of keys."""
    changes = np.ones(len(sorted_keys) + 1, bool)
    changes[1:-1] = sorted_keys[1:] != sorted_keys[:-1]
    return np.flatnonzero(changes)


def ngram_levels(
    words: np.ndarray, offsets: np.ndarray, vocabulary_size: int, order: int
) -> Iterator[Level]:
    """The levels from unigrams (the whole vocabulary, seen or not) up to `order`."""
    level = Level(
        np.zeros(vocabulary_size, np.int32),
        np.arange(vocabulary_size, dtype=np.int32),
        np.bincount(words, minlength=vocabulary_size).astype(np.int32),
        words,
    )
    yield level
    begins_sentence = np.zeros(len(words) + 1, bool)
    begins_sentence[offsets] = True
    positions = np.arange(len(words), dtype=np.int32)
    for length in range(1, order):
        positions = positions[~begins_sentence[positions + length]]
        keys = level.starting_at[positions] * np.int64(vocabulary_size) + words[positions + length]
        by_key = np.argsort(keys)
        keys = keys[by_key]
        starts = group_starts(keys)
        counts = np.diff(starts).astype(np.int32)
        starting_at = np.full(len(words), -1, np.int32)
        starting_at[positions[by_key]] = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        prefixes, last_words = np.divmod(keys[starts[:-1]], vocabulary_size)
        level = Level(prefixes.astype(np.int32), last_words.astype(np.int32), counts, starting_at)
        del keys, by_key, starts, prefixes, last_words
        yield level


def new_trie(prefixes: list[np.ndarray], words: list[np.ndarray], columns: int) -> np.ndarray:
    """The node table of these levels, with WORD and FIRST_CHILD filled in."""
    starts = np.cumsum([0, *map(len, words)])
    nodes = np.zeros((starts[-1] + 1, columns), np.int32)
    nodes[:, FIRST_CHILD] = starts[-1]
    for depth, level_words in enumerate(words):
        rows = nodes[starts[depth] : starts[depth + 1]]
        rows[:, WORD] = level_words
        if depth + 1 < len(words):
            children = np.bincount(prefixes[depth + 1], minlength=len(rows))
            rows[:, FIRST_CHILD] = starts[depth + 1] + np.cumsum(children) - children
    return nodes


@search_step
def find_child(nodes: np.ndarray, node: int, word: int) -> int:
    """The node that extends `node` by `word`, or -1."""
    low = int64(nodes[node, FIRST_CHILD])
    size = nodes[node + 1, FIRST_CHILD] - low
    if size == 0:
        return -1
    while size > 1:
        half = size >> 1
        low += half * (nodes[low + half, WORD] <= word)
        size -= half
    return low if nodes[low, WORD] == word else -1
