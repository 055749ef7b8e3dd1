"""Lines with both sides, parted by a tab or by ` ||| `."""

import re
from collections.abc import Sequence

from clausewise.errors import InputError
from clausewise.files import StrPath

_SEPARATORS = {"` ||| `": re.compile(r"(?<![^ ])\|\|\|(?![^ ])"), "tab": re.compile("\t")}


def split_columns(
    path: StrPath, lines: list[str], numbers: Sequence[int], lenient: bool
) -> tuple[list[str], list[str], list[int]]:
    """The two sides, parted by whichever separator more lines have, and the ambiguous pairs.

    A line that cannot be parted is an error, but if `lenient` a few such are read as empty.
    """
    counts = {
        name: sum(separator.search(line) is not None for line in lines if line.strip())
        for name, separator in _SEPARATORS.items()
    }
    name = max(counts, key=counts.__getitem__)
    if counts[name] and len(set(counts.values())) == 1:
        cause = "its lines have both a tab and ` ||| `, so either could part the two sides"
        raise InputError(path, numbers[0], f"{cause}; use two files")
    sources, targets = [], []
    ambiguous: dict[int, int] = {}  # the separators on each such line
    for index, line in enumerate(lines):
        sides = _SEPARATORS[name].split(line) if line.strip() else ["", ""]
        if not "".join(sides[2:]).strip():  # Spreadsheets save empty columns.
            sides = sides[:2]
        if len(sides) != 2:
            ambiguous[index], sides = len(sides) - 1, ["", ""]
        if len(ambiguous) > lenient * len(lines) // 100:
            first, found = next(iter(ambiguous.items()))
            wanted = name if counts[name] else "tab or ` ||| `"
            cause = f"expected one {wanted} between the two sides, found {found}"
            raise InputError(path, numbers[first], f"{cause}; two files can hold any text")
        sources.append(sides[0].strip(" "))
        targets.append(sides[1].strip(" "))
    return sources, targets, list(ambiguous)
