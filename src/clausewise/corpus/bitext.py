"""Parallel text. Its two sides must never slide against each other."""

import re
from dataclasses import dataclass

from clausewise.corpus.checks.bitext import check_bitext, check_parallel
from clausewise.corpus.formats.io import read_tokens, read_treebank
from clausewise.corpus.formats.parquet import is_parquet
from clausewise.corpus.formats.text import tokenised_lines
from clausewise.corpus.links import Links, read_links
from clausewise.corpus.ragged import Indices
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, StrPath, read_lines
from clausewise.runtime.threads import thread_map

OTHER_SIDE = "its other side"  # in errors about a file that holds both
_SEPARATORS = {"` ||| `": re.compile(r"(?<![^ ])\|\|\|(?![^ ])"), "tab": re.compile("\t")}


@dataclass(frozen=True, eq=False)
class Bitext:
    source: Treebank
    target: Treebank
    links: Links

    def __len__(self) -> int:
        return len(self.source)

    def flipped(self) -> "Bitext":
        return Bitext(self.target, self.source, self.links.flipped())

    def select(self, pairs: Indices) -> "Bitext":
        return Bitext(
            self.source.select(pairs), self.target.select(pairs), self.links.select(pairs)
        )


def read_bitext(source: StrPath, target: StrPath, links: StrPath) -> Bitext:
    source_trees, target_trees = read_treebank(source), read_treebank(target)
    _check_files(source, source_trees, target, target_trees)
    return Bitext(source_trees, target_trees, read_links(links, source_trees, target_trees))


def read_joined_lines(
    path: StrPath, ambiguous: list[int] | None = None
) -> tuple[list[str], list[str]]:
    """Both sides from one file, parted by whichever of ` ||| ` and a tab more lines have.

    Given `ambiguous`, a few lines that cannot be parted are listed there and read as empty.
    """
    lines = read_lines(path)
    counts = {
        name: sum(separator.search(line) is not None for line in lines if line.strip())
        for name, separator in _SEPARATORS.items()
    }
    name = max(counts, key=counts.__getitem__)
    if counts[name] and len(set(counts.values())) == 1:
        cause = "its lines have both a tab and ` ||| `, so either could part the two sides"
        raise InputError(path, 1, f"{cause}; use two files")
    sources, targets = [], []
    for number, line in enumerate(lines, 1):
        sides = _SEPARATORS[name].split(line) if line.strip() else ["", ""]
        if not "".join(sides[2:]).strip():  # Spreadsheets save empty columns.
            sides = sides[:2]
        if len(sides) != 2 and ambiguous is not None and len(ambiguous) < len(lines) // 100:
            ambiguous.append(number - 1)
            sides = ["", ""]
        if len(sides) != 2:
            wanted = name if counts[name] else "tab or ` ||| `"
            cause = f"expected one {wanted} between the two sides, found {len(sides) - 1}"
            raise InputError(path, number, f"{cause}; two files can hold any text")
        sources.append(sides[0].strip(" "))
        targets.append(sides[1].strip(" "))
    return sources, targets


def read_parallel_tokens(
    source: StrPath, target: StrPath | None = None, threads: int = 1
) -> tuple[Tokens, Tokens]:
    """The words of two files, or of one file that holds both sides."""
    if target is None:
        first, second = (
            tokenised_lines(Block.of_lines(source, side)) for side in read_joined_lines(source)
        )
        check_bitext(OTHER_SIDE, first, source, second)
        return first, second
    first, second = thread_map(read_tokens, (source, target), threads)
    _check_files(source, first, target, second)
    return first, second


def _check_files(
    source_path: StrPath, source: Tokens | Treebank, target_path: StrPath, target: Tokens | Treebank
) -> None:
    # The workflow's Parquet was checked when it was imported.
    is_checked = is_parquet(source_path) and is_parquet(target_path)
    (check_parallel if is_checked else check_bitext)(source_path, source, target_path, target)
