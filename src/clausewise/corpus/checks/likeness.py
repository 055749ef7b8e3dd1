"""How much two sentences look like translations, judged without knowing either language.

The evidence is their lengths (Gale and Church 1993) and their anchors: the numbers, punctuation and
starts of words that they share (Simard, Foster and Isabelle 1992).
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.sides import Side, words_of
from clausewise.corpus.tokens import Tokens

Text = Side | Tokens

_SPACE, _PLAIN, _LETTER, _DIGIT, _MARK, _FOREIGN = range(6)
_KINDS = np.full(256, _PLAIN, np.uint8)
_KINDS[list(b" \t\n")] = _SPACE
_KINDS[ord("a") : ord("z") + 1] = _LETTER
_KINDS[ord("0") : ord("9") + 1] = _DIGIT
_KINDS[list(b"?!:(%")] = _MARK
_KINDS[128:] = _FOREIGN
# A run of bytes of one kind is an anchor if it is this long, and so many of its bytes count.
_SHORTEST = np.array([np.inf, np.inf, 4, 1, 1, 6])
_LONGEST = np.array([0, 0, 4, 8, 1, 8])
_FIRST_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_WIDE_MARKS = dict(zip("？！：（％", "?!:(%", strict=True))
_ANCHOR_BITS = 18
_BATCH = 10_000

_PADDING = 12  # bytes added to each length, since short sentences vary more
_SPREAD = 0.17  # of the logarithm of a translation's length
_LIMIT = 3.0  # on each kind of evidence against a pair; anchors may give twice that for it


class _Sentences(NamedTuple):
    sizes: np.ndarray  # UTF-8 bytes without spaces, so that a Chinese character counts as three
    keys: np.ndarray  # equal for equal sentences
    anchors: np.ndarray  # uint64, with a bit for each anchor


@dataclass(frozen=True, eq=False)
class Likeness:
    """The evidence in the sentences of two sides, which are equal in number."""

    source: _Sentences
    target: _Sentences
    lengths: tuple[np.ndarray, np.ndarray]  # logarithms, on a scale that the sides share

    @classmethod
    def of(cls, source: Text, target: Text) -> "Likeness":
        sides = _Pieces.of(source), _Pieces.of(target)
        fewer, more = np.sort([side.anchor_counts() for side in sides], axis=0)
        # Any other anchor belongs to one language, and could only match by chance.
        shared = (2 * fewer >= more).astype(np.uint64)
        bits = shared << np.arange(len(shared), dtype=np.uint64) % np.uint64(64)
        first, second = (side.sentences(bits) for side in sides)
        ratio = (first.sizes.sum() + 1) / (second.sizes.sum() + 1)
        lengths = np.log(np.array([first.sizes, second.sizes * ratio], np.float32) + _PADDING)
        return cls(first, second, (lengths[0], lengths[1]))

    def new_pairs(self) -> np.ndarray:
        """The pairs that have two sides and repeat no earlier pair: the fresh evidence."""
        _, firsts = np.unique(self.source.keys * 31 + self.target.keys, return_index=True)
        return np.sort(firsts[np.minimum(self.source.sizes, self.target.sizes)[firsts] > 0])

    def scores(self, shift: int) -> np.ndarray:
        """Roughly the log odds that target sentence `i + shift` translates source sentence `i`."""
        source, target = self.lengths
        chance = max(float(source.std()), _SPREAD)
        misfit = ((np.roll(target, -shift) - source) / _SPREAD) ** 2 / 2
        by_length = np.maximum(np.float32(np.log(chance / _SPREAD) + 0.5) - misfit, -_LIMIT)
        first, second = self.source.anchors, np.roll(self.target.anchors, -shift)
        counts = map(np.bitwise_count, (first, second, first & second))
        return by_length + _anchor_scores()[tuple(counts)]


@cache
def _anchor_scores() -> np.ndarray:
    """Log odds by the anchors of each sentence and of both, if half survive translation."""
    first, second, both = np.ogrid[:65, :65, :65]
    chance = np.maximum(np.maximum(first, second), 4) / 64
    missed = (first + second) / 2 - both
    scores = both * np.log((1 + chance) / (2 * chance)) + missed * np.log(0.5)
    return scores.clip(-_LIMIT, 2 * _LIMIT).astype(np.float32)


class _Pieces(NamedTuple):
    """A side's distinct words, or its raw lines, each looked at once."""

    text: Tokens
    sizes: np.ndarray
    anchor_offsets: np.ndarray
    anchors: np.ndarray

    @classmethod
    def of(cls, side: Text) -> "_Pieces":
        if isinstance(side, list):
            side = Tokens(np.arange(len(side) + 1), Column(np.arange(len(side)), side))
        text = words_of(side)
        pieces = text.words.vocabulary
        batches = (_scan(pieces[at : at + _BATCH]) for at in range(0, len(pieces) + 1, _BATCH))
        sizes, counts, anchors = map(np.concatenate, zip(*batches, strict=True))
        return cls(text, sizes, offsets_of(counts), anchors)

    def anchor_counts(self) -> np.ndarray:
        uses = np.bincount(self.text.words.ids, minlength=len(self.sizes))
        return np.bincount(self.anchors, uses[row_of(self.anchor_offsets)], 2**_ANCHOR_BITS)

    def sentences(self, bits: np.ndarray) -> _Sentences:
        ids, offsets = self.text.words.ids, self.text.offsets
        keys = np.fromiter(map(hash, self.text.words.vocabulary), np.int64)
        anchors = _reduced(np.bitwise_or, bits[self.anchors], self.anchor_offsets)
        return _Sentences(
            _reduced(np.add, self.sizes[ids], offsets),
            _reduced(np.add, keys[ids], offsets),
            _reduced(np.bitwise_or, anchors[ids], offsets),
        )


def _scan(pieces: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each piece's size and number of anchors, and the hashes of all the anchors."""
    text = "\n" + "".join([piece.replace("\n", " ") + "\n" for piece in pieces])
    for wide, narrow in _WIDE_MARKS.items():
        text = text.replace(wide, narrow)
    data = text.encode(errors="replace").lower()
    kinds = np.frombuffer(data.translate(_KINDS.tobytes()), np.uint8)
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    edges = np.flatnonzero(kinds[1:] != kinds[:-1]) + 1
    starts, lengths, kind = edges[:-1], np.diff(edges), kinds[edges[:-1]]
    sizes = np.diff(offsets_of(lengths * (kind != _SPACE))[np.searchsorted(starts, ends)])
    kept = np.flatnonzero(lengths >= _SHORTEST[kind])
    eights = np.ndarray(len(data), "<u8", data + bytes(8), strides=(1,))
    anchors = eights[starts[kept]] & _FIRST_BYTES[np.minimum(lengths[kept], _LONGEST[kind[kept]])]
    hashes = anchors * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _ANCHOR_BITS)
    return sizes, np.diff(np.searchsorted(starts[kept], ends)), hashes.astype(np.int32)


def _reduced(operation: np.ufunc, values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The operation over each row, with 0 for an empty one."""
    results, filled = np.zeros(len(offsets) - 1, values.dtype), np.diff(offsets) > 0
    results[filled] = operation.reduceat(values, offsets[:-1][filled])
    return results
