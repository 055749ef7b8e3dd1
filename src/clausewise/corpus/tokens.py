"""Sentences of words, with no annotation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import Indices, Rows, join_offsets, offsets_of, select_rows

# Parsing and alignment are quadratic in a sentence's length. A longer line is nearly always a
# whole document that was never split.
MAX_SENTENCE_WORDS = 5000


def too_long(words: int) -> str:
    return f"{words:,} words in one sentence, over the limit of {MAX_SENTENCE_WORDS:,}; split it"


@dataclass(frozen=True, eq=False)
class Tokens(Rows[list[str]]):
    """Sentences as one column of words."""

    offsets: np.ndarray
    words: Column
    line_numbers: np.ndarray | None = None  # of each word, if it had a row in a CoNLL file

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Tokens":
        listed = list(sentences)
        words = Column.from_strings(chain.from_iterable(listed))
        return cls(offsets_of([len(sentence) for sentence in listed]), words)

    @classmethod
    def concatenate(cls, parts: Sequence["Tokens"]) -> "Tokens":
        offsets = join_offsets([part.offsets for part in parts])
        lines = [part.line_numbers for part in parts if part.line_numbers is not None]
        numbers = np.concatenate(lines) if lines and len(lines) == len(parts) else None
        return cls(offsets, Column.concatenate([part.words for part in parts]), numbers)

    def _row(self, index: int, start: int, stop: int) -> list[str]:
        return self.words.strings(start, stop)

    def select(self, sentences: Indices) -> "Tokens":
        offsets, words = select_rows(self.offsets, sentences)
        return Tokens(offsets, self.words.take(words))

    def lowered(self) -> "Tokens":
        return Tokens(self.offsets, self.words.lowered())
