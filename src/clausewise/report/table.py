"""A titled table, written for spreadsheets (TSV), people (Markdown) and papers (LaTeX)."""

import csv
import io
import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from itertools import takewhile
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise.errors import InputError
from clausewise.files import open_output, read_json, write_json, write_lines
from clausewise.report import escaping
from clausewise.report.cells import CELL_TYPES, DEFAULT_DECIMALS, draw

MAX_NAME_COLUMNS = 3
_FIGURE = re.compile(r"[<>≤≥~(]? ?[+−-]?\.?\d[^A-Za-z]*|[–—-]?|yes|no")


@dataclass
class Table:
    """A titled table with notes. The writers escape its text; None and NaN are empty cells."""

    title: str
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    bold: set[tuple[int, str]] = field(default_factory=set)
    """(row position, column name) of the cells to stress."""
    decimals: int | Mapping[str, int] = DEFAULT_DECIMALS
    """Digits shown for floats, overall or by column. The TSV keeps more."""

    @property
    def columns(self) -> list[str]:
        return [str(column) for column in self.frame.columns]

    def cells(self) -> list[list[str]]:
        """The rows as they are shown."""
        given = self.decimals
        by_column = dict.fromkeys(self.columns, given) if isinstance(given, int) else given
        digits = [by_column.get(column, DEFAULT_DECIMALS) for column in self.columns]
        return [list(map(draw, row, digits)) for row in self.frame.itertuples(index=False)]

    def marked_up(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        """The header and the rows, escaped, with stressed cells put in the template `bold`."""
        rows = [list(map(escape, row)) for row in (self.columns, *self.cells())]
        for position, name in self.bold:
            row, column = rows[position + 1], self.columns.index(name)
            row[column] = row[column] and bold % row[column]
        return rows

    def figure_columns(self) -> list[bool]:
        """Which columns hold only figures, and so line up on the right."""
        rows = self.cells()
        return [all(_FIGURE.fullmatch(row[n]) for row in rows) for n in range(len(self.columns))]

    def name_columns(self) -> int:
        """How many of the first columns it takes to tell the rows apart."""
        counts = range(1, min(MAX_NAME_COLUMNS + 1, len(self.columns)))
        return next((n for n in counts if not self.frame.iloc[:, :n].duplicated().any()), 1)

    def published_columns(self) -> int:
        """How many of the last columns hold a paper's figures, not ours."""
        return len(list(takewhile(lambda name: name.startswith("published"), self.columns[:0:-1])))


def _in_tsv(cell: Any) -> str:
    if pd.isna(cell) or not isinstance(cell, Real):
        return escaping.to_spreadsheet(draw(cell))
    return repr(float(f"{cell:.8g}")) if isinstance(cell, float) else str(cell)


def write_tsv(frame: pd.DataFrame, path: Path) -> None:
    """Write a frame that is safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_in_tsv, frame.columns))
    writer.writerows(map(_in_tsv, row) for row in frame.itertuples(index=False))
    write_lines(path, text.getvalue().split("\n")[:-1])


def read_tsv(path: Path) -> pd.DataFrame:
    """Read what `write_tsv` wrote. Only an empty cell is missing: `NA` is a word."""
    frame = pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""])
    frame = frame.rename(columns=escaping.from_spreadsheet)
    return frame.map(
        lambda cell: escaping.from_spreadsheet(cell) if isinstance(cell, str) else cell
    )


def markdown_lines(table: Table, level: int = 2) -> list[str]:
    header, *rows = table.marked_up(escaping.to_markdown, "**%s**")
    alignment = ["--:" if right else ":--" for right in table.figure_columns()]
    lines = [f"{'#' * level} {escaping.to_markdown(table.title)}", ""]
    lines += [f"| {' | '.join(row)} |" for row in (header, alignment, *rows)]
    for note in table.notes:
        lines += ["", escaping.to_markdown(note)]
    return lines


def latex_lines(table: Table) -> list[str]:
    cells = table.marked_up(escaping.to_latex, r"\textbf{%s}")
    header, *rows = (" & ".join(row) + r" \\" for row in cells)
    alignment = "".join("r" if right else "l" for right in table.figure_columns())
    lines = [r"% Needs \usepackage{booktabs}.", r"\begin{table}", r"\centering\small"]
    lines.append(rf"\caption{{{escaping.to_latex(table.title)}}}")
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule{}", header, r"\midrule{}"]
    lines += [*rows, r"\bottomrule", r"\end{tabular}"]
    lines += [rf"\par\smallskip{{\footnotesize {escaping.to_latex(note)}}}" for note in table.notes]
    return [*lines, r"\end{table}"]


def _in_json(cell: Any) -> Any:
    kind = type(cell).__name__
    return {"kind": kind, **asdict(cell)} if kind in CELL_TYPES else cell


def _from_json(cell: Any) -> Any:
    return CELL_TYPES[cell.pop("kind")](**cell) if isinstance(cell, dict) else cell


def write_table(table: Table, tsv_path: Path) -> None:
    """Write the TSV, the `.md` and `.tex` files beside it, and the whole table as `.json`."""
    tsv_path = Path(tsv_path)
    write_tsv(table.frame, tsv_path)
    write_lines(tsv_path.with_suffix(".md"), markdown_lines(table))
    write_lines(tsv_path.with_suffix(".tex"), latex_lines(table))
    data = {"title": table.title, "notes": table.notes, "columns": table.columns}
    rows = table.frame.astype(object).where(table.frame.notna(), None).to_dict("split")["data"]
    rows = [list(map(_in_json, row)) for row in rows]
    style = {"bold": sorted(table.bold), "decimals": table.decimals}
    write_json(tsv_path.with_suffix(".json"), {**data, "rows": rows, **style})


def write_named_table(table: Table, path: Path) -> list[Path]:
    """Write the file that a user named, and beside a TSV file the table's other two forms.

    Those end in a checksum, and replace only what is still as it was written here. The files that
    were left alone are returned.
    """
    forms = {".md": markdown_lines(table), ".tex": latex_lines(table)}
    if path.suffix in forms:
        write_lines(path, forms[path.suffix])
        return []
    write_tsv(table.frame, path)
    kept = []
    for suffix, lines in forms.items() if path.is_file() else ():
        beside = path.with_suffix(suffix)
        text = beside.read_bytes() if beside.exists() else None
        if text is None or text == _signed(text.rpartition(b"\n\n")[0], suffix):
            with open_output(beside) as stream:
                stream.write(_signed("\n".join(lines).encode(), suffix))
        else:
            kept.append(beside)
    return kept


def _signed(text: bytes, suffix: str) -> bytes:
    signature = f"Written by Clausewise, checksum {zlib.crc32(text):08x}"
    comment = f"% {signature}" if suffix == ".tex" else f"<!-- {signature} -->"
    return text + f"\n\n{comment}\n".encode()


def read_table(path: Path) -> Table:
    """Read a table from the JSON file that `write_table` put beside its other forms."""
    path = Path(path).with_suffix(".json")
    data = read_json(path)
    try:
        rows = [list(map(_from_json, row)) for row in data["rows"]]
        frame = pd.DataFrame(rows, columns=data["columns"], dtype=object)
        bold = set(map(tuple, data["bold"]))
        return Table(data["title"], frame, data["notes"], bold, data["decimals"])
    except (KeyError, TypeError, ValueError):
        raise InputError(path, None, "not a table that Clausewise wrote") from None
