"""Corpora between workflow steps: Parquet with one row, each cell holding a whole array."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from clausewise.corpus.arrow import numbers_from_arrow, numbers_to_arrow, strings_to_arrow
from clausewise.corpus.column import Column
from clausewise.corpus.layout import Layout
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import STRING_COLUMNS, Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath, atomic_path


def is_parquet(path: StrPath) -> bool:
    return str(path).endswith(".parquet")


def write_arrays(path: StrPath, values: Mapping[str, np.ndarray | Column]) -> None:
    arrays = {}
    for name, value in values.items():
        if isinstance(value, Column):
            column = value.compacted()
            arrays[name] = numbers_to_arrow(column.ids)
            arrays[f"{name}_vocabulary"] = strings_to_arrow(column.vocabulary)
        else:
            arrays[name] = numbers_to_arrow(value)
    cells = [
        pa.LargeListArray.from_arrays(numbers_to_arrow(np.array([0, len(array)])), array)
        for array in arrays.values()
    ]
    with atomic_path(path) as partial:
        table = pa.Table.from_arrays(cells, list(arrays))
        pq.write_table(table, partial, compression="zstd", use_dictionary=False)


class StoredArrays:
    """Reads only the arrays that are asked for."""

    def __init__(self, path: StrPath) -> None:
        self.path = path

    def numbers(self, name: str) -> np.ndarray:
        return numbers_from_arrow(self._read(name))

    def column(self, name: str) -> Column:
        return Column(self.numbers(name), self._read(f"{name}_vocabulary").to_pylist())

    def _read(self, name: str) -> pa.Array:
        try:
            with pq.ParquetFile(self.path) as file:
                return file.read([name], use_threads=False).column(name).chunk(0).values
        except FileNotFoundError:
            raise InputError(self.path, None, "no such file or directory") from None
        except (pa.ArrowException, OSError, KeyError, AttributeError) as error:
            cause = f"damaged, or not this kind of Clausewise Parquet file ({error})"
            raise InputError(self.path, None, cause) from None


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
        },
    )


def read_corpus(path: StrPath) -> RoleCorpus:
    stored = StoredArrays(path)
    trees = Treebank(
        offsets=stored.numbers("offsets"),
        head=stored.numbers("head"),
        other_lines=Tokens(stored.numbers("other_line_offsets"), stored.column("other_lines")),
        **{name: stored.column(name) for name in STRING_COLUMNS},
    )
    return RoleCorpus(
        trees,
        stored.numbers("predicates"),
        stored.column("senses"),
        stored.numbers("argument_offsets"),
        stored.numbers("arguments"),
        stored.column("roles"),
        Layout(stored.column("layout")[0]),
    )
