"""Text without what a spreadsheet adds to it: quotes around cells, and header rows."""

import re

from clausewise.corpus.formats.conll.conllu import COLUMNS, COLUMNS_COMMENT
from clausewise.corpus.formats.conll.grid import HEADER_ROW
from clausewise.corpus.formats.faults import Faults
from clausewise.files import Block

# The mark comes before the look behind it, so that the search can skip from mark to mark.
_QUOTED = re.compile(rb'"(?<![^\t\n]")((?:[^"\t\n]|"")*+)"(?![^\t\n])')
# What makes a spreadsheet quote a cell, or shows that it quotes them all.
_NEEDS_QUOTES = re.compile(rb'""|[,;]|^[_#]|^[0-9]+$')
_MANY_CELLS = 10
_WORD_ROW = re.compile(rb"(?m)^[0-9][-.0-9]* *\t")


def without_spreadsheet_marks(block: Block, faults: Faults) -> Block:
    """The block without quotes around cells. A header at the top, and any title, become blank."""
    data = _unquoted(block, faults)
    first_row = _WORD_ROW.search(data)
    top = first_row.start() if first_row else len(data)
    if block.first_line == 1 and (header := HEADER_ROW.search(data, 0, top)):
        faults.mend(data.count(b"\n", 0, header.start()) + 1, "a header row, which is skipped")
        titles = re.sub(rb"(?m)^[^#\n].*", b"", data[: header.start()])
        data = titles + _as_comment(header[0]) + data[header.end() :]
    return block._replace(data=data)


def unquoted_sentences(block: Block) -> Block:
    """Cells of sentences without a spreadsheet's quotes. A sentence may also be a quotation.

    The signs are doubled marks, or quotes around many cells and around every one with a comma.
    """
    if not _quotes_only_cells(block.data):
        return block
    cells = _QUOTED.findall(block.data)
    is_usual = len(cells) >= _MANY_CELLS and b"," not in _QUOTED.sub(b"", block.data)
    is_quoted = is_usual or any(b'""' in cell for cell in cells)
    return block._replace(data=_without_quotes(block.data)) if is_quoted else block


def _unquoted(block: Block, faults: Faults) -> bytes:
    """CoNLL rows without a spreadsheet's quotes."""
    for cell in _QUOTED.finditer(block.data) if _quotes_only_cells(block.data) else ():
        if _NEEDS_QUOTES.search(cell[1]):
            line = block.first_line + block.data.count(b"\n", 0, cell.start())
            faults.mend(line, "cells are in a spreadsheet's quotes, which are taken off")
            return _without_quotes(block.data)
    return block.data


def _quotes_only_cells(data: bytes) -> bool:
    """Whether there are quotation marks, all in quoted cells. A text's own also stand elsewhere."""
    return b'"' in data and b'\t"\t' not in data and b'"' not in _QUOTED.sub(b"", data)


def _without_quotes(data: bytes) -> bytes:
    return _QUOTED.sub(lambda quoted: quoted[1].replace(b'""', b'"'), data)


def _as_comment(header: bytes) -> bytes:
    """The CoNLL-U Plus declaration for a header that reorders the columns; otherwise nothing."""
    names = ["ID", "FORM", *header.decode(errors="replace").upper().split()[2:]]
    moved = set(names) & set(COLUMNS) - {
        name for name, usual in zip(names, COLUMNS, strict=False) if name == usual
    }
    is_reordered = (moved or len(names) < 10) and "PLEMMA" not in names
    return f"{COLUMNS_COMMENT} {' '.join(names)}".encode() if is_reordered else b""
