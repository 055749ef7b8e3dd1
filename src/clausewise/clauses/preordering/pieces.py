"""Sentences whose words have been split, with the tree that the pieces inherit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import Indices, offsets_of, row_of, select_rows
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank

ENDING = "+"  # opens a piece that was the ending of a word
NEGATION = "+¬"  # stands for an affix that negates


def is_ending(piece: str) -> bool:
    return piece == NEGATION or (piece.startswith(ENDING) and piece[1:2].isalpha())


@dataclass(frozen=True, eq=False)
class Pieces:
    """The pieces of the words of some trees, which may be unparsed.

    Word `w` has the pieces `starts[w]` to `starts[w + 1]`: one or more stems, then any endings.
    """

    trees: Treebank
    starts: np.ndarray
    text: Column

    @classmethod
    def unsplit(cls, trees: Treebank) -> Self:
        return cls(trees, np.arange(len(trees.form) + 1), trees.form)

    def __len__(self) -> int:
        return len(self.trees)

    def select(self, sentences: Indices) -> "Pieces":
        starts, pieces = select_rows(self.starts, select_rows(self.trees.offsets, sentences)[1])
        return Pieces(self.trees.select(sentences), starts, self.text.take(pieces).compacted())

    def negated(self, words: np.ndarray) -> "Pieces":
        """The pieces with one more for the negation of each word in a mask."""
        text = Column.concatenate([self.text, Column.constant(NEGATION, 1)])
        ids = np.insert(text.ids[:-1], self.starts[1:][words], text.ids[-1])
        return Pieces(self.trees, self.starts + offsets_of(words), Column(ids, text.vocabulary))

    def tags(self) -> Column:
        """Each stem's UPOS tag. An ending has that of a particle."""
        endings = np.flatnonzero(self.endings)
        return self.trees.upos.take(self.word).changed(
            endings, Column.constant("PART", len(endings))
        )

    def tokens(self, order: np.ndarray | None = None) -> Tokens:
        return Tokens(self.offsets, self.text if order is None else self.text.take(order))

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each sentence's pieces start."""
        return self.starts[self.trees.offsets]

    @cached_property
    def word(self) -> np.ndarray:
        return row_of(self.starts)

    @cached_property
    def endings(self) -> np.ndarray:
        """A mask of the pieces that are endings."""
        mask = self.text.satisfies(is_ending)
        mask[self.starts[:-1]] = False
        return mask

    @cached_property
    def main(self) -> np.ndarray:
        """Each word's last stem, which takes the word's place in the tree."""
        return self.starts[:-1] + np.diff(offsets_of(~self.endings)[self.starts]) - 1

    @cached_property
    def parent(self) -> np.ndarray:
        """Each piece's head, or -1. A word's other pieces depend on its main one."""
        parents, heads = self.main[self.word], self.trees.parent
        parents[self.main] = np.where(heads < 0, -1, self.main[heads])
        return parents


def order_within(order: np.ndarray, offsets: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """A corpus-wide order, as it is among some of the sentences on their own."""
    chosen = select_rows(offsets, sentences)[1]
    return order[chosen] - chosen + np.arange(len(chosen))
