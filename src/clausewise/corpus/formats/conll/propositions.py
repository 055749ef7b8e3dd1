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


class Propositions(RoleColumns):
    """One of the two forms. In the flagged one, the flag and the sense replace DEPS and MISC."""

    def read_trees(self, grid: Grid, reading: Reading) -> Treebank:
        trees = conllu.read_trees(grid, reading, has_role_columns=True)
        blank = Column.constant("_", len(grid.widths))
        return replace(trees, deps=blank, misc=blank) if self is FLAGGED else trees

    def write(self, corpus: RoleCorpus, start: int) -> Iterator[str]:
        if corpus.trees.plus_names:  # These take the place that role columns would need.
            yield from plus.write(corpus, start)
            return
        fields = conllu.FIELDS[:-2] if self is FLAGGED else conllu.FIELDS
        sentences = self.rows(corpus, conllu.word_rows(corpus.trees, fields))
        for rows, others in zip(sentences, corpus.trees.other_lines, strict=True):
            lines = conllu.sentence_lines(rows, others, self.sense_column + 1)
            if lines[0].startswith(conllu.COLUMNS_COMMENT):
                del lines[0]  # it named ten columns
            yield conllu.sentence_text(lines)


ENGLISH = Propositions(Layout.UP_ENGLISH, sense_column=10)
FLAGGED = Propositions(Layout.UP_FLAGGED, sense_column=9)


def is_flagged(grid: Grid) -> bool:
    return not grid.plus_names and "Y" in grid.column(8).vocabulary


def is_english(grid: Grid) -> bool:
    """Whether most rows go beyond ten columns, or else some sentence plainly has roles."""
    if grid.plus_names or not (grid.widths > 10).any():
        return False
    wide = np.bincount(row_of(grid.offsets), grid.widths > 11, len(grid.offsets) - 1)
    if grid.usual_width > 10 or ((wide > 1) & (wide == np.diff(grid.offsets))).any():
        return True
    return PREDICATE_MARK in grid.column(11).vocabulary
