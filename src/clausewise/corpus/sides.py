"""One language's sentences as a user gives them: trees, or lines of raw text."""

from collections.abc import Sequence, Sized
from itertools import chain
from typing import TypeVar, cast

import numpy as np

from clausewise.corpus.ragged import Indices, as_indices
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank

Side = Treebank | list[str]
AnySide = TypeVar("AnySide", bound=Side | Tokens)


def select_side(side: AnySide, sentences: Indices) -> AnySide:
    if isinstance(side, list):
        return cast(AnySide, [side[index] for index in as_indices(sentences).tolist()])
    return cast(AnySide, side.select(sentences))


def join_sides(parts: Sequence[Side]) -> Side:
    if parts and isinstance(parts[0], Treebank):
        return Treebank.concatenate(cast(list[Treebank], parts))
    return list(chain.from_iterable(cast(list[list[str]], parts)))


def side_text(side: Side) -> list[str]:
    return [sentence.text() for sentence in side] if isinstance(side, Treebank) else side


def words_of(side: Tokens | Treebank) -> Tokens:
    return side.tokens() if isinstance(side, Treebank) else side


def first_lines(side: Sized, before: int = 0) -> np.ndarray:
    """The line of each sentence's first word; outside CoNLL, its number, after `before` others."""
    if isinstance(side, Treebank | Tokens) and side.line_numbers is not None and side.offsets[-1]:
        return side.line_numbers.take(side.offsets[:-1], mode="clip")
    return np.arange(before + 1, before + len(side) + 1, dtype=np.int32)


def line_at(lines: np.ndarray, sentence: int) -> int:
    """One of the `first_lines`. A missing sentence is put just after the start of the last."""
    return int(lines[sentence] if sentence < len(lines) else lines.max(initial=0) + 1)
