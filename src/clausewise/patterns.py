"""Patterns that say what a stored value or array may be.

| Pattern | Matches |
|---|---|
| `str`, `bool`, `int`, `dict` | a value of that type |
| `Between(0, 1)` | a number in that closed range, which NaN never is |
| `range(1, 9)`, `{"a", None}` | one of those values |
| `[p]` and `(p, q)` | a list of any length, and a list with one item for each pattern |
| `{str: p}` and `{"key": p}` | a mapping with any keys, and a mapping with at least those keys |
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class Between(NamedTuple):
    low: float
    high: float


# Far beyond any trained weight, and small enough that sums and products of a few stay finite.
NUMBER = Between(-1e9, 1e9)
NOT_NEGATIVE = Between(0, np.inf)

Length = int | range | None
"""Of an array's axis: exactly so long, any length in the range, or any length at all."""


def at_least(least: int) -> range:
    return range(least, 2**63)


def below(count: int) -> Between:
    """The numbers of `count` things."""
    return Between(0, count - 1)


def matches(value: Any, pattern: Any) -> bool:
    match pattern:
        case Between(low, high):
            return type(value) in (int, float) and low <= value <= high
        case range():
            return type(value) is int and value in pattern
        case set():
            return value in list(pattern)
        case list([each]):
            return isinstance(value, list | tuple) and all(matches(item, each) for item in value)
        case tuple():
            fits = isinstance(value, list | tuple) and len(value) == len(pattern)
            return fits and all(map(matches, value, pattern))
        case dict() if isinstance(value, dict):
            each_key = dict.fromkeys(value, pattern[str]) if str in pattern else pattern
            return all(key in value and matches(value[key], one) for key, one in each_key.items())
    return type(value) is pattern


def has_shape(array: np.ndarray, shape: Sequence[Length]) -> bool:
    return array.ndim == len(shape) and all(
        length in wanted if isinstance(wanted, range) else wanted in (None, length)
        for length, wanted in zip(array.shape, shape, strict=True)
    )


def is_within(array: np.ndarray, bounds: Between) -> bool:
    if array.dtype == np.float16 and bounds == NUMBER:
        # Any finite half will do. NumPy compares halves twenty times more slowly than their bits.
        positive, negative = (array.view(kind).max(initial=0) for kind in (np.int16, np.uint16))
        return bool(positive < 0x7C00 and negative < 0xFC00)
    return not array.size or bounds.low <= array.min().item() <= array.max().item() <= bounds.high


def are_offsets(offsets: np.ndarray, total: int) -> bool:
    """Whether they cut `total` items into consecutive rows."""
    return bool(offsets[0] == 0 and offsets[-1] == total and (offsets[:-1] <= offsets[1:]).all())


def is_power_of_two(number: int) -> bool:
    return number > 0 and number.bit_count() == 1
