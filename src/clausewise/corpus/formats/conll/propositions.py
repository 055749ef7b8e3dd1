"""Universal Propositions 1.0: CoNLL-U with role columns, in its English and its flagged form."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu, plus
from clausewise.corpus.formats.conll.column_roles import PREDICATE_MARK, RoleColumns
from clausewise.corpus.formats.conll.grid import Grid, Reading
from clausewise.corpus.ragged import row_of
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank

ENGLISH = RoleColumns(Layout.UP_ENGLISH, sense_column=10)
FLAGGED = RoleColumns(Layout.UP_FLAGGED, sense_column=9)


def is_flagged(grid: Grid) -> bool:
    return not grid.plus_names and "Y" in grid.column(8).vocabulary


def is_english(grid: Grid) -> bool:
    """Whether most rows go beyond ten columns, or else some sentence plainly has roles."""
    if grid.plus_names or not (grid.widths > 10).any():
        return False
    wide = np.bincount(row_of(grid.offsets), grid.widths > 11, len(grid.offsets) - 1)
    has_wide_sentence = ((wide > 1) & (wide == np.diff(grid.offsets))).any()
    return (
        grid.usual_width > 10 or has_wide_sentence or PREDICATE_MARK in grid.column(11).vocabulary
    )


def english_trees(grid: Grid, reading: Reading) -> Treebank:
    return conllu.read_trees(grid, reading, has_role_columns=True)


def flagged_trees(grid: Grid, reading: Reading) -> Treebank:
    blank = Column.constant("_", len(grid.widths))
    return replace(english_trees(grid, reading), deps=blank, misc=blank)


def write_english(corpus: RoleCorpus, is_first: bool) -> Iterator[str]:
    return _write(corpus, is_first, ENGLISH, conllu.FIELDS)


def write_flagged(corpus: RoleCorpus, is_first: bool) -> Iterator[str]:
    return _write(corpus, is_first, FLAGGED, conllu.FIELDS[:-2])


def _write(
    corpus: RoleCorpus, is_first: bool, columns: RoleColumns, fields: tuple[str, ...]
) -> Iterator[str]:
    if corpus.trees.plus_names:  # These take the place that role columns would need.
        yield from plus.write(corpus, is_first)
        return
    for rows, others in zip(columns.rows(corpus, fields), corpus.trees.other_lines, strict=True):
        lines = conllu.sentence_lines(rows, others, columns.sense_column + 1)
        if lines[0].startswith(conllu.COLUMNS_COMMENT):
            del lines[0]  # it named ten columns
        yield conllu.sentence_text(lines)
