"""CoNLL text without what a spreadsheet adds to it: quotes around cells, and header rows."""

import re

from clausewise.corpus.formats.conll.plus import COLUMNS_COMMENT, STANDARD_COLUMNS
from clausewise.corpus.formats.faults import Faults
from clausewise.files import Block

_QUOTED = re.compile(rb'(?<![^\t\n])"((?:[^"\t\n]|"")*+)"(?![^\t\n])')
# What makes a spreadsheet quote a cell, or shows that it quotes them all.
_NEEDS_QUOTES = re.compile(rb'""|[,;]|^[_#]|^[0-9]+$')
_HEADER = re.compile(rb"(?im)^ *(?:id|nr?o?\.?|index) *\t *(?:form|word|token) *\t.*$")
_WORD_ROW = re.compile(rb"(?m)^[0-9][-.0-9]* *\t")


def without_spreadsheet_marks(block: Block, faults: Faults) -> Block:
    """The same lines. A header row, and any title above it, become blank."""
    data = _unquoted(block, faults)
    first_row = _WORD_ROW.search(data)
    top = first_row.start() if first_row else len(data)
    if block.first_line == 1 and (header := _HEADER.search(data, 0, top)):
        faults.mend(data.count(b"\n", 0, header.start()) + 1, "a header row, which is skipped")
        titles = re.sub(rb"(?m)^[^#\n].*", b"", data[: header.start()])
        data = titles + _as_comment(header[0]) + data[header.end() :]
    if re.search(rb"\n[Ii][Dd]\t", data):
        data = _HEADER.sub(b"", data)
    return block._replace(data=data)


def _unquoted(block: Block, faults: Faults) -> bytes:
    """A treebank's own quotation marks are not all around whole cells, and not doubled."""
    data = block.data
    if b'"' not in data or b'\t"\t' in data or b'"' in _QUOTED.sub(b"", data):
        return data
    for cell in _QUOTED.finditer(data):
        if _NEEDS_QUOTES.search(cell[1]):
            line = block.first_line + data.count(b"\n", 0, cell.start())
            faults.mend(line, "cells are in a spreadsheet's quotes, which are taken off")
            return _QUOTED.sub(lambda quoted: quoted[1].replace(b'""', b'"'), data)
    return data


def _as_comment(header: bytes) -> bytes:
    """A header that gives CoNLL-U's columns another order says what CoNLL-U Plus would."""
    names = ["ID", "FORM", *header.decode(errors="replace").upper().split()[2:]]
    moved = set(names) & set(STANDARD_COLUMNS) - {
        name for name, usual in zip(names, STANDARD_COLUMNS, strict=False) if name == usual
    }
    is_reordered = (moved or len(names) < 10) and "PLEMMA" not in names
    return f"{COLUMNS_COMMENT} {' '.join(names)}".encode() if is_reordered else b""
