"""Numbering the n-grams of a corpus, and the trie that the numbers form.

The language model and the phrase table both stand on this. N-grams of one length are numbered in
the order of (prefix, last word), so the children of a trie node are adjacent and sorted by word.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clausewise.runtime.kernels import int64, lean_kernel, lean_step
from clausewise.runtime.simd import prefetch

# The first two columns of a trie's int32 node table. Node i < vocabulary size is word i, and a
# last row closes the ranges.
WORD, FIRST_CHILD = 0, 1
# For each prefix: how many words have extended it, and one more than the last of them.
_FAMILY = np.dtype([("children", np.int32), ("past_word", np.int32)])
_POSITION = (1 << 32) - 1
_LOOKAHEAD = 16


class Level(NamedTuple):
    """The distinct n-grams of one length."""

    prefixes: np.ndarray  # each n-gram's prefix, numbered in the level before
    words: np.ndarray  # its last word
    counts: np.ndarray
    starting_at: np.ndarray  # the n-gram at each corpus position; -1 if it leaves the sentence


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
    ends = np.flatnonzero(~begins_sentence[:-1])
    ends |= words[ends].astype(np.int64) << 32
    ends.sort()
    for length in range(1, order):
        families = np.zeros(len(level.words), _FAMILY)
        starting_at = np.full(len(words), -1, np.int32)
        _rank_among_siblings(ends, length, level.starting_at, families, starting_at)
        sizes = families["children"]
        prefixes = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        firsts = np.cumsum(sizes, dtype=np.int32) - sizes
        longer = Level(prefixes, np.empty_like(prefixes), np.zeros_like(prefixes), starting_at)
        _number_ngrams(words[length:], level.starting_at, firsts, longer)
        del families, sizes, firsts
        yield (level := longer)


@lean_kernel
def _rank_among_siblings(
    ends: np.ndarray, length: int, prefix_at: np.ndarray, families: np.ndarray, ranks: np.ndarray
) -> None:
    """Rank each n-gram among those with its prefix, by its last word.

    `ends` holds each word and its position, in order. So a prefix meets its words in order.
    """
    last = len(ends) - 1
    for end in range(len(ends)):
        near = (ends[min(end + _LOOKAHEAD, last)] & _POSITION) - length
        prefetch(prefix_at, (ends[min(end + 2 * _LOOKAHEAD, last)] & _POSITION) - length)
        prefetch(ranks, near)
        prefetch(families, prefix_at[max(near, 0)])
        word, start = ends[end] >> 32, (ends[end] & _POSITION) - length
        prefix = prefix_at[max(start, 0)]
        if start >= 0 and prefix >= 0:
            families[prefix].children += families[prefix].past_word <= word
            families[prefix].past_word = word + 1
            ranks[start] = families[prefix].children - 1


@lean_kernel
def _number_ngrams(
    last_words: np.ndarray, prefix_at: np.ndarray, firsts: np.ndarray, level: Level
) -> None:
    """Turn the ranks in `level.starting_at` into numbers, and fill in the words and counts."""
    for start in range(len(last_words)):
        if level.starting_at[start] >= 0:
            level.starting_at[start] += firsts[prefix_at[start]]
    for start in range(len(last_words)):
        number = level.starting_at[start]
        if number >= 0:
            level.words[number] = last_words[start]
            level.counts[number] += 1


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


@lean_step
def has_sound_children(nodes: np.ndarray, node: int) -> bool:
    """Whether a node's children follow it, and end where the next node's begin."""
    first = nodes[node, FIRST_CHILD]
    return (node < first) & (first <= nodes[node + 1, FIRST_CHILD])


@lean_step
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
