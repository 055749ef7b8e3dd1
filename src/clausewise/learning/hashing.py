"""Features as 64-bit hashes, and the table that gives each one a row of weights.

A set of examples is a `uint64[examples, templates]` array, so it is selected, stacked and
extended like any other. Stored models depend on these functions: they must never change.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import string_hashes
from clausewise.runtime.kernels import inline_kernel, kernel
from clausewise.runtime.simd import prefetch

ABSENT = np.uint64(0)
"""Fills the slot of a feature that an example does not have."""

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)
_LOOKAHEAD = 24


@inline_kernel
def mix(state: np.uint64, value: np.uint64) -> np.uint64:
    """Extend a hash by one value; order matters."""
    product = (state ^ value) * _MULTIPLIER
    return (product ^ (product >> _SHIFT)) * _MULTIPLIER


def conjoin(atoms: Mapping[str, np.ndarray], templates: Sequence[str]) -> np.ndarray:
    """Hash each template, a space-separated list of atom names, for each example.

    `atoms[name]` holds one integer or hash for each example.
    """
    names = list(dict.fromkeys(name for template in templates for name in template.split()))
    values = np.stack([atoms[name] for name in names], dtype=np.uint64, casting="unsafe")
    members = [[names.index(name) for name in template.split()] for template in templates]
    offsets = np.cumsum([0, *map(len, members)])
    features = np.empty((values.shape[1], len(templates)), np.uint64)
    _conjoin(values, string_hashes(templates), offsets, np.concatenate(members), features)
    return features


@kernel
def _conjoin(
    values: np.ndarray,
    seeds: np.ndarray,
    offsets: np.ndarray,
    members: np.ndarray,
    features: np.ndarray,
) -> None:
    """features[example, template] = mix(... mix(seed, first member's value) ..., last's value)."""
    for example in range(features.shape[0]):
        for template in range(len(seeds)):
            state = seeds[template]
            for member in range(offsets[template], offsets[template + 1]):
                state = mix(state, values[members[member], example])
            features[example, template] = state


class FeatureIndex(NamedTuple):
    """An open-addressing table from a feature's hash to its number."""

    slots: np.ndarray  # uint64[2 * capacity]: a hash, then its number
    shift: np.uint64  # keeps the bits of a hash that choose its slot

    @classmethod
    def build(cls, features: np.ndarray) -> tuple["FeatureIndex", np.ndarray, np.ndarray]:
        """Number features by first occurrence: the index, its keys, and `features` numbered."""
        flat = _flat(features)
        numbers = np.empty(len(flat), np.int32)
        keys = np.empty(0, np.uint64)
        bits, done = max(4, (len(flat) // 8).bit_length()), 0
        while True:
            index = cls(np.zeros(2 << bits, np.uint64), np.uint64(64 - bits))
            room = np.empty(1 << (bits - 1), np.uint64)
            _insert(index, keys, np.empty(len(keys), np.int32), room, 0)
            inserted, count = _insert(index, flat[done:], numbers[done:], room, len(keys))
            keys, done, bits = room[:count], done + inserted, bits + 2
            if done == len(flat):
                return index, keys, numbers.reshape(features.shape)

    def numbers(self, features: np.ndarray) -> np.ndarray:
        """The number of each feature, or -1 where it is unknown."""
        numbers = np.empty(features.shape, np.int32)
        _find_all(self, _flat(features), numbers.reshape(-1))
        return numbers


def _flat(features: np.ndarray) -> np.ndarray:
    return np.require(features, np.uint64, ["C", "W"]).reshape(-1)


@inline_kernel
def _home(index: FeatureIndex, key: np.uint64) -> int:
    """The slot at which the search for a key starts, by Fibonacci hashing."""
    return 2 * np.intp((key * _MULTIPLIER) >> index.shift)  # type: ignore[return-value]


@inline_kernel
def _slot(index: FeatureIndex, key: np.uint64) -> int:
    """The slot that holds a key, or the empty one where it belongs, by linear probing."""
    slot = _home(index, key)
    while index.slots[slot] != key and index.slots[slot] != ABSENT:
        slot = (slot + 2) & (len(index.slots) - 1)
    return slot


@inline_kernel
def find(index: FeatureIndex, key: np.uint64) -> int:
    """The number of one feature, or -1."""
    slot = _slot(index, key)
    return -1 if index.slots[slot] == ABSENT else np.intp(index.slots[slot + 1])  # type: ignore[return-value]


@kernel
def _find_all(index: FeatureIndex, features: np.ndarray, numbers: np.ndarray) -> None:
    """numbers[i] = find(features[i]), with the slots fetched ahead."""
    last = len(features) - 1
    for at in range(len(features)):
        prefetch(index.slots, _home(index, features[min(at + _LOOKAHEAD, last)]))
        numbers[at] = find(index, features[at])


@kernel
def _insert(
    index: FeatureIndex, features: np.ndarray, numbers: np.ndarray, keys: np.ndarray, count: int
) -> tuple[int, int]:
    """Number features until `keys` is full; return how many were read, and the count of keys."""
    last = len(features) - 1
    for at in range(len(features)):
        prefetch(index.slots, _home(index, features[min(at + _LOOKAHEAD, last)]))
        key = features[at]
        if key == ABSENT:
            numbers[at] = -1
            continue
        slot = _slot(index, key)
        if index.slots[slot] == ABSENT:
            if count == len(keys):
                return at, count
            index.slots[slot] = keys[count] = key
            index.slots[slot + 1] = count
            count += 1
        numbers[at] = index.slots[slot + 1]
    return len(features), count
