"""Tables of 32-bit integers, packed without loss into as few bits as each block of rows needs.

In a block, a column stores (value - base) >> shift in `width` bits. So sorted columns are small,
and so are scores that were rounded to a power of two. Any row can be read on its own.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from clausewise.corpus.ragged import offsets_of
from clausewise.patterns import at_least, below
from clausewise.runtime.kernels import int64, lean_kernel, lean_step, read_only
from clausewise.runtime.simd import prefetch
from clausewise.store import Bundle

BLOCK = 128  # rows
_COPIED_ROWS = 1 << 14
_WORD_BITS = 32
_PADDING = 2  # words, since a value is read as two


class Packed(NamedTuple):
    """A packed table. `bases`, `widths` and `shifts` are [block, column]."""

    rows: int
    bases: np.ndarray
    widths: np.ndarray
    shifts: np.ndarray
    row_bits: np.ndarray  # the sum of the widths of all earlier blocks
    words: np.ndarray

    def unpacked(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        rows = range(self.rows)[start:stop]
        table = np.empty((len(rows), self.bases.shape[1]), np.int32)
        _unpack(self, rows.start, table)
        return read_only(table)

    def to_bundle(self) -> Bundle:
        names = ("bases", "widths", "shifts", "words")
        return Bundle({"rows": self.rows}, {name: getattr(self, name) for name in names})


def rounded(values: np.ndarray, bits: int | np.ndarray) -> np.ndarray:
    """Integers rounded so that their last `bits` bits take no room."""
    return (values + (1 << bits >> 1)) >> bits << bits


def pack(pieces: Iterable[np.ndarray], columns: int) -> Packed:
    """The table whose rows are those of all the pieces, of which only one is held at a time."""
    parts, rows, left = [], 0, np.empty((0, columns), np.int32)
    for piece in pieces:
        rows += len(piece)
        for start in range(0, len(piece), _COPIED_ROWS):
            left = np.concatenate([left, piece[start : start + _COPIED_ROWS]], dtype=np.int32)
            whole = len(left) - len(left) % BLOCK
            parts.append(_packed_blocks(np.ascontiguousarray(left[:whole])))
            left = left[whole:]
    parts.append(_packed_blocks(np.ascontiguousarray(left), _PADDING))
    return _assembled(rows, *map(np.concatenate, zip(*parts, strict=True)))


def stored_table(bundle: Bundle, name: str, columns: int) -> Packed:
    """A bundle's packed part, of which no row leads outside its words."""
    part = bundle.parts[name]
    rows = part.value("rows", at_least(0))
    shape = [-(-rows // BLOCK), columns]
    widths = part.array("widths", np.uint8, shape, below(_WORD_BITS + 1))
    return _assembled(
        rows,
        part.array("bases", np.int32, shape),
        widths,
        part.array("shifts", np.uint8, shape, below(_WORD_BITS)),
        part.array("words", np.uint32, [_word_count(widths) + _PADDING]),
    )


def stored_rows(bundle: Bundle, name: str, least_rows: int, columns: int) -> np.ndarray:
    """A bundle's table, unpacked. Formats 1 to 3 stored it as it is."""
    if name not in bundle.parts:
        return read_only(bundle.array(name, np.int32, [at_least(least_rows), columns]))
    packed = stored_table(bundle, name, columns)
    bundle.require(packed.rows >= least_rows, name)
    return packed.unpacked()


def _word_count(widths: np.ndarray) -> int:
    return int(widths.sum(dtype=np.int64)) * BLOCK // _WORD_BITS


def _assembled(
    rows: int, bases: np.ndarray, widths: np.ndarray, shifts: np.ndarray, words: np.ndarray
) -> Packed:
    row_bits = offsets_of(widths.sum(axis=1))
    return Packed(rows, *map(read_only, (bases, widths, shifts, row_bits, words)))


def _packed_blocks(table: np.ndarray, padding: int = 0) -> tuple[np.ndarray, ...]:
    shape = -(-len(table) // BLOCK), table.shape[1]
    bases, widths, shifts = (np.empty(shape, kind) for kind in (np.int32, np.uint8, np.uint8))
    _measure(table, bases, widths, shifts)
    size = _word_count(widths)
    words = np.zeros(size + _PADDING, np.uint32)
    _write(table, bases, widths, shifts, words)
    return bases, widths, shifts, words[: size + padding]


@lean_kernel
def _measure(table: np.ndarray, bases: np.ndarray, widths: np.ndarray, shifts: np.ndarray) -> None:
    for block in range(len(bases)):
        for column in range(table.shape[1]):
            first = low = high = int64(table[block * BLOCK, column])
            differing = shift = width = 0
            for row in range(block * BLOCK, min((block + 1) * BLOCK, len(table))):
                value = int64(table[row, column])
                low, high, differing = min(low, value), max(high, value), differing | value - first
            while differing and not differing >> shift & 1:
                shift += 1
            while high - low >> shift + width:
                width += 1
            bases[block, column], widths[block, column], shifts[block, column] = low, width, shift


@lean_kernel
def _write(
    table: np.ndarray, bases: np.ndarray, widths: np.ndarray, shifts: np.ndarray, words: np.ndarray
) -> None:
    bit = 0
    for row in range(len(table)):
        block = row // BLOCK
        for column in range(table.shape[1]):
            value = int64(table[row, column]) - bases[block, column] >> int64(shifts[block, column])
            words[bit >> 5] |= np.uint32(value << (bit & 31))
            words[(bit >> 5) + 1] |= np.uint32(value << (bit & 31) >> 32)
            bit += int64(widths[block, column])


@lean_step
def _first_bit(packed: Packed, row: int) -> int:
    before = packed.row_bits[row // BLOCK]
    return before * BLOCK + (row % BLOCK) * (packed.row_bits[row // BLOCK + 1] - before)


@lean_step
def prefetch_row(packed: Packed, row: int) -> None:
    prefetch(packed.words, _first_bit(packed, row) >> 5)
    prefetch(packed.bases, row // BLOCK * packed.bases.shape[1])


@lean_step
def _bits_at(words: np.ndarray, bit: int, width: int) -> int:
    word = np.uint64(bit >> 5)
    both = int64(words[word]) | int64(words[word + np.uint64(1)]) << 32
    return both >> (bit & 31) & (1 << width) - 1


@lean_step
def read_row(packed: Packed, row: int, values: np.ndarray) -> None:
    """Fill `values` with the first columns of a row."""
    block, bit = np.uint64(row // BLOCK), _first_bit(packed, row)
    for column in range(len(values)):
        width, shift = int64(packed.widths[block, column]), int64(packed.shifts[block, column])
        values[column] = packed.bases[block, column] + (_bits_at(packed.words, bit, width) << shift)
        bit += width


@lean_kernel
def _unpack(packed: Packed, start: int, table: np.ndarray) -> None:
    """Fill the table with the rows from `start` on: in each block, a column at a time."""
    done = 0
    while done < len(table):
        block, first = (start + done) // BLOCK, _first_bit(packed, start + done)
        rows = table[done : (block + 1) * BLOCK - start]
        step = packed.row_bits[block + 1] - packed.row_bits[block]
        for column in range(table.shape[1]):
            width, shift = int64(packed.widths[block, column]), int64(packed.shifts[block, column])
            base = packed.bases[block, column]
            for row in range(len(rows)):
                rows[row, column] = base + (
                    _bits_at(packed.words, first + row * step, width) << shift
                )
            first += width
        done += len(rows)
