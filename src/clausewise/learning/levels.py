"""Tables of numbers as small multiples of a step, which take a few bits each to store."""

import zlib

import numpy as np
from isal import isal_zlib

from clausewise.patterns import Between
from clausewise.store import Bundle

_HIGHEST_LEVEL = 127
_MOST_COLUMNS = 1 << 16
_CHUNK = 8192


def fitting_step(table: np.ndarray, step: float) -> float:
    """`step`, or a coarser one if the largest number would not fit a byte."""
    return max(step, float(max(table.max(), -table.min())) / _HIGHEST_LEVEL)


def levels_of(table: np.ndarray, step: float) -> np.ndarray:
    levels = np.empty(table.shape, np.int8)
    for start in range(0, len(levels), _CHUNK):
        levels[start : start + _CHUNK] = np.rint(table[start : start + _CHUNK] / np.float32(step))
    return levels


def rounded(table: np.ndarray, step: float) -> np.ndarray:
    """The nearest table of the same type that `packed` keeps exactly."""
    limit = _HIGHEST_LEVEL * step
    return values_of(levels_of(table.clip(-limit, limit), step), step, table.dtype)


def values_of(levels: np.ndarray, step: float, dtype: np.dtype | type) -> np.ndarray:
    # Looking up is faster than arithmetic in 16 bits.
    values = np.arange(256, dtype=np.uint8).view(np.int8) * np.float32(step)
    return values.astype(dtype)[levels.view(np.uint8)]


def packed(table: np.ndarray, step: float) -> Bundle:
    # Levels have runs of zeros but no other repeats, and to look for none is much faster.
    levels, packer = levels_of(table, step), zlib.compressobj(strategy=zlib.Z_RLE)
    data = np.frombuffer(packer.compress(levels.data) + packer.flush(), np.uint8)
    return Bundle({"step": step, "shape": list(levels.shape)}, {"levels": data})


def unpacked(bundle: Bundle) -> tuple[np.ndarray, float]:
    """The levels, int8[rows, columns], and their step."""
    rows, columns = bundle.value("shape", (range(1, 1 << 31), range(1, _MOST_COLUMNS)))
    data = bundle.array("levels", np.uint8, [None])
    try:
        levels = isal_zlib.decompressobj().decompress(data.data, rows * columns + 1)
    except isal_zlib.error as error:  # type: ignore[misc]
        raise bundle.fault("levels", f"cannot be read ({error})") from None
    bundle.require(len(levels) == rows * columns, "levels")
    step = bundle.value("step", Between(1e-6, 500))  # so that every value fits 16 bits
    return np.frombuffer(levels, np.int8).reshape(rows, columns), step
