"""Columns to and from Arrow arrays, by way of their buffers: `pa.array` would import pandas."""

import numpy as np
import pyarrow as pa

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of


def numbers_to_arrow(values: np.ndarray) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def numbers_from_arrow(array: pa.Array) -> np.ndarray:
    if pa.types.is_boolean(array.type):
        return numbers_from_arrow(array.cast(pa.uint8())).view(np.bool_)
    return np.from_dlpack(array).copy()


def strings_to_arrow(strings: list[str]) -> pa.Array:
    encoded = [string.encode() for string in strings]
    offsets = offsets_of([len(string) for string in encoded])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(strings), buffers)


def column_from_arrow(strings: pa.Array) -> Column:
    encoded = strings.dictionary_encode()
    return Column(numbers_from_arrow(encoded.indices), encoded.dictionary.to_pylist())


def take(array: pa.Array, indices: np.ndarray) -> pa.Array:
    return array.take(numbers_to_arrow(indices))
