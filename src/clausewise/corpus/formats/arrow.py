"""Parquet files of one row. Importing Arrow is slow, so this module is imported on first use."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from clausewise.corpus.ragged import offsets_of
from clausewise.errors import InputError
from clausewise.files import StrPath, atomic_path


def write_row(path: StrPath, cells: Mapping[str, np.ndarray | list[str]]) -> None:
    lists = [
        pa.LargeListArray.from_arrays(_to_arrow(np.array([0, len(values)])), _to_arrow(values))
        for values in cells.values()
    ]
    with atomic_path(path) as partial:
        table = pa.Table.from_arrays(lists, list(cells))
        pq.write_table(table, partial, compression="zstd", use_dictionary=False)


def read_cell(path: StrPath, name: str) -> pa.Array:
    try:
        with pq.ParquetFile(path) as file:
            return file.read([name], use_threads=False).column(name).chunk(0).values
    except FileNotFoundError:
        raise InputError(path, None, "no such file or directory") from None
    except (pa.ArrowException, OSError, KeyError, AttributeError) as error:
        cause = f"damaged, or not this kind of Clausewise Parquet file ({error})"
        raise InputError(path, None, cause) from None


def _to_arrow(values: np.ndarray | list[str]) -> pa.Array:
    """By way of buffers, because `pa.array` would import pandas."""
    if isinstance(values, np.ndarray):
        buffer = pa.py_buffer(np.ascontiguousarray(values))
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])
    encoded = [string.encode() for string in values]
    offsets = offsets_of([len(string) for string in encoded])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(values), buffers)
