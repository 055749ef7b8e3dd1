"""Rows of unequal length, kept as one flat array and the offset of each row."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np

Indices = np.ndarray | Sequence[int]
Row = TypeVar("Row")


class Rows(ABC, Generic[Row]):
    """A sequence whose row `i` is made of the items `offsets[i]` to `offsets[i + 1]`."""

    offsets: np.ndarray

    @abstractmethod
    def _row(self, index: int, start: int, stop: int) -> Row: ...

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Row:
        index = range(len(self))[index]
        return self._row(index, *self.offsets[index : index + 2].tolist())

    def __iter__(self) -> Iterator[Row]:
        ends = self.offsets.tolist()
        return map(self._row, range(len(self)), ends, ends[1:])

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)


def offsets_of(lengths: Indices) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(np.asarray(lengths, np.int64), out=offsets[1:])
    return offsets


def row_of(offsets: np.ndarray) -> np.ndarray:
    """The row that each item belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def as_indices(rows: Indices) -> np.ndarray:
    """Row numbers, from row numbers or from a mask."""
    array = np.asarray(rows)
    return np.flatnonzero(array) if array.dtype == np.bool_ else array.astype(np.int64, copy=False)


def evenly_spaced(rows: int, most: int) -> np.ndarray:
    """The numbers of at most `most` rows, at equal steps from the first."""
    return np.arange(0, rows, 1 + rows // most)


def select_rows(offsets: np.ndarray, rows: Indices) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of the chosen rows on their own, and where their items were."""
    chosen = as_indices(rows)
    starts = offsets[chosen]
    lengths = offsets[chosen + 1] - starts
    selected = offsets_of(lengths)
    return selected, np.arange(selected[-1]) + np.repeat(starts - selected[:-1], lengths)


def join_offsets(parts: Sequence[np.ndarray]) -> np.ndarray:
    return offsets_of(np.concatenate([np.zeros(0, np.int64), *map(np.diff, parts)]))
