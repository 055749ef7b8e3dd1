"""Trees as the ten columns of CoNLL-U, on which the other layouts build."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.grid import EMPTY_LINE, STAND_IN, Grid, Reading, whole_numbers
from clausewise.corpus.ragged import row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import NO_HEAD, Treebank

COLUMNS_COMMENT = "# global.columns ="
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
FIELDS = tuple(name.lower() for name in COLUMNS[1:])  # of a `Treebank`


def read_trees(grid: Grid, reading: Reading, has_role_columns: bool = False) -> Treebank:
    """The trees in the first ten columns, with any further ones that CoNLL-U Plus names."""
    too_wide = False if has_role_columns else grid.widths > 10 + len(grid.plus_names)
    grid.refuse(
        grid.lacks_cells(10) | too_wide,
        lambda row: f"{grid.widths[row]} tab-separated columns, expected 10",
    )
    columns: dict[str, Any] = {name: grid.column(index) for index, name in enumerate(FIELDS, 1)}
    columns["plus_cells"] = tuple(grid.column(10 + at) for at in range(len(grid.plus_names)))
    return trees_of(grid, reading, columns)


def read_roles(_: Grid, trees: Treebank) -> RoleCorpus:
    return RoleCorpus.unlabelled(trees)


def trees_of(grid: Grid, reading: Reading, columns: dict[str, Any]) -> Treebank:
    """The treebank with these fields, once its heads are known to make trees."""
    head = _heads(grid, columns.pop("head"), reading.unparsed)
    return Treebank(
        grid.offsets,
        head=_without_cycles(grid, head),
        other_lines=grid.other_lines,
        plus_names=grid.plus_names,
        line_numbers=grid.line_numbers.astype(np.int32),
        **columns,
    )


def _heads(grid: Grid, cells: Column, may_be_unparsed: bool) -> np.ndarray:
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
    if unparsed.any() and not may_be_unparsed:
        cause = "the words have no heads yet; `clausewise parse` gives them trees"
        grid.refuse(unparsed & (np.diff(sentence, prepend=-1) > 0), lambda _: cause)
    heads[(heads < 0) | (heads > lengths)] = 0
    heads[unparsed] = NO_HEAD + 1
    return heads - 1


def _without_cycles(grid: Grid, head: np.ndarray) -> np.ndarray:
    """The heads, if they form no cycle. Where faults are listed, cycles are cut."""
    lengths = np.diff(grid.offsets)
    ancestor = np.append(np.where(head < 0, -1, head + np.repeat(grid.offsets[:-1], lengths)), -1)
    # Double each word's step upwards: outside a cycle, every word passes its root.
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        ancestor = ancestor[ancestor]
    in_cycle = np.zeros(len(head), np.bool_)
    in_cycle[ancestor[ancestor >= 0]] = True
    grid.refuse(in_cycle, lambda _: "the heads form a cycle through this word")
    return np.where(in_cycle, -1, head)


def write(corpus: RoleCorpus, start: int) -> Iterator[str]:
    """The trees alone, with any further columns of CoNLL-U Plus, after `start` sentences."""
    trees, names = corpus.trees, corpus.trees.plus_names
    if names and not start:
        yield " ".join([COLUMNS_COMMENT, *COLUMNS, *names]) + "\n"
    rows = word_rows(trees, FIELDS, trees.plus_cells)
    for words, other_lines in zip(rows, trees.other_lines, strict=True):
        yield sentence_text(sentence_lines(words, other_lines, 10 + len(names)))


def word_rows(
    trees: Treebank, fields: tuple[str, ...], further: Iterable[Column] = ()
) -> list[list[str]]:
    """For each sentence, a row for each word: its number, these fields and any further cells."""
    numbers = np.arange(len(trees.head)) - trees.offsets[trees.sentence_of] + 1
    heads = ["_" if head == NO_HEAD else str(head + 1) for head in trees.head.tolist()]
    columns = (heads if name == "head" else getattr(trees, name).strings() for name in fields)
    rows = list(_tabbed([map(str, numbers.tolist()), *columns, *map(Column.strings, further)]))
    return [rows[start:stop] for start, stop in pairwise(trees.offsets.tolist())]


def sentence_lines(rows: list[str], other_lines: list[str], empty_width: int) -> list[str]:
    """A sentence's rows, with its comments, multiword tokens and empty nodes in their places."""
    if not rows:  # Its text must be that of its stand-in.
        kept = ["# text = _" if line == "# text =" else line for line in other_lines]
        return [*kept, EMPTY_LINE, STAND_IN + "\t_" * (empty_width - 10)]
    lines = [line for line in other_lines if line.startswith("#")]
    if len(lines) == len(other_lines):
        return lines + rows
    width = rows[0].count("\t") + 1
    before_word = defaultdict(list)
    for line in other_lines:
        if not line.startswith("#"):
            identifier, *cells = line.split("\t")
            first, is_range, _ = identifier.partition("-")
            place = int(first) - 1 if is_range else int(float(identifier))
            before_word[place].append("\t".join([identifier, *cells, *"_" * width][:width]))
    for place, row in enumerate(rows):
        lines += [*before_word[place], row]
    return lines + before_word[len(rows)]


def token_names(trees: Treebank) -> Iterator[tuple[int, str]]:
    """The sentence and the ID of each multiword token, `3-4`, and of each empty node, `2.1`."""
    return ((sentence, line.partition("\t")[0]) for sentence, line in trees.token_lines())


def sentence_text(lines: list[str]) -> str:
    return "\n".join(lines) + "\n\n"


def _tabbed(columns: Iterable[Iterable[str]]) -> Iterator[str]:
    return map("\t".join, zip(*columns, strict=True))
