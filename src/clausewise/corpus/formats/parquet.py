"""Corpora between workflow steps: Parquet with one row, each cell holding a whole array.

Importing Arrow is slow, so each function that needs it imports it.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import STRING_COLUMNS, Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath, atomic_path

_SPANS = ("spans", "predicate_spans")


def is_parquet(path: StrPath) -> bool:
    return str(path).endswith(".parquet")


def write_arrays(path: StrPath, values: Mapping[str, np.ndarray | Column]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # By way of buffers, because `pa.array` would import pandas.
    def numbers(array: np.ndarray) -> pa.Array:
        buffer = pa.py_buffer(np.ascontiguousarray(array))
        return pa.Array.from_buffers(pa.from_numpy_dtype(array.dtype), len(array), [None, buffer])

    def strings(texts: list[str]) -> pa.Array:
        encoded = [text.encode() for text in texts]
        buffers = map(pa.py_buffer, (offsets_of(list(map(len, encoded))), b"".join(encoded)))
        return pa.Array.from_buffers(pa.large_string(), len(texts), [None, *buffers])

    cells = {}
    for name, value in values.items():
        if isinstance(value, Column):
            used = value.compacted()
            cells[name], cells[f"{name}_vocabulary"] = numbers(used.ids), strings(used.vocabulary)
        else:
            cells[name] = numbers(value)
    row = [pa.LargeListArray.from_arrays(numbers(np.array([0, len(c)])), c) for c in cells.values()]
    with atomic_path(path) as unfinished:
        table = pa.Table.from_arrays(row, list(cells))
        pq.write_table(table, unfinished, compression="zstd", use_dictionary=False)


def read_numbers(path: StrPath, name: str) -> np.ndarray:
    import pyarrow as pa

    numbers = np.from_dlpack(_read_cell(path, name)).copy()
    pa.default_memory_pool().release_unused()  # or Arrow would hold on to several times as much
    return numbers


def read_column(path: StrPath, name: str) -> Column:
    return Column(read_numbers(path, name), _read_cell(path, f"{name}_vocabulary").to_pylist())


def _read_cell(path: StrPath, name: str) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            return file.read([name], use_threads=False).column(name).chunk(0).values
    except FileNotFoundError:
        raise InputError(path, None, "no such file or directory") from None
    except (pa.ArrowException, OSError, KeyError, AttributeError) as error:
        cause = f"damaged, or not this kind of Clausewise Parquet file ({error})"
        raise InputError(path, None, cause) from None


def write_corpus(path: StrPath, corpus: RoleCorpus) -> None:
    trees = corpus.trees
    write_arrays(
        path,
        {
            "offsets": trees.offsets,
            "head": trees.head,
            **{name: getattr(trees, name) for name in STRING_COLUMNS},
            "other_line_offsets": trees.other_lines.offsets,
            "other_lines": trees.other_lines.words,
            "predicates": corpus.predicates,
            "senses": corpus.senses,
            "argument_offsets": corpus.argument_offsets,
            "arguments": corpus.arguments,
            "roles": corpus.roles,
            "layout": Column.constant(corpus.layout, 1),
            "headless": np.flatnonzero(corpus.headless),
            "plus_names": Column.from_strings(trees.plus_names),
            **{f"plus_{at}": cells for at, cells in enumerate(trees.plus_cells)},
            **{n: spans.ravel() for n in _SPANS if (spans := getattr(corpus, n)) is not None},
        },
    )


def read_corpus(path: StrPath) -> RoleCorpus:
    import pyarrow.parquet as pq

    numbers, column = partial(read_numbers, path), partial(read_column, path)
    offsets = numbers("offsets")
    held = pq.read_schema(path).names  # earlier releases wrote fewer
    plus_names = tuple(column("plus_names").strings()) if "plus_names" in held else ()
    trees = Treebank(
        offsets=offsets,
        head=numbers("head"),
        other_lines=Tokens(numbers("other_line_offsets"), column("other_lines")),
        plus_names=plus_names,
        plus_cells=tuple(column(f"plus_{at}") for at in range(len(plus_names))),
        conll2009_cells=(),
        line_numbers=None,
        **{name: column(name) for name in STRING_COLUMNS},
    )
    arguments = numbers("arguments")
    headless = numbers("headless") if "headless" in held else np.zeros(0)
    spans: dict[str, Any] = {name: numbers(name).reshape(-1, 2) for name in _SPANS if name in held}
    return RoleCorpus(
        trees,
        numbers("predicates"),
        column("senses"),
        numbers("argument_offsets"),
        arguments,
        column("roles"),
        Layout(column("layout")[0]),
        bare_spans=np.isin(np.arange(len(arguments)), headless) if len(headless) else None,
        **spans,
    )
