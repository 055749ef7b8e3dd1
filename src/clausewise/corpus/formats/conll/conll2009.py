"""CoNLL-2009: a gold and a predicted analysis of each word, then role columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.column_roles import RoleColumns
from clausewise.corpus.formats.conll.grid import Grid, Reading, whole_numbers
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank

ROLES = RoleColumns(Layout.CONLL2009, sense_column=13)
# From the third column on, each has its gold column and then its predicted one.
_PAIRED = ("lemma", "upos", "feats", "head", "deprel")


def recognises(grid: Grid) -> bool:
    """Whether the heads are in columns 9 and 10. Where there are none yet, the flags tell."""

    def has_heads(index: int) -> bool:
        cells = grid.column(index)  # some sentences may have no tree yet
        return bool(2 * np.sum(whole_numbers(cells) >= 0) >= max(np.sum(~cells.matches({"_"})), 1))

    if grid.plus_names or grid.usual_width < 12 or has_heads(6):
        return False
    is_blank = all(grid.column(index).vocabulary == ["_"] for index in (8, 9, 10, 11))
    return has_heads(8) or has_heads(9) or is_blank or grid.column(6).vocabulary != ["_"]


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    grid.refuse(
        grid.lacks_cells(12), lambda row: f"{grid.widths[row]} columns, expected at least 12"
    )
    cells, blank = [grid.column(i) for i in range(1, 12)], Column.constant("_", len(grid.widths))
    columns = {"form": cells[0], "deps": blank, "misc": blank, "conll2009_cells": tuple(cells)}
    for name, gold, predicted in zip(_PAIRED, cells[1::2], cells[2::2], strict=True):
        wanted, other = (gold, predicted) if reading.syntax == "gold" else (predicted, gold)
        columns[name] = other if wanted.vocabulary == ["_"] else wanted
    return conllu.trees_of(grid, reading, columns | {"xpos": columns["upos"]})


def with_gold_columns(trees: Treebank) -> Treebank:
    """The trees with no blank where the other column has a value. INCEpTION reads only gold."""
    if not trees.conll2009_cells:
        return replace(trees, upos=_filled(trees.upos, trees.xpos))
    cells = list(trees.conll2009_cells)
    cells[1::2] = map(_filled, cells[1::2], cells[2::2])
    return replace(trees, conll2009_cells=tuple(cells))


def _filled(cells: Column, others: Column) -> Column:
    blank = np.flatnonzero(cells.matches({"_"}))
    return cells.changed(blank, others.take(blank)) if len(blank) else cells


def unused(trees: Treebank) -> int:
    """How many words have a gold and a predicted analysis that differ."""
    cells, differs = trees.conll2009_cells, np.zeros(len(trees.head), np.bool_)
    for gold, predicted in zip(cells[1::2], cells[2::2], strict=True):
        has_both = ~gold.matches({"_"}) & ~predicted.matches({"_"})
        differs |= has_both & (gold.recode(predicted.vocabulary) != predicted.ids)
    return int(differs.sum())


def write(corpus: RoleCorpus, start: int) -> Iterator[str]:
    trees = corpus.trees
    both = ("form", *(name for name in _PAIRED for _ in range(2)))
    rows = conllu.word_rows(trees, () if trees.conll2009_cells else both, trees.conll2009_cells)
    return map(conllu.sentence_text, ROLES.rows(corpus, rows))
