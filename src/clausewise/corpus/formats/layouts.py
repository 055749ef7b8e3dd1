"""The table of file layouts, and the reading and writing of corpora by it.

A new layout is a value of `Layout`, a module with its functions, and a row of `LAYOUTS`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from clausewise.corpus.formats.brackets import reading as brackets
from clausewise.corpus.formats.brackets import shape, writing
from clausewise.corpus.formats.conll import conll2009, conllu, finnish, latvian, plus, ten_columns
from clausewise.corpus.formats.conll.grid import Grid, Reading, read_grids
from clausewise.corpus.formats.conll.misc_roles import ARGTEM, FUNCTOR
from clausewise.corpus.formats.conll.mixtures import Mixture
from clausewise.corpus.formats.conll.propositions import ENGLISH, FLAGGED, is_english, is_flagged
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.recognition import is_conll
from clausewise.corpus.formats.spreadsheets import without_spreadsheet_marks
from clausewise.corpus.roles import SPAN_LAYOUTS, Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block

_BATCH_SENTENCES = 2000
Writer = Callable[[Iterable[RoleCorpus]], Iterator[str]]  # all the batches of a file


class Notation(NamedTuple):
    """A way to put sentences in a file, which several layouts may share."""

    recognises: Callable[[Block], bool]  # by the file's first block
    split: Callable[[Iterable[Block], Faults], Iterator[Any]]  # into batches of whole sentences


def _grids(blocks: Iterable[Block], faults: Faults) -> Iterator[Grid]:
    tidy = (without_spreadsheet_marks(block, faults) for block in blocks)
    plus_names, ordered = plus.in_standard_order(tidy, faults)
    return read_grids(ordered, faults, plus_names)


TAB_ROWS = Notation(is_conll, _grids)
SPAN_ROWS = Notation(shape.recognises, brackets.split)


def _jsonl() -> Any:
    from clausewise.corpus.formats import jsonl  # only JSON needs its libraries

    return jsonl


RECORDS = Notation(
    lambda first: first.data[:1000].lstrip().startswith(b"{") and _jsonl().recognises(first),
    lambda blocks, faults: _jsonl().split(blocks, faults),
)


class Codec(NamedTuple):
    """How one layout is recognised, read and written. `Any` is a batch of its notation."""

    recognises: Callable[[Any], bool]
    read_trees: Callable[[Any, Reading], Treebank]
    read_roles: Callable[[Any, Treebank], RoleCorpus]
    write: Writer
    notation: Notation = TAB_ROWS


def _each(write: Callable[[RoleCorpus, int], Iterator[str]]) -> Writer:
    """A writer from one that takes a batch and the number of sentences before it."""

    def write_all(batches: Iterable[RoleCorpus]) -> Iterator[str]:
        start = 0
        for batch in batches:
            yield from write(batch, start)
            start += len(batch)

    return write_all


def _of_spans(layout: Layout) -> Codec:
    def recognises(rows: brackets.SpanRows) -> bool:
        return rows.shape.layout == layout

    return Codec(recognises, brackets.read_trees, brackets.read_roles, writing.write, SPAN_ROWS)


# A file has the first layout of its notation that recognises it.
LAYOUTS = {
    Layout.JSONL: Codec(
        lambda _: True,
        lambda batch, reading: _jsonl().read_trees(batch, reading),
        lambda batch, trees: _jsonl().read_roles(batch, trees),
        _each(lambda corpus, start: _jsonl().write(corpus, start)),
        RECORDS,
    ),
    **{layout: _of_spans(layout) for layout in sorted(SPAN_LAYOUTS)},
    Layout.PLUS: Codec(plus.has_roles, plus.read_trees, plus.read_roles, _each(plus.write)),
    Layout.CONLL2009: Codec(
        conll2009.recognises, conll2009.read_trees, conll2009.ROLES.read, _each(conll2009.write)
    ),
    Layout.UP_FLAGGED: Codec(is_flagged, FLAGGED.read_trees, FLAGGED.read, _each(FLAGGED.write)),
    Layout.LATVIAN: Codec(
        latvian.recognises, latvian.read_trees, latvian.read_roles, _each(latvian.write)
    ),
    Layout.UP_ENGLISH: Codec(is_english, ENGLISH.read_trees, ENGLISH.read, _each(ENGLISH.write)),
    Layout.MISC: Codec(
        ten_columns.recognises, ten_columns.read_trees, ten_columns.read_roles, ten_columns.write
    ),
    Layout.FINNISH: Codec(
        finnish.recognises, finnish.read_trees, finnish.read_roles, _each(finnish.write)
    ),
    Layout.ARGTEM: Codec(ARGTEM.recognises, conllu.read_trees, ARGTEM.read, _each(ARGTEM.write)),
    Layout.FUNCTOR: Codec(
        FUNCTOR.recognises, conllu.read_trees, FUNCTOR.read, _each(FUNCTOR.write)
    ),
    Layout.CONLLU: Codec(lambda _: True, conllu.read_trees, conllu.read_roles, _each(conllu.write)),
}


def notation_of(first: Block) -> Notation | None:
    """The notation of the file that starts so, unless it is in none of them."""
    notations = dict.fromkeys(codec.notation for codec in LAYOUTS.values())
    return next((notation for notation in notations if notation.recognises(first)), None)


def read_batches(
    notation: Notation, blocks: Iterable[Block], faults: Faults, reading: Reading
) -> Iterator[RoleCorpus]:
    """A file in batches of whole sentences."""
    layouts = [layout for layout, codec in LAYOUTS.items() if codec.notation is notation]
    layout, copies, mixture = Layout.CONLLU, [], Mixture()
    for batch in notation.split(blocks, faults):
        if layout == Layout.CONLLU:  # Roles may first show in a later batch.
            layout = next(one for one in layouts if LAYOUTS[one].recognises(batch))
        trees = LAYOUTS[layout].read_trees(batch, reading)
        corpus = RoleCorpus.unlabelled(trees, layout)
        if reading.roles:
            corpus = LAYOUTS[layout].read_roles(batch, trees)
            mixture.add(corpus)
        if layout == Layout.LATVIAN:  # A sentence's copies may be anywhere in the file.
            copies.append(corpus)
        else:
            yield corpus
    mixture.refuse(faults)
    if copies:
        yield latvian.merged(RoleCorpus.concatenate(copies), faults)
    faults.tell_omissions()


def format_batches(batches: Iterable[RoleCorpus]) -> Iterator[str]:
    """The text of a file, in the batches' own layout."""
    pieces = (
        batch.select(np.arange(start, min(start + _BATCH_SENTENCES, len(batch))))
        for batch in map(_in_a_layout_with_roles, batches)
        for start in range(0, len(batch), _BATCH_SENTENCES)
    )
    for layout, alike in groupby(pieces, lambda piece: piece.layout):
        yield from LAYOUTS[layout].write(alike)


def _in_a_layout_with_roles(corpus: RoleCorpus) -> RoleCorpus:
    is_unfit = corpus.layout == Layout.CONLLU and len(corpus.predicates)
    return replace(corpus, layout=Layout.UP_ENGLISH) if is_unfit else corpus
