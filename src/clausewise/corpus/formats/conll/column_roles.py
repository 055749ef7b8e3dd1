"""Roles in a column for each predicate: Universal Propositions 1.0 and CoNLL-2009."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.grid import Grid
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank

_NO_LABEL = {"_", "-", "–", "—"}
PREDICATE_MARK, CONTINUATION_MARK = "V", "C-V"
_PREDICATE_REACH = 2  # how far apart the words of "x - rays" are
_SPAN_MARK = re.compile(r"(\(.+)?\*\)*")
_BIO_MARK = re.compile(r"[BI]-.+")
_FEWEST_CELLS = 12  # to tell a filler from a common role


class RoleColumns(NamedTuple):
    """A layout's role columns, which follow its senses. A flag `Y` may come before those."""

    layout: Layout
    sense_column: int

    def read(self, grid: Grid, trees: Treebank) -> RoleCorpus:
        layout, sense_column = self
        senses = grid.column(sense_column).map(_visible)
        is_predicate = ~senses.matches(_NO_LABEL)
        if layout == Layout.UP_FLAGGED or (layout == Layout.CONLL2009 and not is_predicate.any()):
            # Input for a labeller may flag its predicates and leave their senses open.
            is_predicate |= grid.column(sense_column - 1).matches({"Y"})
        if is_predicate.all() and len(is_predicate) > 3:
            cause = (
                f"column {sense_column + 1} should hold the senses of predicates, but every word "
                "has something there; if it holds anything else, name the columns as CoNLL-U Plus "
                "does"
            )
            grid.refuse(np.arange(len(is_predicate)) == 0, lambda _: cause)
        predicates = np.flatnonzero(is_predicate)
        corpus = replace(
            RoleCorpus.unlabelled(trees, layout),
            predicates=predicates,
            senses=senses.take(predicates).compacted(),
            argument_offsets=np.zeros(len(predicates) + 1, np.int64),
        )
        if not (grid.widths > sense_column + 1).any():
            return corpus

        expected = np.diff(corpus.predicate_offsets)[trees.sentence_of]
        _check_widths(grid, sense_column + 1, expected)
        owners, words, cells = read_cells(grid, corpus, sense_column + 1)
        cells = cells.map(_visible)
        _check_marks(grid, cells, words, len(predicates))
        marked = cells.matches({PREDICATE_MARK})
        continued = cells.matches({CONTINUATION_MARK}) & (words == predicates[owners])
        check_predicate_marks(grid, corpus, (owners[marked], words[marked]), owners[continued])
        filled = np.flatnonzero(~cells.matches(_NO_LABEL) & ~marked & ~continued)
        return replace(
            corpus,
            argument_offsets=offsets_of(np.bincount(owners[filled], minlength=len(predicates))),
            arguments=words[filled],
            roles=cells.take(filled).compacted(),
        )

    def rows(self, corpus: RoleCorpus, leading: list[list[str]]) -> Iterator[list[str]]:
        """Each sentence's `leading` rows, with the roles after them. With no flags, `V` marks."""
        has_flags, predicates = self.layout != Layout.UP_ENGLISH, corpus.predicates
        senses = np.full(len(corpus.trees.head), "_\t_" if has_flags else "_", object)
        senses[predicates] = [f"Y\t{s}" if has_flags else s for s in corpus.senses.strings()]
        cells = RoleCells(corpus, "_")
        if not has_flags:
            cells.put(np.arange(len(predicates)), predicates, PREDICATE_MARK)
        cells.put(corpus.predicate_of, corpus.arguments, corpus.roles.strings())
        ends = pairwise(corpus.trees.offsets.tolist())
        for rows, (start, stop), columns in zip(leading, ends, cells.by_sentence(), strict=True):
            yield list(
                map("\t".join, zip(rows, senses[start:stop].tolist(), *columns, strict=True))
            )


def read_cells(grid: Grid, corpus: RoleCorpus, first: int) -> tuple[np.ndarray, np.ndarray, Column]:
    """The frame, the word and the text of each cell in the role columns, which start at `first`."""
    sentences = corpus.trees.sentence_of[corpus.predicates]
    offsets, words = select_rows(corpus.trees.offsets, sentences)
    frames = row_of(offsets)
    columns = first + np.arange(len(sentences)) - corpus.predicate_offsets[sentences]
    return frames, words, grid.cells_at(words, columns[frames])


class RoleCells:
    """The cells of a column for each predicate, to be filled and written."""

    def __init__(self, corpus: RoleCorpus, blank: str) -> None:
        self._corpus = corpus
        sentences = corpus.trees.sentence_of[corpus.predicates]
        self._offsets = offsets_of(corpus.trees.lengths[sentences])
        self._shifts = self._offsets[:-1] - corpus.trees.offsets[sentences]
        self._cells = np.empty(self._offsets[-1], object)
        self._cells.fill(blank)

    def put(self, frames: np.ndarray, words: np.ndarray, labels: list[str] | str) -> None:
        self._cells[self._shifts[frames] + words] = np.array(labels, object)

    def by_sentence(self) -> Iterator[list[list[str]]]:
        cells = self._cells.tolist()
        columns = [cells[start:stop] for start, stop in pairwise(self._offsets.tolist())]
        return (columns[a:b] for a, b in pairwise(self._corpus.predicate_offsets.tolist()))


def is_writable(label: str) -> bool:
    """Whether a label in a cell of its own would be read as a label."""
    return _visible(label) not in _NO_LABEL and "\t" not in label and "\n" not in label


def _visible(label: str) -> str:
    """The label without zero-width characters, and without spaces of any kind around it."""
    if not label.isascii():
        label = "".join(char for char in label if unicodedata.category(char) != "Cf").strip()
    return label or "_"


def _check_widths(grid: Grid, first_column: int, expected: np.ndarray) -> None:
    found = np.maximum(grid.widths - first_column, 0)
    grid.refuse(
        (found > expected) | ((found < expected) & grid.lacks_cells(first_column + expected)),
        lambda row: f"{found[row]} role columns, but the sentence has {expected[row]} predicates",
    )


def _check_marks(grid: Grid, cells: Column, words: np.ndarray, frames: int) -> None:
    """Refuse the marks of spans and of empty cells, which would pass for roles."""
    labels = set(cells.vocabulary) - _NO_LABEL
    bio = set(filter(_BIO_MARK.fullmatch, labels))
    is_bio = bio and ("O" in labels or "B-V" in bio or bio == labels - {PREDICATE_MARK})
    marks = set(filter(_SPAN_MARK.fullmatch, labels)) | (bio if is_bio else set())
    cause = "marks a span; give each role once, on the head word of its argument, and `_` elsewhere"
    if not marks and len(cells) >= _FEWEST_CELLS and labels == set(cells.vocabulary):
        counts = np.bincount(cells.ids)
        marks = {cells.vocabulary[counts.argmax()]} if counts.max() > frames else set()
        cause = "fills the cells where a word with no role should have `_`"
    if marks:
        cell = int(cells.matches(marks).argmax())
        grid.faults.refuse(int(grid.line_numbers[words[cell]]), f"{cells[cell]!r} {cause}")


def check_predicate_marks(
    grid: Grid, corpus: RoleCorpus, marks: tuple[np.ndarray, np.ndarray], continued: np.ndarray
) -> None:
    """Refuse a `V` in a column whose own predicate has none. A particle may have a second.

    `marks` has the frame and the word of each `V`. In "x - rays" and "blow up", PropBank may put it
    on another of the predicate's words. Then the frame is `continued`, with `C-V` on the word that
    has the sense, or the sense at least names that word, or the word is a piece of the other.
    """
    trees, predicates = corpus.trees, corpus.predicates
    frames, words = marks
    is_marked = np.zeros(len(trees.head), np.bool_)
    is_marked[words[words == predicates[frames]]] = True
    is_marked[predicates[continued]] = True
    astray = ~is_marked[predicates[frames]]
    for word, frame in sorted(zip(words[astray].tolist(), frames[astray].tolist(), strict=True)):
        own = int(predicates[frame])
        stem = re.split(r"[._]", corpus.senses[frame].lower())[0]
        names = (trees.lemma[own].lower(), trees.form[own].lower())
        is_own = any(name.startswith(stem) or stem.startswith(name) for name in names)
        is_part = (is_own and abs(word - own) <= _PREDICATE_REACH) or trees.deprel[
            own
        ] == "goeswith"
        if not is_part or (word in predicates and not is_marked[word]):
            column = frame - corpus.predicate_offsets[trees.sentence_of[own]] + 1
            cause = (
                f"`V` in role column {column} is not on that column's predicate, "
                f"{trees.form[own]!r} on line {grid.line_numbers[own]}; "
                "the role columns follow the order of the words that have a sense"
            )
            grid.faults.refuse(int(grid.line_numbers[word]), cause)
