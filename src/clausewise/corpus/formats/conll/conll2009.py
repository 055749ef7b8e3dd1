"""CoNLL-2009: a gold and a predicted analysis of each word, then role columns."""

from collections.abc import Iterator

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu, plus
from clausewise.corpus.formats.conll.column_roles import RoleColumns
from clausewise.corpus.formats.conll.grid import EMPTY_LINE, Grid, Reading, whole_numbers
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank

ROLES = RoleColumns(Layout.CONLL2009, sense_column=13)
# From the third column on, each has its gold column and then its predicted one.
_PAIRED = ("lemma", "upos", "feats", "head", "deprel")


def recognises(grid: Grid) -> bool:
    """Whether the heads are in columns 9 and 10. Where there are none yet, the flags tell."""

    def has_heads(index: int) -> bool:
        return bool(np.mean(whole_numbers(grid.column(index)) >= 0) >= 0.5)

    if grid.plus_names or grid.usual_width < 12 or has_heads(6):
        return False
    is_blank = all(grid.column(index).vocabulary == ["_"] for index in (8, 9, 10, 11))
    return has_heads(8) or has_heads(9) or is_blank or grid.column(6).vocabulary != ["_"]


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    grid.refuse(
        grid.lacks_cells(12), lambda row: f"{grid.widths[row]} columns, expected at least 12"
    )
    cells, blank = [grid.column(i) for i in range(1, 12)], Column.constant("_", len(grid.widths))
    columns = {"form": cells[0], "deps": blank, "misc": blank}
    columns["conll2009_cells"] = conllu.joined(cells)
    for name, gold, predicted in zip(_PAIRED, cells[1::2], cells[2::2], strict=True):
        wanted, other = (gold, predicted) if reading.syntax == "gold" else (predicted, gold)
        columns[name] = other if wanted.vocabulary == ["_"] else wanted
    return conllu.trees_of(grid, reading, columns | {"xpos": columns["upos"]})


def write(corpus: RoleCorpus, is_first: bool) -> Iterator[str]:
    if corpus.trees.plus_names:
        return plus.write(corpus, is_first)
    both = ("form", *(name for name in _PAIRED for _ in range(2)))
    fields = both if corpus.trees.conll2009_cells is None else ("conll2009_cells",)
    return (conllu.sentence_text(rows or [EMPTY_LINE]) for rows in ROLES.rows(corpus, fields))
