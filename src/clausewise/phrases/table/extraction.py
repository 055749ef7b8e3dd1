"""Phrase pairs that are consistent with the word links (Koehn, Och and Marcu 2003).

Each occurrence gets its orientation to what precedes and follows it in the target. Neighbours are
consistent blocks of any size (Galley and Manning 2008).
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.runtime.kernels import int64, lean_kernel, lean_step, read_only

MONOTONE, SWAP, JUMP_RIGHT, JUMP_LEFT = range(4)
ORIENTATIONS = ("monotone", "swap", "jump_right", "jump_left")

# The columns of an occurrence. Positions are corpus-wide.
SOURCE, TARGET, SOURCE_LENGTH, TARGET_LENGTH, PREVIOUS, NEXT = range(6)
OCCURRENCE_COLUMNS = 6

# Bits that mark, at [target boundary, source boundary], which corner of some block lies there.
_ENDS_ENDS, _ENDS_STARTS, _STARTS_STARTS, _STARTS_ENDS = 1, 2, 4, 8
_CHUNK_ROWS = 1_000_000
_PIECE_PAIRS = 10_000


class _Alignment(NamedTuple):
    source_offsets: np.ndarray
    target_offsets: np.ndarray
    source_links: np.ndarray  # the number of links before each corpus position
    target_links: np.ndarray
    leftmost: np.ndarray  # each target word's first and last linked source position
    rightmost: np.ndarray  # -1 for a word with no link


class _Blocks(NamedTuple):
    corners: np.ndarray  # of the current sentence's blocks
    found: np.ndarray  # occurrences
    max_length: int
    most_per_sentence: int


def pieces(text: AlignedText) -> Iterator[tuple[AlignedText, tuple[int, int]]]:
    """The text in parts that need little memory, with where each starts on the two sides."""
    size = len(text.source)
    for first, stop in pairwise([*range(0, max(size, 1), _PIECE_PAIRS), size]):
        rows = np.arange(first, stop)
        piece = AlignedText(
            text.source.select(rows), text.target.select(rows), text.links.select(rows)
        )
        yield piece, (int(text.source.offsets[first]), int(text.target.offsets[first]))


def extract(text: AlignedText, max_length: int) -> np.ndarray:
    """Every occurrence of a phrase pair with at most `max_length` words a side."""
    alignment = _summarise(text)
    longest = int(max(text.source.lengths.max(initial=0), text.target.lengths.max(initial=0)))
    most = longest * max_length * max_length * (max_length + 1) // 2
    found = np.empty((_CHUNK_ROWS + most, OCCURRENCE_COLUMNS), np.int32)
    blocks = _Blocks(np.zeros((longest + 1, longest + 1), np.uint8), found, max_length, most)
    chunks, sentence = [found[:0].copy()], 0
    while sentence < len(text.source):
        sentence, count = _fill(alignment, blocks, sentence)
        chunks.append(found[:count].copy())
    return np.concatenate(chunks)


def _summarise(text: AlignedText) -> _Alignment:
    source, target = text.linked_positions()
    source_size, target_size = text.source.offsets[-1], text.target.offsets[-1]
    leftmost = np.full(target_size, source_size, np.int64)
    rightmost = np.full(target_size, -1, np.int64)
    np.minimum.at(leftmost, target, source)
    np.maximum.at(rightmost, target, source)
    return _Alignment(
        read_only(text.source.offsets),
        read_only(text.target.offsets),
        np.cumsum(np.bincount(source + 1, minlength=source_size + 1)),
        np.cumsum(np.bincount(target + 1, minlength=target_size + 1)),
        leftmost,
        rightmost,
    )


@lean_kernel
def _fill(alignment: _Alignment, blocks: _Blocks, sentence: int) -> tuple[int, int]:
    """Extract from `sentence` on while a sentence is sure to fit; return the next and the count."""
    count, room = int64(0), len(blocks.found) - blocks.most_per_sentence
    while sentence + 1 < len(alignment.source_offsets) and count <= room:
        first, count = count, _find_blocks(alignment, blocks, sentence, count)
        for index in range(first, count):
            _orient(alignment, sentence, blocks.corners, blocks.found[index])
        sentence += 1
    return sentence, count


@lean_step
def _find_blocks(alignment: _Alignment, blocks: _Blocks, sentence: int, count: int) -> int:
    """Mark the corners of all consistent blocks, and append the short ones to `blocks.found`.

    A block is consistent when its source span has as many links as its target span.
    """
    source_offsets, target_offsets, source_links, target_links, leftmost, rightmost = alignment
    corners, max_length = blocks.corners, blocks.max_length
    source_first, source_stop = source_offsets[sentence], source_offsets[sentence + 1]
    target_first, target_stop = target_offsets[sentence], target_offsets[sentence + 1]
    for row in range(target_stop - target_first + 1):
        for column in range(source_stop - source_first + 1):
            corners[row, column] = 0
    corners[0, 0] = _ENDS_ENDS
    corners[target_stop - target_first, source_stop - source_first] |= _STARTS_STARTS
    for top in range(target_first, target_stop):
        low, high = source_stop, source_first
        for bottom in range(top + 1, target_stop + 1):
            low, high = min(low, leftmost[bottom - 1]), max(high, rightmost[bottom - 1] + 1)
            links = target_links[bottom] - target_links[top]
            if links == 0 or links != source_links[high] - source_links[low]:
                continue
            left = low
            while left >= source_first and source_links[left] == source_links[low]:
                right = high
                while right <= source_stop and source_links[right] == source_links[high]:
                    corners[bottom - target_first, right - source_first] |= _ENDS_ENDS
                    corners[bottom - target_first, left - source_first] |= _ENDS_STARTS
                    corners[top - target_first, left - source_first] |= _STARTS_STARTS
                    corners[top - target_first, right - source_first] |= _STARTS_ENDS
                    if right - left <= max_length and bottom - top <= max_length:
                        found = blocks.found[count]
                        found[SOURCE], found[SOURCE_LENGTH] = left, right - left
                        found[TARGET], found[TARGET_LENGTH] = top, bottom - top
                        count += 1
                    right += 1
                left -= 1
    return count


@lean_step
def _orient(alignment: _Alignment, sentence: int, corners: np.ndarray, found: np.ndarray) -> None:
    """Set an occurrence's two orientations, from the blocks that touch its corners."""
    target_first = alignment.target_offsets[sentence]
    target_stop = alignment.target_offsets[sentence + 1]
    left = found[SOURCE] - alignment.source_offsets[sentence]
    top = found[TARGET] - target_first
    right, bottom = left + found[SOURCE_LENGTH], top + found[TARGET_LENGTH]
    if corners[top, left] & _ENDS_ENDS:
        found[PREVIOUS] = MONOTONE
    elif corners[top, right] & _ENDS_STARTS:
        found[PREVIOUS] = SWAP
    else:
        word = found[TARGET] - 1
        while word >= target_first and alignment.rightmost[word] < 0:
            word -= 1
        came_from_right = word >= target_first and alignment.rightmost[word] > found[SOURCE]
        found[PREVIOUS] = JUMP_LEFT if came_from_right else JUMP_RIGHT
    if corners[bottom, right] & _STARTS_STARTS:
        found[NEXT] = MONOTONE
    elif corners[bottom, left] & _STARTS_ENDS:
        found[NEXT] = SWAP
    else:
        word = target_first + bottom
        while word < target_stop and alignment.rightmost[word] < 0:
            word += 1
        goes_left = word < target_stop and alignment.leftmost[word] < found[SOURCE]
        found[NEXT] = JUMP_LEFT if goes_left else JUMP_RIGHT
