"""Sentences of words, with no annotation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, starmap

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import Indices, join_offsets, offsets_of, select_rows


@dataclass(frozen=True, eq=False)
class Tokens:
    offsets: np.ndarray
    words: Column

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Tokens":
        listed = list(sentences)
        words = Column.from_strings(chain.from_iterable(listed))
        return cls(offsets_of([len(sentence) for sentence in listed]), words)

    @classmethod
    def concatenate(cls, parts: Sequence["Tokens"]) -> "Tokens":
        offsets = join_offsets([part.offsets for part in parts])
        return cls(offsets, Column.concatenate([part.words for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> list[str]:
        index = range(len(self))[index]
        return self.words.strings(self.offsets[index], self.offsets[index + 1])

    def __iter__(self) -> Iterator[list[str]]:
        return starmap(self.words.strings, pairwise(self.offsets.tolist()))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def select(self, sentences: Indices) -> "Tokens":
        offsets, words = select_rows(self.offsets, sentences)
        return Tokens(offsets, self.words.take(words))

    def lowered(self) -> "Tokens":
        return Tokens(self.offsets, self.words.lowered())
