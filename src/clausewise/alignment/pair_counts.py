"""How often each source class was linked to each target class: an open-addressing hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.runtime.kernels import inline_kernel, kernel

_FREE = -1


class PairCounts(NamedTuple):
    """The hash table: each slot's key, or _FREE, and its count."""

    keys: NDArray[np.int64]
    counts: NDArray[np.float32]


def pair_keys(source: NDArray[np.int32], target: NDArray[np.int32]) -> NDArray[np.int64]:
    return source.astype(np.int64) << 32 | target


class PairCounter:
    """Sums amounts by key in the order given, and keeps its table at most a third full."""

    def __init__(self) -> None:
        self._keys = np.full(1024, _FREE, np.int64)
        self._sums = np.zeros(1024)
        self._used = 0

    def add(self, keys: NDArray[np.int64], amounts: NDArray[np.float32]) -> None:
        needed = 3 * (self._used + len(keys))
        if needed > len(self._keys):
            old = self._keys != _FREE
            old_keys, old_sums = self._keys[old], self._sums[old]
            self._keys = np.full(1 << needed.bit_length(), _FREE, np.int64)
            self._sums = np.zeros(len(self._keys))
            _add(self._keys, self._sums, old_keys, old_sums)
        self._used += _add(self._keys, self._sums, keys, amounts.astype(np.float64))

    def table(self) -> PairCounts:
        return PairCounts(self._keys, self._sums.astype(np.float32))


def entries(table: PairCounts) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The keys in order and their counts: the table without its layout."""
    used = np.flatnonzero(table.keys != _FREE)
    used = used[np.argsort(table.keys[used])]
    return table.keys[used], table.counts[used]


@inline_kernel
def _find(keys: NDArray[np.int64], key: np.int64) -> np.uint64:
    """The slot that holds the key, or the free one where it would go."""
    mask = np.uint64(len(keys) - 1)
    slot = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33)) & mask
    while keys[slot] != key and keys[slot] != _FREE:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inline_kernel
def count_of(table: PairCounts, source: int, target: int) -> np.float32:
    """The count of two classes; a free slot holds 0."""
    return np.float32(table.counts[_find(table.keys, np.int64(source) << 32 | target)])


@kernel
def _add(
    slots: NDArray[np.int64],
    sums: NDArray[np.float64],
    keys: NDArray[np.int64],
    amounts: NDArray[np.float64],
) -> int:
    """Add each amount to its key's sum, and return how many keys were new."""
    new = 0
    for number in range(len(keys)):
        slot = _find(slots, keys[number])
        new += slots[slot] == _FREE
        slots[slot] = keys[number]
        sums[slot] += amounts[number]
    return new
