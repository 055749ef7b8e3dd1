"""CoNLL-U Plus, whose first line names its columns. Roles take Universal Propositions 2.0's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll import listed_roles as listed
from clausewise.corpus.formats.conll.grid import Grid, Reading
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block
from clausewise.runtime.kernels import kernel

SENSE, HEADS, SPANS = "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"
_ROLE_NAMES = (SENSE, HEADS, SPANS)

_DECLARATION = re.compile(rb"#(?<![^\n]#)(?: |\xc2\xa0)*global\.columns(?: |\xc2\xa0)*=(.*)")
_TAB, _LINE_FEED, _SPACE, _HASH, _BLANK = b"\t\n #_"
_HEADS = listed.Listing("|", re.compile(rf"(?P<label>.+):{listed.FIRST}"), "A0:1|A1:3")
_SPANS = listed.Listing("|", re.compile(rf"(?P<label>.+):{listed.RANGE}"), "A0:1-1|A1:3-5")
_RESERVED = r"[%|]|[^\S ]|^ "


def in_standard_order(
    blocks: Iterable[Block], faults: Faults
) -> tuple[tuple[str, ...], Iterator[Block]]:
    """The names of the columns beyond CoNLL-U's ten, and the text with those ten first.

    A stand-off file has only its ID before them.
    """
    blocks = iter(blocks)
    first = next(blocks, Block(faults.path, 1, b""))
    line, names = next(_declarations(first), (1, conllu.COLUMNS))
    if names == conllu.COLUMNS:
        return (), chain([first], blocks)
    if "FORM" not in names and not is_stand_off(first):
        cause = f"has neither FORM nor {SENSE} and {HEADS}, with which it could use its treebank"
        raise InputError(faults.path, line, cause)
    if "ID" not in names or len(set(names)) < len(names):
        raise InputError(faults.path, line, "the columns need an ID, and different names")
    extra = tuple(name for name in names if name not in conllu.COLUMNS)
    leading = conllu.COLUMNS if "FORM" in names else ("ID",)
    order = [names.index(name) if name in names else -1 for name in leading + extra]
    return extra, (_reordered(block, names, order, faults) for block in chain([first], blocks))


def is_stand_off(first: Block) -> bool:
    """Whether the file has roles but no words."""
    _, names = next(_declarations(first), (1, conllu.COLUMNS))
    return "FORM" not in names and {SENSE, HEADS} <= set(names)


def _declarations(block: Block) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The line and the names of each declaration of columns."""
    for found in _DECLARATION.finditer(block.data) if b"global.columns" in block.data else ():
        line = block.first_line + block.data.count(b"\n", 0, found.start())
        yield line, tuple(block.decode(found[1]).split())


def _reordered(block: Block, names: tuple[str, ...], order: list[int], faults: Faults) -> Block:
    declarations = list(_declarations(block))
    for line in (line for line, declared in declarations if declared != names):
        faults.refuse(line, "other columns are declared than at the top")
    text = _DECLARATION.sub(b"", block.data) if declarations else block.data
    data = np.frombuffer(text, np.uint8)
    widths = np.full(np.count_nonzero(data == _LINE_FEED), len(names))
    ordered = np.empty(len(data) + 2 * len(order) * len(widths), np.uint8)
    used = _reorder(data, np.array(order), np.empty(len(names) + 1, np.int64), ordered, widths)
    for at in np.flatnonzero(widths != len(names)).tolist():
        cause = f"{widths[at]} tab-separated columns, but {len(names)} are declared"
        faults.refuse(block.first_line + at, cause)
    return block._replace(data=ordered[:used].tobytes())


@kernel
def _reorder(
    data: np.ndarray, order: np.ndarray, starts: np.ndarray, ordered: np.ndarray, widths: np.ndarray
) -> int:
    """Copy each row's cells in this order, with `_` for -1, and return the bytes used.

    `widths` gets each row's cells, not counting blank ones beyond those that `starts` has room for.
    """
    declared, position, used = len(starts) - 1, 0, 0
    for line in range(len(widths)):
        starts[0], cells, filled = position, 1, 0
        while data[position] != _LINE_FEED:
            if data[position] == _TAB:
                if cells <= declared:
                    starts[cells] = position + 1
                cells += 1
            elif data[position] > _SPACE:
                filled = cells
            position += 1
        position += 1
        if filled == 0 or data[starts[0]] == _HASH:
            for at in range(starts[0], position):
                ordered[used] = data[at]
                used += 1
            continue
        widths[line] = cells if cells < declared or filled > declared else declared
        starts[cells:] = position
        for column in order:
            if column < 0 or starts[column + 1] - starts[column] <= 1:
                ordered[used] = _BLANK
                used += 1
            else:
                for at in range(starts[column], starts[column + 1] - 1):
                    ordered[np.uint64(used)] = data[np.uint64(at)]
                    used += 1
            ordered[used] = _TAB
            used += 1
        ordered[used - 1] = _LINE_FEED
    return used


def has_roles(grid: Grid) -> bool:
    return {SENSE, HEADS} <= set(grid.plus_names)


def _first_further(grid: Grid) -> int:
    return 1 if grid.usual_width <= 1 + len(grid.plus_names) else len(conllu.COLUMNS)


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    if _first_further(grid) == 1:
        blank = Column.constant("_", len(grid.widths))
        further = tuple(grid.column(1 + at) for at in range(len(grid.plus_names)))
        columns = dict.fromkeys(conllu.FIELDS, blank)
        trees = conllu.trees_of(grid, reading, {**columns, "plus_cells": further})
    else:
        trees = conllu.read_trees(grid, reading)
    names = (name for name in trees.plus_names if name not in _ROLE_NAMES)
    return trees.with_further_columns({name: trees.further_column(name) for name in names})


def read_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    first = _first_further(grid)

    def column(name: str) -> Column:
        return grid.column(first + grid.plus_names.index(name))

    # Stand-off files may count empty nodes as words, which `standoff.py` puts right.
    is_bare = first == 1
    nodes = [at for at, name in conllu.token_names(trees) if "." in name] if is_bare else []
    spare = np.bincount(np.array(nodes, np.int64), minlength=len(trees))
    owners, roles, heads = listed.read_listed(
        grid, _with_escaped_bars(column(HEADS)), _HEADS, spare
    )
    senses = column(SENSE).map(lambda sense: "" if sense == "_" else unquote(sense))
    corpus = listed.linked_corpus(trees, Layout.PLUS, senses, (owners, heads[:, 0]), roles)
    if SPANS not in grid.plus_names:
        return corpus
    holders, labels, ends = listed.read_listed(grid, column(SPANS), _SPANS, spare)
    if not len(holders):
        return corpus
    stated, wanted = (np.bincount(some, minlength=len(senses)) for some in (holders, owners))
    is_paired, has_span = (stated == wanted)[holders], (stated == wanted)[owners]
    is_other = labels.recode(roles.vocabulary)[is_paired] != roles.ids[has_span]
    unpaired = np.union1d(holders[~is_paired], holders[is_paired][is_other])
    grid.faults.leave_out(
        grid.line_numbers[unpaired], f"spans whose roles are not those of {HEADS}"
    )
    is_paired, has_span = ~np.isin(holders, unpaired), has_span & ~np.isin(owners, unpaired)
    spans = heads.copy() if is_bare or has_span.all() else argument_spans(corpus)
    spans[has_span] = ends[is_paired]
    return replace(corpus, spans=spans)


def _with_escaped_bars(cells: Column) -> Column:
    """Release 0.3.0 wrote the bars in a role as they were."""
    bare = {*re.findall(r"\|([^:|]+)(?=\|)", "|".join(["", *cells.vocabulary, ""]))} - {"_"}

    def escaped(cell: str) -> str:
        return re.sub(r"([^|]*)\|", lambda bar: f"{bar[1]}%7C" if bar[1] in bare else bar[0], cell)

    return cells.map(escaped) if bare else cells


def write(corpus: RoleCorpus, start: int) -> Iterator[str]:
    trees, owners = corpus.trees, corpus.predicates[corpus.predicate_of]
    blank = Column.constant("_", len(trees.head))
    roles = corpus.roles.compacted().map(lambda role: listed.escaped(role, _RESERVED)).strings()

    def cells(entry: str, *words: np.ndarray) -> Column:
        entries = map(entry.format, roles, *(listed.word_numbers(trees, some) for some in words))
        return listed.extended(blank, listed.gathered(owners, entries, "|"))

    senses = corpus.senses.compacted().map(lambda sense: listed.escaped(sense, r"%|[^\S ]|^_$"))
    added = {
        SENSE: blank.changed(corpus.predicates, senses),
        HEADS: cells("{}:{}", corpus.arguments),
    }
    spans = corpus.spans
    added[SPANS] = blank if spans is None else cells("{}:{}-{}", spans[:, 0], spans[:, 1] - 1)
    trees = trees.with_further_columns(
        dict(zip(trees.plus_names, trees.plus_cells, strict=True)) | added
    )
    return conllu.write(replace(corpus, trees=trees), start)
