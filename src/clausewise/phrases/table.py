"""The phrase table with its reordering scores: a trie of source phrases over rows of entries."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clausewise.phrases.kernels import read_only
from clausewise.store import Bundle

KIND = "phrase-table"
FIRST_ENTRY = 2  # the third column of the trie

# The columns of an entry. Scores are multiples of SCORE_UNIT.
TARGET_LENGTH, FIRST_ORIENTATION, FIRST_FEATURE = 0, 1, 9
SCORE_UNIT = 1 / 256

# The columns of the target corpus.
TARGET_WORD, BILINGUAL_WORD = range(2)


class TableArrays(NamedTuple):
    """An entry's target phrase is not stored: the entry points to an example in the corpus."""

    nodes: np.ndarray
    entries: np.ndarray  # int16
    examples: np.ndarray  # where each entry's target phrase starts in `corpus`
    corpus: np.ndarray


@dataclass(frozen=True, eq=False)
class PhraseTable:
    source_vocabulary: list[str]
    target_vocabulary: list[str]
    feature_names: list[str]
    max_length: int
    arrays: TableArrays
    bilingual_model: np.ndarray  # the nodes of a language model over BILINGUAL_WORD

    @cached_property
    def source_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.source_vocabulary)}

    @cached_property
    def target_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.target_vocabulary)}

    def translates(self, word: str) -> bool:
        """Whether the word has a translation on its own."""
        node = self.source_numbers.get(word)
        nodes = self.arrays.nodes
        return node is not None and bool(nodes[node, FIRST_ENTRY] < nodes[node + 1, FIRST_ENTRY])

    def to_bundle(self) -> Bundle:
        return Bundle(
            metadata={"features": self.feature_names, "max_length": self.max_length},
            arrays={**self.arrays._asdict(), "bilingual_model": self.bilingual_model},
            strings={"source": self.source_vocabulary, "target": self.target_vocabulary},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(
            bundle.strings["source"],
            bundle.strings["target"],
            bundle.metadata["features"],
            bundle.metadata["max_length"],
            TableArrays(*(read_only(bundle.arrays[name]) for name in TableArrays._fields)),
            read_only(bundle.arrays["bilingual_model"]),
        )
