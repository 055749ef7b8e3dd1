"""The grid that all CoNLL formats share: sentences of tab-separated rows, parted by blank lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.cells import renumbered, split_cells
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS, Tokens, too_long
from clausewise.errors import InputError
from clausewise.files import BLOCK_BYTES, Block, StrPath
from clausewise.settings.methods import Syntax

# CoNLL-U has no sentence without words, so an empty line becomes this comment and a stand-in word,
# by which other readers keep count.
EMPTY_LINE = "# empty_line"
STAND_IN = "1\t_\t_\tX\t_\t_\t0\troot\t_\t_"

# Up to the last blank line between a sentence's final row and the start of the next.
_WHOLE_SENTENCES = re.compile(
    rf"(?s:.*)\n(?: *[1-9][0-9.]* *\t.*|{EMPTY_LINE})\n\s*\n(?=#| *1 *[\t-]|0\.)".encode()
)
# Other tools write an empty line as a block of comments with an empty text.
_EMPTY_TEXT = re.compile(
    rf"(?m)^# text =[ \t]*\n(?=(?:(?!{EMPTY_LINE})#.*\n)*(?:[ \t]*\n|\Z))".encode()
)
_STAND_IN = re.compile(rf"(?m)^({EMPTY_LINE}\s*\n)1\t_\t_\t.*(?=\n(?!\s*2\t))".encode())
# A spreadsheet's error in the place of a word's number must not hide the row.
_COMMENT = re.compile(r"#(?!(?:N/A|[A-Z/0]{3,}[!?])$)")
HEADER_ROW = re.compile(rb"(?im)^ *(?:id|nr?o?\.?|index) *\t *(?:form|word|token) *\t.*$")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]{1,9}\.[0-9]{1,9}")


class Reading(NamedTuple):
    """What is wanted of a file."""

    syntax: Syntax = "predicted"
    roles: bool = True
    unparsed: bool = False  # whether a sentence may have no heads
    treebank: StrPath | None = None  # that has the words, if the file does not


@dataclass(frozen=True)
class Grid:
    """The word rows of some whole sentences. Empty cells at a row's end do not count."""

    faults: Faults
    text: Block
    offsets: np.ndarray
    line_numbers: np.ndarray
    widths: np.ndarray
    row_starts: np.ndarray  # into `cells`
    cells: Column
    other_lines: Tokens
    plus_names: tuple[str, ...]  # of the columns that CoNLL-U Plus adds to the ten

    def column(self, index: int) -> Column:
        """One cell of each row. An empty or absent cell reads as `_`."""
        return self.cells_at(slice(None), index)

    def cells_at(self, rows: np.ndarray | slice, indices: np.ndarray | int) -> Column:
        places, vocabulary = self.row_starts[rows] + indices, self.cells.vocabulary
        ids, absent = self.cells.ids.take(places, mode="clip"), indices >= self.widths[rows]
        if absent.any():
            ids[absent], vocabulary = len(vocabulary), [*vocabulary, ""]
        found = renumbered(ids, vocabulary)
        return found.map(_filled) if "" in found.vocabulary else found

    @cached_property
    def usual_width(self) -> float:
        """The median, so that a faulty row gets its own error and does not change the layout."""
        return float(np.median(self.widths)) if len(self.widths) else 0

    def refuse(self, faulty: np.ndarray, cause: Callable[[int], str]) -> None:
        for row in np.flatnonzero(faulty).tolist():
            self.faults.refuse(int(self.line_numbers[row]), cause(row))

    def lacks_cells(self, wanted: np.ndarray | int) -> np.ndarray:
        """Which rows are short of `wanted` cells, and not merely blank at their end.

        A row's tabs may show that. Editors drop those, so blank cells elsewhere count as well.
        """
        short = self.widths < wanted
        if not short.any():
            return short
        data = np.frombuffer(self.text.data, np.uint8)
        tabs = np.diff(np.cumsum(data == ord("\t"))[data == ord("\n")], prepend=0)
        is_blank = offsets_of(self.cells.matches({""}))
        has_blanks = is_blank[self.row_starts + self.widths] > is_blank[self.row_starts]
        is_blanked = (tabs[self.line_numbers - self.text.first_line] + 1 >= wanted) | (
            has_blanks.any() and np.isin(row_of(self.offsets), row_of(self.offsets)[has_blanks])
        )
        for line in self.line_numbers[short & is_blanked].tolist() if self.faults.listing else ():
            self.faults.mend(line, "blank cells at the end of the row, which are read as `_`")
        return short & ~is_blanked


def whole_numbers(column: Column) -> np.ndarray:
    """Each cell as a number, or -1."""
    numbers = [
        int(cell) if cell.isascii() and cell.isdigit() and len(cell) < 10 else -1
        for cell in column.vocabulary
    ]
    return np.array(numbers, np.int32).take(column.ids)


def _filled(cell: str) -> str:
    return cell or "_"


def read_grids(
    blocks: Iterable[Block], faults: Faults, plus_names: tuple[str, ...]
) -> Iterator[Grid]:
    """A file as grids of a few megabytes."""
    return (
        _parse(block, faults, plus_names) for block in whole_sentences(blocks, _WHOLE_SENTENCES)
    )


def whole_sentences(blocks: Iterable[Block], up_to_last: re.Pattern[bytes]) -> Iterator[Block]:
    """The same text, cut where the pattern says that a sentence has ended."""
    rest = Block("", 1, b"")
    for block in blocks:
        data = rest.data + block.data
        cut = whole.end() if (whole := up_to_last.match(data)) else 0
        if cut:
            yield Block(block.path, rest.first_line, data[:cut])
        elif len(data) > 4 * BLOCK_BYTES:
            cause = "no blank line ends the sentence that starts here"
            raise InputError(block.path, rest.first_line, cause)
        rest = Block(block.path, rest.first_line + data.count(b"\n", 0, cut), data[cut:])
    if rest.data:
        yield rest


def _parse(block: Block, faults: Faults, plus_names: tuple[str, ...]) -> Grid:
    first_line = block.first_line
    split = split_cells(block, at_spaces=False)
    row_offsets = split.offsets
    cells = _without_stray_spaces(split.words, row_offsets, first_line, faults)
    identifiers = renumbered(cells.ids[row_offsets[:-1]], cells.vocabulary)
    if "# text =" in identifiers.vocabulary and _EMPTY_TEXT.search(block.data):
        data = _EMPTY_TEXT.sub(f"{EMPTY_LINE}\n".encode(), block.data)
        return _parse(block._replace(data=data), faults, plus_names)
    if EMPTY_LINE in identifiers.vocabulary and _STAND_IN.search(block.data):
        return _parse(block._replace(data=_STAND_IN.sub(rb"\1", block.data)), faults, plus_names)
    # Files joined with `cat` carry their header rows along.
    if {"ID", "Id", "id"}.intersection(identifiers.vocabulary) and HEADER_ROW.search(block.data):
        return _parse(block._replace(data=HEADER_ROW.sub(b"", block.data)), faults, plus_names)
    numbers, widths = whole_numbers(identifiers), np.diff(row_offsets)
    is_blank = identifiers.matches({""}) & (widths == 1)
    is_word = numbers >= 0

    # A sentence starts at a word numbered 1, so stray blank lines change nothing.
    opens = (numbers == 1) | identifiers.matches({EMPTY_LINE})
    sentence_of_line = np.cumsum(opens) - 1
    words = np.flatnonzero(is_word)
    sentence_of_word = np.maximum(sentence_of_line[words], 0)
    count = max(int(opens.sum()), int(len(words) > 0))
    offsets = offsets_of(np.bincount(sentence_of_word, minlength=count))
    others = np.flatnonzero(~is_word & ~is_blank)
    lines = Tokens(row_offsets, cells).select(others)
    owners = _owners(faults, lines, others + first_line, sentence_of_line[others], np.diff(offsets))
    grid = Grid(
        faults,
        block,
        offsets,
        words + first_line,
        widths[words],
        row_offsets[words],
        cells,
        _by_sentence(lines, owners, count, 10 + len(plus_names)),
        plus_names,
    )
    _check_numbering(grid, numbers[words])
    return grid


def _without_stray_spaces(
    cells: Column, row_offsets: np.ndarray, first_line: int, faults: Faults
) -> Column:
    if list(map(str.strip, cells.vocabulary)) == cells.vocabulary:
        return cells

    def stripped(cell: str) -> str:
        # A word may be nothing but a no-break space.
        return cell.strip() or cell.strip(" ")

    if faults.listing:
        for cell in np.flatnonzero(cells.satisfies(lambda cell: stripped(cell) != cell)).tolist():
            line = first_line + int(np.searchsorted(row_offsets, cell, "right")) - 1
            faults.mend(line, f"spaces around {stripped(cells[cell])!r}, which are ignored")
    return cells.map(stripped)


def _owners(
    faults: Faults, lines: Tokens, line_numbers: np.ndarray, before: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """The sentence of each comment, multiword token and empty node, or -1 if it has none.

    `before` has the last sentence that was opened above each, and `lengths` each sentence's words.
    """
    starts = renumbered(lines.words.ids[lines.offsets[:-1]], lines.words.vocabulary)
    is_comment = starts.satisfies(_COMMENT.match)
    is_kept = is_comment & ~(starts.matches({EMPTY_LINE}) & (lines.lengths == 1))
    owners = np.where(is_kept & (before + 1 < len(lengths)), before + 1, -1)
    tokens = np.flatnonzero(~is_comment)
    names = starts.take(tokens).compacted()
    needed = np.array(list(map(_words_needed, names.vocabulary)), np.int64)[names.ids]
    sentences = before[tokens] + names.satisfies(lambda name: name.startswith(("1-", "0.")))
    is_inside = needed <= np.append(lengths, -1)[sentences]
    is_good = (needed >= 0) & (lines.lengths[tokens] > 1) & is_inside
    owners[tokens[is_good]] = sentences[is_good]
    for at in np.flatnonzero(~is_good).tolist():
        cells = lines[tokens[at]]
        start = "\t".join(cells)[:30]
        fault = "has no form" if len(cells) < 2 else "lies outside its sentence"
        stray = f"expected a word number and a tab, but the line starts {start!r}"
        cause = stray if needed[at] < 0 else f"token {cells[0]} {fault}"
        faults.refuse(int(line_numbers[tokens[at]]), cause)
    return owners


def _words_needed(name: str) -> int:
    """How long a sentence must be to hold the token `3-4` or the node `2.1`; -1 for other names."""
    if span := _RANGE.fullmatch(name):
        return int(span[2]) if 1 <= int(span[1]) <= int(span[2]) else np.iinfo(np.int64).max
    return int(float(name)) if _EMPTY_NODE.fullmatch(name) else -1


def _by_sentence(lines: Tokens, owners: np.ndarray, sentences: int, width: int) -> Tokens:
    """Each sentence's other lines. A token or a node has ten cells, or up to `width`."""
    kept = np.argsort(owners, kind="stable")[np.sum(owners < 0) :]
    cells = lines.words.strings()

    def text(start: int, stop: int) -> str:
        row = cells[start:stop]
        if not row[0].startswith("#") and (len(row) != 10 or "" in row):
            row = [*map(_filled, row), *"_" * (10 - len(row))][:width]
        return "\t".join(row)

    texts = map(text, lines.offsets[kept].tolist(), lines.offsets[kept + 1].tolist())
    counts = np.bincount(owners[kept], minlength=sentences)
    return Tokens(offsets_of(counts), Column.from_strings(texts))


def _check_numbering(grid: Grid, numbers: np.ndarray) -> None:
    sentence = row_of(grid.offsets)
    expected = np.arange(len(numbers)) - grid.offsets[sentence] + 1
    # After a lost row, all the later numbers are out by as much.
    is_new = np.diff(numbers - expected, prepend=0) != 0
    grid.refuse(
        (numbers != expected) & is_new,
        lambda row: f"word number {numbers[row]}, expected {expected[row]}",
    )
    lengths = np.diff(grid.offsets)[sentence]
    grid.refuse(
        (lengths > MAX_SENTENCE_WORDS) & (expected == 1), lambda row: too_long(lengths[row])
    )
