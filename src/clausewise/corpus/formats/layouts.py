"""The table of file layouts, and the reading and writing of corpora by it.

A new layout is a value of `Layout`, a module with its functions, and a row of `LAYOUTS`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from clausewise.corpus.formats.conll import conll2009, conllu, plus
from clausewise.corpus.formats.conll.grid import Grid, Reading, read_grids
from clausewise.corpus.formats.conll.misc_roles import ARGTEM, FUNCTOR
from clausewise.corpus.formats.conll.propositions import ENGLISH, FLAGGED, is_english, is_flagged
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.recognition import is_conll
from clausewise.corpus.formats.spreadsheets import without_spreadsheet_marks
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block

_BATCH_SENTENCES = 2000


class Notation(NamedTuple):
    """A way to put sentences in a file, which several layouts may share."""

    recognises: Callable[[Block], bool]  # by the file's first block
    split: Callable[[Iterable[Block], Faults], Iterator[Any]]  # into batches of whole sentences


def _grids(blocks: Iterable[Block], faults: Faults) -> Iterator[Grid]:
    tidy = (without_spreadsheet_marks(block, faults) for block in blocks)
    plus_names, ordered = plus.in_standard_order(tidy, faults)
    return read_grids(ordered, faults, plus_names)


TAB_ROWS = Notation(is_conll, _grids)


class Codec(NamedTuple):
    """How one layout is recognised, read and written. `Any` is a batch of its notation."""

    recognises: Callable[[Any], bool]
    read_trees: Callable[[Any, Reading], Treebank]
    read_roles: Callable[[Any, Treebank], RoleCorpus]
    write: Callable[[RoleCorpus, bool], Iterator[str]]  # a batch, and whether it opens the file
    notation: Notation = TAB_ROWS


# A file has the first layout of its notation that recognises it.
LAYOUTS = {
    Layout.PLUS: Codec(plus.has_roles, conllu.read_trees, plus.read_roles, plus.write),
    Layout.CONLL2009: Codec(
        conll2009.recognises, conll2009.read_trees, conll2009.ROLES.read, conll2009.write
    ),
    Layout.UP_FLAGGED: Codec(is_flagged, FLAGGED.read_trees, FLAGGED.read, FLAGGED.write),
    Layout.UP_ENGLISH: Codec(is_english, ENGLISH.read_trees, ENGLISH.read, ENGLISH.write),
    Layout.ARGTEM: Codec(ARGTEM.recognises, conllu.read_trees, ARGTEM.read, ARGTEM.write),
    Layout.FUNCTOR: Codec(FUNCTOR.recognises, conllu.read_trees, FUNCTOR.read, FUNCTOR.write),
    Layout.CONLLU: Codec(lambda _: True, conllu.read_trees, conllu.read_roles, conllu.write),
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
    layout = Layout.CONLLU
    for batch in notation.split(blocks, faults):
        if layout == Layout.CONLLU:  # Roles may first show in a later batch.
            layout = next(one for one in layouts if LAYOUTS[one].recognises(batch))
        trees = LAYOUTS[layout].read_trees(batch, reading)
        if reading.roles:
            yield LAYOUTS[layout].read_roles(batch, trees)
        else:
            yield RoleCorpus.unlabelled(trees, layout)


def format_conll(corpus: RoleCorpus, layout: Layout, is_first: bool = True) -> Iterator[str]:
    """The text of each sentence, with its closing blank line. `is_first` adds any file header."""
    if layout == Layout.CONLLU and len(corpus.predicates):
        layout = Layout.UP_ENGLISH
    for start in range(0, max(len(corpus), 1), _BATCH_SENTENCES):
        batch = corpus.select(np.arange(start, min(start + _BATCH_SENTENCES, len(corpus))))
        yield from LAYOUTS[layout].write(batch, is_first and start == 0)
