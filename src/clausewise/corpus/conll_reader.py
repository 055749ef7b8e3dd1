"""Trees and roles from a CoNLL grid, in any layout."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.grid import Grid, read_grids, whole_numbers
from clausewise.corpus.layout import Layout
from clausewise.corpus.misc_roles import MISC_ATTRIBUTES, read_misc_roles
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block, StrPath

# Which of CoNLL-2009's two analyses to read. Where that one is blank, the other is read.
Syntax = Literal["predicted", "gold"]

_CONLLU_COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7}
_CONLL2009_GOLD_COLUMNS = {"lemma": 2, "upos": 4, "xpos": 4, "feats": 6, "deprel": 10}
_SENSE_COLUMN = {Layout.UP_ENGLISH: 10, Layout.UP_FLAGGED: 9, Layout.CONLL2009: 13}
_NO_LABEL = {"_", "-"}


def read_conll(
    path: StrPath, blocks: Iterable[Block], syntax: Syntax = "predicted", roles: bool = True
) -> Iterator[RoleCorpus]:
    """The file in batches of whole sentences."""
    layout = Layout.CONLLU
    for grid in read_grids(path, blocks):
        if layout == Layout.CONLLU:
            layout = _detect_layout(grid)
        is_2009 = layout == Layout.CONLL2009
        trees = _conll2009_trees(grid, syntax) if is_2009 else _conllu_trees(grid, layout)
        _check_acyclic(grid, trees)
        if not roles or layout == Layout.CONLLU:
            yield RoleCorpus.unlabelled(trees, layout)
        elif layout in MISC_ATTRIBUTES:
            yield read_misc_roles(grid, trees, layout)
        else:
            yield _column_roles(grid, trees, layout)


def _detect_layout(grid: Grid) -> Layout:
    """By the majority of rows, so that one faulty row gets its own error."""
    if not len(grid.widths):
        return Layout.CONLLU
    if np.median(grid.widths) >= 12 and np.mean(whole_numbers(grid.column(6)) < 0) > 0.5:
        return Layout.CONLL2009
    if "Y" in grid.column(8).vocabulary:
        return Layout.UP_FLAGGED
    if np.median(grid.widths) > 10:
        return Layout.UP_ENGLISH
    wide = np.bincount(row_of(grid.offsets), grid.widths > 11, len(grid.offsets) - 1)
    if ((wide > 1) & (wide == np.diff(grid.offsets))).any():
        return Layout.UP_ENGLISH
    misc = "|" + "|".join(grid.column(9).vocabulary)
    found = (layout for layout, name in MISC_ATTRIBUTES.items() if f"|{name}=" in misc)
    return next(found, Layout.CONLLU)


def _conllu_trees(grid: Grid, layout: Layout) -> Treebank:
    faulty = grid.widths < 10 if layout in _SENSE_COLUMN else grid.widths != 10
    grid.refuse(faulty, lambda row: f"{grid.widths[row]} tab-separated columns, expected 10")
    blank = Column.constant("_", len(grid.widths))
    return Treebank(
        offsets=grid.offsets,
        form=grid.column(1),
        head=_heads(grid, grid.column(6)),
        deps=blank if layout == Layout.UP_FLAGGED else grid.column(8),
        misc=blank if layout == Layout.UP_FLAGGED else grid.column(9),
        other_lines=grid.other_lines,
        line_numbers=grid.line_numbers.astype(np.int32),
        **{name: grid.column(index) for name, index in _CONLLU_COLUMNS.items()},
    )


def _conll2009_trees(grid: Grid, syntax: Syntax) -> Treebank:
    grid.refuse(grid.widths < 12, lambda row: f"{grid.widths[row]} columns, expected at least 12")
    columns = [grid.column(index) for index in range(12)]

    def choose(gold: int) -> Column:
        pair = columns[gold : gold + 2]
        wanted, other = pair if syntax == "gold" else reversed(pair)
        return other if wanted.vocabulary == ["_"] else wanted

    blank = Column.constant("_", len(grid.widths))
    cells = zip(*(column.strings() for column in columns[1:]), strict=True)
    return Treebank(
        offsets=grid.offsets,
        form=columns[1],
        head=_heads(grid, choose(8)),
        deps=blank,
        misc=blank,
        other_lines=grid.other_lines,
        line_numbers=grid.line_numbers.astype(np.int32),
        conll2009_cells=Column.from_strings(map("\t".join, cells)),
        **{name: choose(index) for name, index in _CONLL2009_GOLD_COLUMNS.items()},
    )


def _heads(grid: Grid, cells: Column) -> np.ndarray:
    heads = whole_numbers(cells)
    grid.refuse(heads < 0, lambda row: f"the head is {cells[row]!r}, not a word number")
    lengths = np.diff(grid.offsets)[row_of(grid.offsets)]
    grid.refuse(
        heads > lengths,
        lambda row: f"head {heads[row]} is out of range: the sentence has {lengths[row]} words",
    )
    return heads - 1


def _check_acyclic(grid: Grid, trees: Treebank) -> None:
    """Double each word's step upwards: outside a cycle, every word passes its root."""
    ancestor = np.append(trees.parent, -1)
    for _ in range(int(trees.lengths.max(initial=0)).bit_length()):
        ancestor = ancestor[ancestor]
    in_cycle = np.zeros(len(trees.head), np.bool_)
    in_cycle[ancestor[ancestor >= 0]] = True
    grid.refuse(in_cycle, lambda _: "the heads form a cycle through this word")


def _column_roles(grid: Grid, trees: Treebank, layout: Layout) -> RoleCorpus:
    sense_column = _SENSE_COLUMN[layout]
    senses = grid.column(sense_column)
    is_predicate = ~senses.matches(_NO_LABEL)
    if layout == Layout.UP_FLAGGED or (layout == Layout.CONLL2009 and not is_predicate.any()):
        # Input for a labeller may flag its predicates and leave their senses open.
        is_predicate |= grid.column(sense_column - 1).matches({"Y"})
    predicates = np.flatnonzero(is_predicate)
    corpus = replace(
        RoleCorpus.unlabelled(trees, layout),
        predicates=predicates,
        senses=senses.take(predicates).compacted(),
        argument_offsets=np.zeros(len(predicates) + 1, np.int64),
    )
    found = np.maximum(grid.widths - sense_column - 1, 0)
    if not found.any():
        return corpus
    first_predicates = np.searchsorted(predicates, trees.offsets)
    expected = np.diff(first_predicates)[trees.sentence_of]
    grid.refuse(
        found != expected,
        lambda row: f"{found[row]} role columns, but the sentence has {expected[row]} predicates",
    )
    sentences = trees.sentence_of[predicates]
    cell_offsets, words = select_rows(trees.offsets, sentences)
    owners = row_of(cell_offsets)
    ranks = np.arange(len(predicates)) - first_predicates[sentences]
    cells = grid.cells_at(words, sense_column + 1 + ranks[owners])
    no_role = _NO_LABEL | {"V"} if layout == Layout.UP_ENGLISH else _NO_LABEL
    filled = np.flatnonzero(~cells.matches(no_role))
    return replace(
        corpus,
        argument_offsets=offsets_of(np.bincount(owners[filled], minlength=len(predicates))),
        arguments=words[filled],
        roles=cells.take(filled).compacted(),
    )
