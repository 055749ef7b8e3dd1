"""The grid that all CoNLL formats share: sentences of tab-separated rows, parted by blank lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.cells import renumbered, split_cells
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.layout import EMPTY_LINE
from clausewise.corpus.limits import MAX_SENTENCE_WORDS, too_long
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import BLOCK_BYTES, Block, StrPath

# Up to the last blank line between a sentence's final row and the start of the next.
_WHOLE_SENTENCES = re.compile(
    rf"(?s:.*)\n(?: *[1-9][0-9.]* *\t.*|{EMPTY_LINE})\n\s*\n(?=#| *1 *[\t-]|0\.)".encode()
)
# Other tools write an empty line as a block of comments with an empty text.
_EMPTY_TEXT = re.compile(
    rf"(?m)^# text =[ \t]*\n(?=(?:(?!{EMPTY_LINE})#.*\n)*(?:[ \t]*\n|\Z))".encode()
)
_STAND_IN = re.compile(rf"(?m)^({EMPTY_LINE}\s*\n)1\t_\t_\t.*(?=\n(?!\s*2\t))".encode())
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]{1,9}\.[0-9]{1,9}")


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

    def column(self, index: int) -> Column:
        """One cell of each row. An empty or absent cell reads as `_`."""
        return self.cells_at(np.arange(len(self.widths)), index)

    def cells_at(self, rows: np.ndarray, indices: np.ndarray | int) -> Column:
        present = indices < self.widths[rows]
        ids = self.cells.ids[self.row_starts[rows] + indices * present]
        if not present.all():
            return renumbered(
                np.where(present, ids, len(self.cells.vocabulary)), [*self.cells.vocabulary, ""]
            ).map(_filled)
        found = renumbered(ids, self.cells.vocabulary)
        return found.map(_filled) if "" in found.vocabulary else found

    @property
    def path(self) -> StrPath:
        return self.faults.path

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
    return np.array(numbers, np.int32)[column.ids]


def _filled(cell: str) -> str:
    return cell or "_"


def read_grids(blocks: Iterable[Block], faults: Faults, columns: int = 10) -> Iterator[Grid]:
    """`columns` is how many cells of a multiword token or an empty node are kept."""
    path = faults.path
    pending = b""
    first_line = 1
    for block in blocks:
        data = pending + block.data
        whole = _WHOLE_SENTENCES.match(data)
        cut = whole.end() if whole else 0
        pending = data[cut:]
        if cut:
            grid, lines = _parse(Block(path, first_line, data[:cut]), faults, columns)
            yield grid
            first_line += lines
        elif len(pending) > 4 * BLOCK_BYTES:
            raise InputError(path, first_line, "no blank line ends the sentence that starts here")
    if pending:
        yield _parse(Block(path, first_line, pending), faults, columns)[0]


def _parse(block: Block, faults: Faults, columns: int) -> tuple[Grid, int]:
    """The block's grid, and its number of lines."""
    first_line = block.first_line
    row_offsets, cells = split_cells(block, at_spaces=False)
    cells = _without_stray_spaces(cells, row_offsets, first_line, faults)
    identifiers = renumbered(cells.ids[row_offsets[:-1]], cells.vocabulary)
    if "# text =" in identifiers.vocabulary and _EMPTY_TEXT.search(block.data):
        data = _EMPTY_TEXT.sub(f"{EMPTY_LINE}\n".encode(), block.data)
        return _parse(block._replace(data=data), faults, columns)
    if EMPTY_LINE in identifiers.vocabulary and _STAND_IN.search(block.data):
        return _parse(block._replace(data=_STAND_IN.sub(rb"\1", block.data)), faults, columns)
    numbers, widths = whole_numbers(identifiers), np.diff(row_offsets)
    is_blank = identifiers.matches({""}) & (widths == 1)
    is_word = numbers >= 0

    # A sentence starts at a word numbered 1, so stray blank lines change nothing.
    opens = (numbers == 1) | identifiers.matches({EMPTY_LINE})
    sentence_of_line = np.cumsum(opens) - 1
    words = np.flatnonzero(is_word)
    others = np.flatnonzero(~is_word & ~is_blank)
    other_text = Tokens(row_offsets, cells).select(others)
    sentence_of_word = np.maximum(sentence_of_line[words], 0)
    count = max(int(opens.sum()), int(len(words) > 0))
    offsets = offsets_of(np.bincount(sentence_of_word, minlength=count))
    placed = _place_other_lines(
        faults, offsets, others + first_line, other_text, sentence_of_line[others], columns
    )
    grid = Grid(
        faults,
        block,
        offsets,
        words + first_line,
        widths[words],
        row_offsets[words],
        cells,
        placed,
    )
    _check_numbering(grid, numbers[words])
    return grid, len(widths)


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


def _place_other_lines(
    faults: Faults,
    offsets: np.ndarray,
    line_numbers: np.ndarray,
    lines: Tokens,
    sentences_before: np.ndarray,
    columns: int,
) -> Tokens:
    """Give each comment, multiword token and empty node to its sentence."""
    lengths = np.diff(offsets).tolist()
    owners, placed = [], []
    for number, cells, sentence in zip(
        line_numbers.tolist(), lines, sentences_before.tolist(), strict=True
    ):
        line = "\t".join(cells)
        if line.startswith("#"):
            if line != EMPTY_LINE and sentence + 1 < len(lengths):
                owners.append(sentence + 1)
                placed.append(line)
            continue
        span = _RANGE.fullmatch(cells[0])
        if not span and not _EMPTY_NODE.fullmatch(cells[0]):
            cause = f"expected a word number and a tab, but the line starts {line[:30]!r}"
            faults.refuse(number, cause)
            continue
        if len(cells) < 2:
            faults.refuse(number, f"token {cells[0]} has no form")
            continue
        sentence += cells[0].startswith(("1-", "0."))
        first, last = map(int, span.groups()) if span else (int(float(cells[0])),) * 2
        if not 0 <= sentence < len(lengths) or not bool(span) <= first <= last <= lengths[sentence]:
            faults.refuse(number, f"token {cells[0]} lies outside its sentence")
            continue
        owners.append(sentence)
        placed.append("\t".join([*map(_filled, cells), *"_" * (10 - len(cells))][:columns]))
    counts = np.bincount(np.array(owners, np.int64), minlength=len(lengths))
    in_order = (placed[at] for at in np.argsort(owners, kind="stable").tolist())
    return Tokens(offsets_of(counts), Column.from_strings(in_order))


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
