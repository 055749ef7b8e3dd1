"""A blind sheet on which people compare two systems, and the reading of filled sheets."""

import codecs
import csv
import hashlib
import io
import random
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.human_agreement import Judgements
from clausewise.files import read_json, write_json

ITEM, ANSWER = "item", "better (A, B or same)"
HEADER = [ITEM, "source", "reference", "A", "B", ANSWER]
# How an answer counts for the translation in column A.
_ANSWERS = {"a": 1, "b": -1, "same": 0, "equal": 0, "tie": 0, "=": 0}


class Item(NamedTuple):
    name: str
    source: str
    reference: str
    a: str
    b: str


@dataclass(frozen=True)
class Key:
    """What the judges of one sheet must not see: for each item, the system in column A."""

    systems: list[str]
    in_column_a: dict[str, str]
    checksum: str = ""  # of the sheet before anyone filled it in


def read_keys(path: Path) -> list[Key]:
    """The key of every sheet that was written with this file, the latest first."""
    try:
        stored = read_json(path)
        keys = []
        for entry in (stored, *dict(stored).get("earlier", [])):
            first, second = entry["systems"]
            keys.append(Key([first, second], dict(entry["in_column_a"]), entry.get("checksum", "")))
        return keys
    except (KeyError, TypeError, ValueError):
        raise InputError(path, None, "is not the key of a sheet") from None


def write_keys(path: Path, keys: Sequence[Key]) -> None:
    write_json(path, vars(keys[0]) | {"earlier": [vars(key) for key in keys[1:]]})


def draw_items(
    sources: Sequence[str],
    references: Sequence[str],
    outputs: Mapping[str, Sequence[str]],
    size: int,
    seed: int,
) -> tuple[list[Item], Key]:
    """Up to `size` sentences where two systems differ. Each system is A for half of them."""
    if len(outputs) != 2:
        raise ClausewiseError("a sheet compares exactly two different systems")
    systems, texts = list(outputs), list(outputs.values())
    if any("".join(lines).islower() for lines in texts):
        # Capitals would give the other system away.
        texts = [[line.lower() for line in lines] for lines in texts]
    differing = [
        line
        for line, (first, second) in enumerate(zip(*texts, strict=True))
        if first.lower().split() != second.lower().split()
    ]
    generator = random.Random(seed)
    lines = generator.sample(differing, min(size, len(differing)))
    sides = [number % 2 for number in range(len(lines))]
    generator.shuffle(sides)
    items, in_column_a = [], {}
    for number, (line, side) in enumerate(zip(lines, sides, strict=True), 1):
        cells = sources[line], references[line], texts[side][line], texts[1 - side][line]
        # The hash ties a row to its key; the letter keeps a spreadsheet from seeing a date.
        name = f"s{number}-{hashlib.sha256(repr(cells).encode()).hexdigest()[:6]}"
        items.append(Item(name, *cells))
        in_column_a[name] = systems[side]
    return items, Key(systems, in_column_a)


def read_judges(key_file: Path, sheets: Sequence[Path]) -> tuple[list[str], dict[str, Judgements]]:
    """The two systems, and each sheet's judgements by the key that was written with it."""
    keys, systems = read_keys(key_file), None
    judges: dict[str, Judgements] = {}
    for path in sheets:
        items = {name for _, name, _ in _answers(path)}
        key = max(keys, key=lambda key: len(items & key.in_column_a.keys()))
        systems = systems or key.systems
        if set(key.systems) != set(systems):
            cause = f"compares {' and '.join(key.systems)}, but {sheets[0]} other systems"
            raise InputError(path, None, cause)
        judges[str(path)] = read_judgements(path, replace(key, systems=systems))
    return systems or keys[0].systems, judges


def sheet_items(path: Path) -> set[str]:
    """The names of a sheet's items; none if the file is no sheet."""
    try:
        return {name for _, name, _ in _answers(path)} if path.is_file() else set()
    except InputError:
        return set()


def read_judgements(path: Path, key: Key) -> dict[str, int]:
    """For each answered item: 1 if the key's second system won, -1 if the first, 0 for a tie."""
    judgements, seen = {}, set()
    for line, name, answer in _answers(path):
        if name not in key.in_column_a:
            raise InputError(path, line, f"item {name!r} is not in the key: is it another sheet's?")
        if name in seen:
            raise InputError(path, line, f"item {name} occurs twice")
        seen.add(name)
        if answer in _ANSWERS:
            second_is_a = key.in_column_a[name] == key.systems[1]
            judgements[name] = _ANSWERS[answer] * (1 if second_is_a else -1)
        elif answer:
            raise InputError(path, line, f"the answer {answer!r} is not A, B or same")
    if not judgements:
        raise InputError(path, None, f"the column {ANSWER!r} holds no answers")
    return judgements


def _answers(path: Path) -> list[tuple[int, str, str]]:
    """Row number, item and answer, from under the header, wherever its two columns are."""
    for grid in _grids(path):
        rows = [list(map(_plain, row)) for row in grid]
        for top, header in enumerate(rows):
            if ITEM in header and ANSWER.lower() in header:
                item, choice = header.index(ITEM), header.index(ANSWER.lower())
                padded = (row + [""] * len(header) for row in rows[top + 1 :])
                cells = ((n, row[item], row[choice]) for n, row in enumerate(padded, top + 2))
                return [(number, name, answer) for number, name, answer in cells if name or answer]
    raise InputError(path, None, f"no row has the headings {ITEM!r} and {ANSWER!r}")


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().split()).rstrip(".")


def _grids(path: Path) -> list[list[list[str]]]:
    """Each tab of a workbook, or each way to cut a text file into cells."""
    if path.suffix.lower() == ".xlsx":
        from openpyxl import load_workbook

        try:
            tabs = load_workbook(path, data_only=True).worksheets
        except (BadZipFile, KeyError):
            raise InputError(path, None, "is not an Excel workbook") from None
        return [[[str(cell or "") for cell in row] for row in tab.values] for tab in tabs]
    data = path.read_bytes()
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Items and answers are ASCII, so any code page of a spreadsheet reads correctly.
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    try:
        return [list(csv.reader(io.StringIO(text, newline=""), delimiter=d)) for d in ",;\t"]
    except csv.Error as error:
        raise InputError(path, None, f"is neither CSV nor .xlsx: {error}") from None
