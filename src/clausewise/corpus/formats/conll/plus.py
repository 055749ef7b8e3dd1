"""CoNLL-U Plus, whose first line names its columns. Roles take Universal Propositions 2.0's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.grid import Grid
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.roles import Frame, Layout, RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block

SENSE, HEADS, SPANS = "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"

_DECLARATION = re.compile(rb"(?m)^#(?: |\xc2\xa0)*global\.columns(?: |\xc2\xa0)*=(.*)$")
_ARGUMENT = r"(.+?):([0-9]{1,9})(?:\||$)"


def in_standard_order(
    blocks: Iterable[Block], faults: Faults
) -> tuple[tuple[str, ...], Iterator[Block]]:
    """The names of the columns beyond CoNLL-U's ten, and the text with those ten first."""
    blocks = iter(blocks)
    first = next(blocks, Block(faults.path, 1, b""))
    declared = _DECLARATION.search(first.data) if b"global.columns" in first.data else None
    names = tuple(first.decode(declared[1]).split()) if declared else conllu.COLUMNS
    if not declared or names == conllu.COLUMNS:
        return (), chain([first], blocks)
    line = first.data.count(b"\n", 0, declared.start()) + 1
    if "FORM" not in names:
        cause = "has no FORM column: it is stand-off annotation, which needs its treebank's words"
        raise InputError(faults.path, line, cause)
    if "ID" not in names or len(set(names)) < len(names):
        raise InputError(faults.path, line, "the columns need an ID, and different names")
    extra = tuple(name for name in names if name not in conllu.COLUMNS)
    order = [names.index(name) if name in names else -1 for name in conllu.COLUMNS + extra]
    return extra, (_reordered(block, names, order, faults) for block in chain([first], blocks))


def _reordered(block: Block, names: tuple[str, ...], order: list[int], faults: Faults) -> Block:
    lines = block.data.split(b"\n")
    for at, line in enumerate(lines):
        if (declared := _DECLARATION.match(line)) is not None:
            if tuple(block.decode(declared[1]).split()) != names:
                faults.refuse(block.first_line + at, "other columns are declared than at the top")
            lines[at] = b""
        elif line.strip() and not line.startswith(b"#"):
            cells = line.split(b"\t")
            if len(cells) < len(names) or any(map(bytes.strip, cells[len(names) :])):
                cause = f"{len(cells)} tab-separated columns, but {len(names)} are declared"
                faults.refuse(block.first_line + at, cause)
            cells = [*cells, *[b""] * len(names), b""]
            lines[at] = b"\t".join(cells[index].strip() or b"_" for index in order)
    return block._replace(data=b"\n".join(lines))


def has_roles(grid: Grid) -> bool:
    return {SENSE, HEADS} <= set(grid.plus_names)


def read_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    senses, cells = (grid.column(10 + grid.plus_names.index(name)) for name in (SENSE, HEADS))
    frames: list[list[Frame]] = [[] for _ in range(len(trees))]
    for word in np.flatnonzero(~senses.matches({"_"}) | ~cells.matches({"_"})).tolist():
        sentence = trees.sentence_of[word]
        start, stop = trees.offsets[sentence : sentence + 2].tolist()
        try:
            arguments = _arguments(cells[word], stop - start)
            frames[sentence].append(Frame(word - start, senses[word], arguments))
        except ValueError as error:
            grid.faults.refuse(int(grid.line_numbers[word]), str(error))
    return RoleCorpus.from_frames(trees, frames, Layout.PLUS)


def _arguments(cell: str, words: int) -> list[tuple[int, str]]:
    """The words and roles of a cell such as `A0:1|A1:3`."""
    if cell == "_":
        return []
    found = re.findall(_ARGUMENT, cell)
    is_whole = "|".join(map(":".join, found)) == cell
    if not is_whole or not all(0 < int(word) <= words for _, word in found):
        raise ValueError(f"{cell!r} is not roles and word numbers of this sentence, as `A0:1|A1:3`")
    return [(int(word) - 1, role) for role, word in found]


def write(corpus: RoleCorpus, is_first: bool) -> Iterator[str]:
    trees = corpus.trees
    names = tuple(dict.fromkeys((*trees.plus_names, SENSE, HEADS)))
    old = Tokens(trees.offsets, trees.plus_cells or Column.constant("_", len(trees.head)))
    cells = (_with_roles(names, rows, corpus.frames(index)) for index, rows in enumerate(old))
    trees = replace(trees, plus_names=names, plus_cells=Tokens.from_sentences(cells).words)
    return conllu.write(replace(corpus, trees=trees), is_first)


def _with_roles(names: tuple[str, ...], rows: list[str], frames: list[Frame]) -> list[str]:
    """One sentence's extra cells, with these roles in place of its own."""
    by_word = {frame.predicate: frame for frame in frames}
    written = []
    for word, row in enumerate(rows):
        cells = dict(zip(names, [*row.split("\t"), "_", "_"], strict=False))
        _, sense, arguments = by_word.get(word, Frame(word, "_", []))
        heads = "|".join(f"{role}:{head + 1}" for head, role in arguments) or "_"
        if heads != cells[HEADS] and SPANS in cells:
            cells[SPANS] = "_"  # they were those of other arguments
        written.append("\t".join((cells | {SENSE: sense, HEADS: heads}).values()))
    return written
