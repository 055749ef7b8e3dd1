"""Whether a file holds CoNLL rows or sentences. A table of any other kind is refused."""

import re
from collections import Counter
from collections.abc import Iterator

from clausewise.corpus.formats.conll.grid import EMPTY_LINE
from clausewise.errors import InputError
from clausewise.files import Block

_SAMPLE_BYTES = 20_000
_CONLL_COMMENT = re.compile(rf"{EMPTY_LINE}$|# ?global\.columns ?=")
_WORD_ROW = re.compile(r' *"?[0-9][-.0-9]*"?[^\S\t]*(?:\t.*?){4}')
# A row parted by spaces counts too, so that it gets an error and is not taken for a sentence.
_SPACED_ROW = re.compile(r"1(?: +\S+){4} +(?:_|\S+=\S+) +[0-9]+ +[a-z:]+(?: +\S+){2}")
_WHOLE_JSON = re.compile(rb'\s*(?:\[\s*\{\s*|\{[ \t]*\n\s*)"[^"\n]*"\s*:')
_NUMBER = re.compile(r'"?[0-9]{1,4}"?')
_PLACEHOLDER = re.compile(r"_|\S*\*\S*|O|[BI]-\w+")
_SEPARATORS = {"spaces": None, "commas": ",", "semicolons": ";"}


def is_conll(first: Block) -> bool:
    """Whether a file starts with CoNLL rows. A title or a header may stand above them."""
    lines, rows = _sample(first)
    top = min(rows, default=len(lines) + 1)
    if any(map(_CONLL_COMMENT.match, lines[:top])):
        return True
    if not rows:
        return False
    words = sum(bool(_WORD_ROW.match(row)) for row in rows.values())
    return bool(
        _WORD_ROW.match(rows[top]) or _SPACED_ROW.match(rows[top]) or 2 * words >= len(rows)
    )


def check_is_not_json(first: Block) -> None:
    """Refuse JSON that is one value over many lines, or one list, as `json.dump` writes it."""
    if _WHOLE_JSON.match(first.data):
        cause = "is JSON, but not JSON Lines; write each record on one line, with no list around"
        raise InputError(first.path, 1, f"{cause} them")


def check_is_text(first: Block) -> None:
    """Refuse a table that would pass for a sentence on each line."""
    _, rows = _sample(first)
    for kind in _table_kinds(list(rows.values())) if rows else ():
        cause = f"is {kind}, not CoNLL or a sentence on each line; see docs/formats.md"
        raise InputError(first.path, min(rows), cause)


def _sample(first: Block) -> tuple[list[str], dict[int, str]]:
    """The first lines, and by their numbers those that are neither blank nor comments."""
    lines = first.data[:_SAMPLE_BYTES].decode(errors="replace").split("\n")[:-1]
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    return lines, {number: line for number, line in filled if not line.startswith(("#", '"#'))}


def _table_kinds(rows: list[str]) -> Iterator[str]:
    most = max(0.9 * len(rows), 2)
    if rows[0].startswith("<?xml"):
        yield "XML"
    if all(row.startswith('{"') and row.rstrip().endswith("}") for row in rows):
        yield "JSON Lines"
    tabs, count = Counter(row.strip().count("\t") for row in rows).most_common(1)[0]
    numbered = sum(bool(re.match(r"[0-9]+\t.*\S", row)) for row in rows)
    # Tabs may also part the words of tokenised text, but not equally many on every line.
    if (tabs and count >= max(most, 3)) or numbered >= most:
        yield "a table with tabs between its columns"
    for name, separator in _SEPARATORS.items():
        cells = [row.split(separator) for row in rows]
        # CoNLL saved as CSV, whose cells may hold the separator too.
        words = sum(len(row) >= 10 and bool(_NUMBER.fullmatch(row[0])) for row in cells)
        if separator and words >= max(len(rows) / 2, 2) and any("_" in row for row in rows):
            yield f"a table with {name} between its columns"
        if sum(len(row) > 1 and any(map(_PLACEHOLDER.fullmatch, row[1:])) for row in cells) >= most:
            widths = [len(row) for row in cells]
            if 2 * sum(map(int.__eq__, widths, widths[1:])) >= len(rows) - 1:
                yield f"a table with {name} between its columns"
