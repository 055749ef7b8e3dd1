"""Corpora between workflow steps: Parquet with one row, each cell holding a whole array."""

from collections.abc import Mapping

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.layout import Layout
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import STRING_COLUMNS, Treebank
from clausewise.files import StrPath


def is_parquet(path: StrPath) -> bool:
    return str(path).endswith(".parquet")


def write_arrays(path: StrPath, values: Mapping[str, np.ndarray | Column]) -> None:
    from clausewise.corpus.formats.arrow import write_row

    arrays: dict[str, np.ndarray | list[str]] = {}
    for name, value in values.items():
        if isinstance(value, Column):
            column = value.compacted()
            arrays[name], arrays[f"{name}_vocabulary"] = column.ids, column.vocabulary
        else:
            arrays[name] = value
    write_row(path, arrays)


class StoredArrays:
    """Reads only the arrays that are asked for."""

    def __init__(self, path: StrPath) -> None:
        self.path = path

    def numbers(self, name: str) -> np.ndarray:
        from clausewise.corpus.formats.arrow import read_cell

        return np.from_dlpack(read_cell(self.path, name)).copy()

    def column(self, name: str) -> Column:
        from clausewise.corpus.formats.arrow import read_cell

        return Column(self.numbers(name), read_cell(self.path, f"{name}_vocabulary").to_pylist())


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
        plus_names=(),
        line_numbers=None,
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
