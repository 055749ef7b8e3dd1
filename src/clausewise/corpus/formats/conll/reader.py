"""Trees and roles from a CoNLL grid, in any layout."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import plus
from clausewise.corpus.formats.conll.column_roles import read_column_roles
from clausewise.corpus.formats.conll.grid import Grid, read_grids, whole_numbers
from clausewise.corpus.formats.conll.misc_roles import MISC_ATTRIBUTES, read_misc_roles
from clausewise.corpus.formats.conll.spreadsheets import without_spreadsheet_marks
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.layout import SENSE_COLUMN, Layout
from clausewise.corpus.ragged import row_of
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.files import Block

# Which of CoNLL-2009's two analyses to read. Where that one is blank, the other is read.
Syntax = Literal["predicted", "gold"]

_CONLLU_COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "deprel": 7}
_CONLL2009_GOLD_COLUMNS = {"lemma": 2, "upos": 4, "xpos": 4, "feats": 6, "deprel": 10}


def read_conll(
    blocks: Iterable[Block],
    faults: Faults,
    syntax: Syntax = "predicted",
    roles: bool = True,
    unparsed: bool = False,
) -> Iterator[RoleCorpus]:
    """A file in batches of whole sentences. With `unparsed`, a sentence may have no heads."""
    tidy = (without_spreadsheet_marks(block, faults) for block in blocks)
    extra, ordered = plus.in_standard_order(tidy, faults)
    layout = Layout.PLUS if {plus.SENSE, plus.HEADS} <= set(extra) else Layout.CONLLU
    for grid in read_grids(ordered, faults, 10 + len(extra)):
        if layout == Layout.CONLLU:
            layout = _misc_layout(grid) if extra else _detect_layout(grid)
        is_2009 = layout == Layout.CONLL2009
        trees = _conll2009_trees(grid, syntax) if is_2009 else _conllu_trees(grid, layout, extra)
        trees = _checked(grid, trees, unparsed)
        if not roles or layout == Layout.CONLLU:
            yield RoleCorpus.unlabelled(trees, layout)
        elif layout in MISC_ATTRIBUTES:
            yield read_misc_roles(grid, trees, layout)
        elif layout == Layout.PLUS:
            yield _plus_roles(grid, trees)
        else:
            yield read_column_roles(grid, trees, layout)


def _detect_layout(grid: Grid) -> Layout:
    """By the majority of rows, so that one faulty row gets its own error."""
    if not len(grid.widths):
        return Layout.CONLLU
    if np.median(grid.widths) >= 12 and _is_conll2009(grid):
        return Layout.CONLL2009
    if "Y" in grid.column(8).vocabulary:
        return Layout.UP_FLAGGED
    if np.median(grid.widths) > 10:
        return Layout.UP_ENGLISH
    wide = np.bincount(row_of(grid.offsets), grid.widths > 11, len(grid.offsets) - 1)
    if ((wide > 1) & (wide == np.diff(grid.offsets))).any() or "V" in grid.column(11).vocabulary:
        return Layout.UP_ENGLISH
    return _misc_layout(grid)


def _is_conll2009(grid: Grid) -> bool:
    """Its heads are in columns 9 and 10. Where there are none yet, its flags tell."""
    if np.mean(whole_numbers(grid.column(6)) >= 0) >= 0.5:
        return False
    has_heads = any(np.mean(whole_numbers(grid.column(index)) >= 0) >= 0.5 for index in (8, 9))
    is_blank = all(grid.column(index).vocabulary == ["_"] for index in (8, 9, 10, 11))
    return has_heads or is_blank or not grid.column(6).matches({"_"}).all()


def _misc_layout(grid: Grid) -> Layout:
    misc = "|" + "|".join(grid.column(9).vocabulary)
    found = (layout for layout, name in MISC_ATTRIBUTES.items() if f"|{name}=" in misc)
    return next(found, Layout.CONLLU)


def _conllu_trees(grid: Grid, layout: Layout, extra: tuple[str, ...]) -> Treebank:
    too_wide = grid.widths > 10 + len(extra) if layout not in SENSE_COLUMN else False
    grid.refuse(
        grid.lacks_cells(10) | too_wide,
        lambda row: f"{grid.widths[row]} tab-separated columns, expected 10",
    )
    blank = Column.constant("_", len(grid.widths))
    plus_cells = zip(*(grid.column(10 + at).strings() for at in range(len(extra))), strict=True)
    return Treebank(
        offsets=grid.offsets,
        form=grid.column(1),
        head=_heads(grid, grid.column(6)),
        deps=blank if layout == Layout.UP_FLAGGED else grid.column(8),
        misc=blank if layout == Layout.UP_FLAGGED else grid.column(9),
        other_lines=grid.other_lines,
        plus_names=extra,
        plus_cells=Column.from_strings(map("\t".join, plus_cells)) if extra else None,
        line_numbers=grid.line_numbers.astype(np.int32),
        **{name: grid.column(index) for name, index in _CONLLU_COLUMNS.items()},
    )


def _conll2009_trees(grid: Grid, syntax: Syntax) -> Treebank:
    grid.refuse(
        grid.lacks_cells(12), lambda row: f"{grid.widths[row]} columns, expected at least 12"
    )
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
        plus_names=(),
        conll2009_cells=Column.from_strings(map("\t".join, cells)),
        **{name: choose(index) for name, index in _CONLL2009_GOLD_COLUMNS.items()},
    )


def _heads(grid: Grid, cells: Column) -> np.ndarray:
    heads, sentence = whole_numbers(cells), row_of(grid.offsets)
    lengths = np.diff(grid.offsets)[sentence]
    blank = cells.matches({"_"})
    unparsed = blank & (np.bincount(sentence, blank)[sentence] == lengths) if blank.any() else blank
    grid.refuse(
        (heads < 0) & ~unparsed, lambda row: f"the head is {cells[row]!r}, not a word number"
    )
    grid.refuse(
        heads > lengths,
        lambda row: f"head {heads[row]} is out of range: the sentence has {lengths[row]} words",
    )
    heads[(heads < 0) | (heads > lengths)] = 0
    heads[unparsed] = NO_HEAD + 1
    return heads - 1


def _checked(grid: Grid, trees: Treebank, unparsed: bool) -> Treebank:
    """The trees, once they are known to be trees. Where faults are listed, cycles are cut."""
    opens = np.zeros(len(trees.head) + 1, np.bool_)
    opens[trees.offsets] = True
    cause = "the words have no heads yet; `clausewise parse` gives them trees"
    grid.refuse((trees.head == NO_HEAD) & opens[:-1] & (not unparsed), lambda _: cause)
    # Double each word's step upwards: outside a cycle, every word passes its root.
    ancestor = np.append(trees.parent, -1)
    for _ in range(int(trees.lengths.max(initial=0)).bit_length()):
        ancestor = ancestor[ancestor]
    in_cycle = np.zeros(len(trees.head), np.bool_)
    in_cycle[ancestor[ancestor >= 0]] = True
    grid.refuse(in_cycle, lambda _: "the heads form a cycle through this word")
    return replace(trees, head=np.where(in_cycle, -1, trees.head)) if in_cycle.any() else trees


def _plus_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    senses, cells = (
        grid.column(10 + trees.plus_names.index(name)) for name in (plus.SENSE, plus.HEADS)
    )
    frames: list[list[Frame]] = [[] for _ in range(len(trees))]
    for word in np.flatnonzero(~senses.matches({"_"}) | ~cells.matches({"_"})).tolist():
        sentence = trees.sentence_of[word]
        start, stop = trees.offsets[sentence : sentence + 2].tolist()
        try:
            arguments = plus.read_arguments(cells[word], stop - start)
            frames[sentence].append(Frame(word - start, senses[word], arguments))
        except ValueError as error:
            grid.faults.refuse(int(grid.line_numbers[word]), str(error))
    return RoleCorpus.from_frames(trees, frames, Layout.PLUS)
