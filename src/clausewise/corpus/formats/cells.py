"""Cutting lines into cells, with one string for each distinct cell and not for each occurrence."""

from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.files import Block, composed
from clausewise.runtime.kernels import kernel

_TAB, _LINE_FEED, _RETURN, _SPACE = b"\t\n\r "


class _CellTable(NamedTuple):
    slots: np.ndarray  # an open hash table of entry numbers, from 1
    starts: np.ndarray  # of each entry in `text`
    text: np.ndarray  # the entries, each ending in a line feed


def split_cells(block: Block, at_spaces: bool) -> Tokens:
    """Each line's cells, cut at tabs and perhaps at spaces. A blank line has one empty cell.

    White space at the end of a line is dropped. With `at_spaces`, any run of it is one cut.
    """
    data = np.frombuffer(block.data, np.uint8)
    line_ends = np.flatnonzero(data == _LINE_FEED)
    offsets, ids = np.zeros(len(line_ends) + 1, np.int64), np.empty(len(data), np.int32)
    slots, used = 1 << 15, -1
    while used < 0:
        slots *= 4
        found = _CellTable(
            np.zeros(slots, np.int32), np.zeros(slots, np.int64), np.empty_like(data)
        )
        used = _intern(data, line_ends, _SPACE if at_spaces else _TAB, found, offsets, ids)
    text = block.decode(found.text[:used].tobytes())
    column = Column(ids[: offsets[-1]], text.split("\n")[:-1])
    return Tokens(offsets, column if composed(text) is text else column.map(composed))


def renumbered(ids: np.ndarray, vocabulary: list[str]) -> Column:
    """A column whose vocabulary is in order of first use, wherever the blocks were cut."""
    ids, old_ids = ids.astype(np.int32), np.empty(len(vocabulary), np.int32)
    count = _renumber(ids, np.full(len(vocabulary), -1, np.int32), old_ids)
    return Column(ids, [vocabulary[old] for old in old_ids[:count].tolist()])


@kernel
def _intern(
    data: np.ndarray,
    line_ends: np.ndarray,
    separator: int,
    found: _CellTable,
    offsets: np.ndarray,
    ids: np.ndarray,
) -> int:
    """Number each cell by its text, filling `offsets` and `ids`. A hash is h = 33 h + byte.

    Returns the bytes of text used, or -1 if `found` is full.
    """
    slots, starts, text = found.slots, found.starts, found.text
    cells = entries = position = 0
    for line in range(len(line_ends)):
        end = line_ends[line]
        while end > position and data[end - 1] in (_SPACE, _TAB, _RETURN):
            end -= 1
        while position <= end:
            while separator == _SPACE and position < end and data[position] in (_SPACE, _TAB):
                position += 1
            start, code = position, np.uint64(0)
            while position < end:
                byte = data[np.uint64(position)]
                if byte <= separator and byte in (separator, _TAB):
                    break
                code = (code << np.uint64(5)) + code + byte
                position += 1
            length = position - start
            slot = np.int64(code * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(36)) & len(slots) - 1
            while slots[slot] > 0:
                entry = slots[slot]
                known = starts[entry - 1]
                if starts[entry] - known == length + 1:
                    difference = 0
                    for i in range(length):
                        difference |= text[np.uint64(known + i)] ^ data[np.uint64(start + i)]
                    if difference == 0:
                        break
                slot = (slot + 1) & len(slots) - 1
            if slots[slot] == 0:
                if 2 * entries > len(slots):
                    return -1
                for i in range(length):
                    text[starts[entries] + i] = data[start + i]
                text[starts[entries] + length] = _LINE_FEED
                starts[entries + 1] = starts[entries] + length + 1
                entries += 1
                slots[slot] = entries
            ids[cells] = slots[slot] - 1
            cells += 1
            position += 1
        offsets[line + 1] = cells
        position = line_ends[line] + 1
    return starts[entries]


@kernel
def _renumber(ids: np.ndarray, new_ids: np.ndarray, old_ids: np.ndarray) -> int:
    """Renumber `ids` in order of first use, fill both maps, and return how many differ."""
    count = 0
    for item in range(len(ids)):
        if new_ids[ids[item]] < 0:
            new_ids[ids[item]], old_ids[count] = count, ids[item]
            count += 1
        ids[item] = new_ids[ids[item]]
    return count
