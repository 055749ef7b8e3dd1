"""Parallel text. Its two sides must never slide against each other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

import numpy as np

from clausewise.corpus.checks.bitext import check_bitext, check_parallel
from clausewise.corpus.formats.io import read_side, read_tokens, read_treebank
from clausewise.corpus.formats.parquet import is_parquet
from clausewise.corpus.links import Links, read_links
from clausewise.corpus.ragged import Indices
from clausewise.corpus.sides import AnySide, Side, select_side
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.runtime.threads import thread_map


@dataclass(frozen=True, eq=False)
class ParallelText(Generic[AnySide]):
    """Sentence pairs as trees, words or lines, with whatever word links they have."""

    source: AnySide
    target: AnySide
    links: Links

    def __len__(self) -> int:
        return len(self.source)

    def flipped(self) -> "ParallelText[AnySide]":
        return ParallelText(self.target, self.source, self.links.flipped())

    def select(self, pairs: Indices) -> "ParallelText[AnySide]":
        source, target = select_side(self.source, pairs), select_side(self.target, pairs)
        return ParallelText(source, target, self.links.select(pairs))

    def linked_positions(self: "Bitext | AlignedText") -> tuple[np.ndarray, np.ndarray]:
        """The corpus-wide source and target position of every link."""
        source = self.links.source_indices(self.source.offsets)
        return source, self.links.flipped().source_indices(self.target.offsets)


Bitext = ParallelText[Treebank]
AlignedText = ParallelText[Tokens]


def read_bitext(source: StrPath, target: StrPath, links: StrPath) -> Bitext:
    trees = _read_sides(read_treebank, source, target, threads=1)
    return ParallelText(*trees, read_links(links, *trees))


def read_parallel_text(
    source: StrPath, target: StrPath, links: StrPath | None
) -> ParallelText[Side]:
    """A user's two files of trees or of raw text, fully checked even if they are Parquet."""
    first, second = without_last_blanks(*thread_map(read_side, (source, target), 2))
    check_bitext(source, first, target, second)
    if links is None:
        return ParallelText(first, second, Links.none(len(first)))
    if not isinstance(first, Treebank) or not isinstance(second, Treebank):
        cause = "links need CoNLL-U on both sides, since parsing raw text changes its words"
        raise InputError(links, None, cause)
    return ParallelText(first, second, read_links(links, first, second))


def without_last_blanks(source: Side, target: Side) -> tuple[Side, Side]:
    """The sides, less any blank lines that one has after the other's end."""

    def trimmed(side: Side, size: int) -> Side:
        is_padded = isinstance(side, list) and not any(map(str.strip, side[size:]))
        return select_side(side, np.arange(size)) if is_padded and len(side) > size else side

    return trimmed(source, len(target)), trimmed(target, len(source))


def read_parallel_tokens(
    source: StrPath, target: StrPath, threads: int = 1
) -> tuple[Tokens, Tokens]:
    return _read_sides(read_tokens, source, target, threads)


def _read_sides(
    read: Callable[[StrPath], AnySide], source: StrPath, target: StrPath, threads: int
) -> tuple[AnySide, AnySide]:
    first, second = thread_map(read, (source, target), threads)
    # The workflow's Parquet was checked when it was imported.
    is_checked = is_parquet(source) and is_parquet(target)
    (check_parallel if is_checked else check_bitext)(source, first, target, second)
    return first, second
