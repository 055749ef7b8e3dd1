"""Counting the phrase pairs of a corpus, one source length at a time.

Their occurrences wait packed, and a target phrase is known by its hash. So memory grows by about
a hundred bytes for each word of the source.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.kneser_ney import discounts
from clausewise.phrases.lm.ngrams import Level
from clausewise.phrases.packing import Packed, pack, read_row
from clausewise.phrases.table.extraction import (
    NEXT,
    OCCURRENCE_COLUMNS,
    ORIENTATIONS,
    PREVIOUS,
    SOURCE,
    SOURCE_LENGTH,
    TARGET,
    TARGET_LENGTH,
    extract,
    pieces,
)
from clausewise.phrases.table.word_scores import word_scores
from clausewise.runtime.kernels import int64, lean_kernel, lean_step
from clausewise.runtime.simd import prefetch

KINDS = len(ORIENTATIONS)
_SLICE = 100_000  # occurrences counted at once
_LOOKAHEAD = 8
_UNWANTED = np.iinfo(np.int64).max

# Sums over a pair's occurrences, but for `lexical`, which is the best. Two values are the source's
# and the target's. The example is the occurrence with the best lexical weights.
PAIR = np.dtype(
    [
        ("count", np.int64),
        ("orientations", np.int32, 2 * KINDS),
        ("lexical", np.int32, 2),
        ("unlinked", np.int32, 2),
        ("domain", np.int64),
        ("example", np.int32, OCCURRENCE_COLUMNS),
        ("faithful", np.int64),  # whether the example keeps the digits and names
    ]
)


class Counted(NamedTuple):
    """All the pairs of some source phrases of one length."""

    sources: np.ndarray  # numbered within their level, ascending
    pairs: np.ndarray
    discounted: np.ndarray
    target_counts: np.ndarray


def group_starts(sorted_keys: np.ndarray) -> np.ndarray:
    """Where each run of equal keys starts, and then the number of keys."""
    changes = np.ones(len(sorted_keys) + 1, bool)
    changes[1:-1] = sorted_keys[1:] != sorted_keys[:-1]
    return np.flatnonzero(changes)


class Occurrences:
    """The phrase pairs of a text. `by_edge` counts orientations: [side][direction, word, kind]."""

    def __init__(self, text: AlignedText, max_length: int, sample: Tokens | None) -> None:
        self.words = text.source.words.ids, text.target.words.ids
        self.scores = tuple(word_scores(text, sample))
        self.by_edge = [
            np.zeros((2, len(side.words.vocabulary), KINDS), np.int64)
            for side in (text.source, text.target)
        ]
        lengths: list[list[Packed]] = [[] for _ in range(max_length)]
        for piece, starts in pieces(text):
            found = extract(piece, max_length)
            found[:, [SOURCE, TARGET]] += np.array(starts, np.int32)
            for side, counts in enumerate(self.by_edge):
                _count_edges(found, side, self.words[side], counts)
            for length, own in enumerate(lengths, 1):
                own.append(pack([found[found[:, SOURCE_LENGTH] == length]], OCCURRENCE_COLUMNS))
        self._waiting = [
            pack(map(Packed.unpacked, lengths.pop(0)), OCCURRENCE_COLUMNS)
            for _ in range(max_length)
        ]
        self._repeated, self._repeats = self._count_targets()

    def _count_targets(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted hashes of the target phrases that occur in several pairs, and their counts."""
        hashes, start = np.empty(sum(found.rows for found in self._waiting), np.int64), 0
        for found in self._waiting:
            for rows in _slices(found):
                _hash_targets(rows, self.words[1], hashes[start : start + len(rows)])
                start += len(rows)
        hashes.sort()
        is_again = np.zeros(len(hashes) + 1, bool)
        np.equal(hashes[1:], hashes[:-1], out=is_again[1:-1])
        firsts, lasts = np.flatnonzero(is_again[1:] != is_again[:-1]).reshape(-1, 2).T
        repeated = hashes[firsts]
        del hashes, is_again
        return np.append(repeated, _UNWANTED), np.append(lasts - firsts + 1, 1).astype(np.int32)

    def count_next(self, level: Level, kept: np.ndarray) -> Iterator[Counted]:
        """The pairs of the next length, in slices that never part those of a source phrase."""
        found, hash_bits = self._waiting.pop(0), 63 - len(kept).bit_length()
        keys = np.empty(found.rows, np.int64)
        for start, rows in zip(range(0, found.rows, _SLICE), _slices(found), strict=True):
            own, sources = keys[start : start + len(rows)], level.starting_at[rows[:, SOURCE]]
            _hash_targets(rows, self.words[1], own)
            own >>= 63 - hash_bits
            own |= sources.astype(np.int64) << hash_bits
            own[~kept[sources]] = _UNWANTED
        order = np.argsort(keys)
        keys.sort()
        keys = keys[: np.searchsorted(keys, _UNWANTED)]
        taken = discounts(np.diff(group_starts(keys)))
        cuts = np.searchsorted(keys, keys[::_SLICE] >> hash_bits << hash_bits).tolist()
        for start, end in pairwise(sorted({*cuts, len(keys)})):
            starts = start + group_starts(keys[start:end])
            pairs, row = np.zeros(len(starts) - 1, PAIR), np.empty(OCCURRENCE_COLUMNS, np.int32)
            _count_pairs(found, order[:end], starts, self.scores, pairs, row)
            discounted = pairs["count"] - taken[np.minimum(pairs["count"], 3)]
            target_counts = self._target_counts(np.ascontiguousarray(pairs["example"]))
            yield Counted(keys[starts[:-1]] >> hash_bits, pairs, discounted, target_counts)

    def _target_counts(self, examples: np.ndarray) -> np.ndarray:
        hashes = np.empty(len(examples), np.int64)
        _hash_targets(examples, self.words[1], hashes)
        # In order, since a search at random misses the cache at every step.
        order, places = np.argsort(hashes), np.empty_like(hashes)
        places[order] = np.searchsorted(self._repeated, hashes[order])
        return np.where(self._repeated[places] == hashes, self._repeats[places], 1)


def _slices(found: Packed) -> Iterator[np.ndarray]:
    return (found.unpacked(start, start + _SLICE).copy() for start in range(0, found.rows, _SLICE))


@lean_kernel
def _count_edges(found: np.ndarray, side: int, words: np.ndarray, counts: np.ndarray) -> None:
    for row in found:
        start = row[SOURCE + side]
        counts[0, words[start], row[PREVIOUS]] += 1
        counts[1, words[start + row[SOURCE_LENGTH + side] - 1], row[NEXT]] += 1


@lean_kernel
def _hash_targets(found: np.ndarray, words: np.ndarray, hashes: np.ndarray) -> None:
    """A hash of 63 bits for each occurrence's target phrase."""
    for index, row in enumerate(found):
        digest = 0
        for position in range(row[TARGET], row[TARGET] + row[TARGET_LENGTH]):
            digest = (digest + words[position] + 1) * 0x2545F4914F6CDD1D
            digest = (digest ^ digest >> 32 & 0xFFFFFFFF) * 0x1B03738712FAD5C9
        hashes[index] = digest >> 1 & _UNWANTED


@lean_step
def _add_side(scores: np.ndarray, row: np.ndarray, side: int, pair: np.record) -> tuple[int, int]:
    """Add one side of an occurrence to its pair, and return its lexical weight and content."""
    lexical = content = 0
    for position in range(row[SOURCE + side], row[SOURCE + side] + row[SOURCE_LENGTH + side]):
        lexical, content = lexical + scores[position].lexical, content + scores[position].content
        pair.unlinked[side] += scores[position].unlinked
    pair.lexical[side] = max(pair.lexical[side], lexical) if pair.count else lexical
    return lexical, content & 0xFFFFFFFF


@lean_kernel
def _count_pairs(
    found: Packed,
    order: np.ndarray,
    starts: np.ndarray,
    scores: tuple[np.ndarray, np.ndarray],
    pairs: np.ndarray,
    row: np.ndarray,
) -> None:
    """Sum up each pair's occurrences. Of two examples as good, the earlier is taken."""
    for index, pair in enumerate(pairs):
        best = (0, 0)
        for place in range(starts[index], starts[index + 1]):
            read_row(found, order[min(place + _LOOKAHEAD, len(order) - 1)], row[: TARGET + 1])
            prefetch(scores[0], row[SOURCE])
            prefetch(scores[1], row[TARGET])
            read_row(found, order[place], row)
            source_weight, source_content = _add_side(scores[0], row, int64(0), pair)
            target_weight, target_content = _add_side(scores[1], row, int64(1), pair)
            rank = source_weight + target_weight, -order[place]
            if pair.count == 0 or rank > best:
                best, pair.faithful = rank, source_content == target_content
                for column in range(OCCURRENCE_COLUMNS):
                    pair.example[column] = row[column]
            pair.count += 1
            pair.domain += scores[1][row[TARGET]].domain
            pair.orientations[row[PREVIOUS]] += 1
            pair.orientations[KINDS + row[NEXT]] += 1
