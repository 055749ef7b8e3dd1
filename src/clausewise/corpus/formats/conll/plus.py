"""CoNLL-U Plus, whose first line names its columns. Roles take Universal Propositions 2.0's."""

import re
from collections.abc import Iterable, Iterator, Sequence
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

SENSE, HEADS, SPANS = "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"
_ROLE_NAMES = (SENSE, HEADS, SPANS)

_DECLARATION = re.compile(rb"(?m)^#(?: |\xc2\xa0)*global\.columns(?: |\xc2\xa0)*=(.*)$")
_HEAD = re.compile(rf"(.+):{listed.NUMBER}")
_SPAN = re.compile(rf"(.+):{listed.NUMBER}-{listed.NUMBER}")
# Release 0.3.0 left the bars in a role as they were.
_ENTRY = re.compile(r"(.+?(?::[-0-9]+(?=\|)|$))\|?")
_RESERVED = r"[%|]|[^\S ]|^ "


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


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    trees = conllu.read_trees(grid, reading)
    return _with_columns(trees, [name for name in trees.plus_names if name not in _ROLE_NAMES], {})


def _with_columns(trees: Treebank, kept: Sequence[str], added: dict[str, Column]) -> Treebank:
    columns = {name: trees.further_column(name) for name in kept} | added
    return replace(trees, plus_names=tuple(columns), plus_cells=tuple(columns.values()))


def read_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    def column(name: str) -> Column:
        return grid.column(10 + grid.plus_names.index(name))

    owners, roles, heads = listed.read_listed(grid, column(HEADS), _heads, 1, "A0:1|A1:3")
    senses = column(SENSE).map(lambda sense: "" if sense == "_" else unquote(sense))
    corpus = listed.linked_corpus(
        trees, Layout.PLUS, senses, (owners, heads[:, 0]), roles.map(unquote)
    )
    if SPANS not in grid.plus_names:
        return corpus
    holders, labels, ends = listed.read_listed(grid, column(SPANS), _spans, 2, "A0:1-1|A1:3-5")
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
    spans = heads + np.array([0, 1]) if has_span.all() else argument_spans(corpus)
    spans[has_span] = ends[is_paired] + np.array([0, 1])
    return replace(corpus, spans=spans)


def _heads(cell: str) -> list[tuple[str, ...]]:
    return listed.parts_of(_HEAD, _ENTRY.findall(cell))


def _spans(cell: str) -> list[tuple[str, ...]]:
    return listed.parts_of(_SPAN, _ENTRY.findall(cell))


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
    trees = _with_columns(trees, trees.plus_names, added)
    return conllu.write(replace(corpus, trees=trees), start)
