"""The phrase table with its reordering scores: a trie of source phrases over rows of entries."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clausewise.patterns import at_least
from clausewise.phrases.lm.language_model import stored_nodes, word_count
from clausewise.phrases.lm.ngrams import FIRST_CHILD, has_sound_children
from clausewise.runtime.kernels import lean_kernel, read_only
from clausewise.store import Bundle

KIND = "phrase-table"
FIRST_ENTRY = 2  # the third column of the trie

# The columns of an entry. Scores are multiples of SCORE_UNIT.
TARGET_LENGTH, FIRST_ORIENTATION, FIRST_FEATURE = 0, 1, 9
SCORE_UNIT = 1 / 256
FEATURES = [
    "phrase_direct",
    "phrase_inverse",
    "lexical_direct",
    "lexical_inverse",
    "rarity",
    "unlinked_source",
    "unlinked_target",
    "domain",
]

# The columns of the target corpus.
TARGET_WORD, BILINGUAL_WORD = range(2)


class TableArrays(NamedTuple):
    """A phrase table's arrays. An entry stores no target phrase, but points to an example of it."""

    nodes: np.ndarray
    entries: np.ndarray  # int16
    examples: np.ndarray  # where each entry's target phrase starts in `corpus`
    corpus: np.ndarray


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """The translations of each source phrase, with their feature and reordering scores."""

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
        source, target = bundle.strings["source"], bundle.strings["target"]
        features = bundle.value("features", [set(FEATURES)])
        bundle.require(len(set(features)) == len(features), "features", "has repeats")
        max_length = bundle.value("max_length", range(1, 256))
        entries = bundle.array("entries", np.int16, [None, FIRST_FEATURE + len(features)])
        stored = (
            bundle.array("nodes", np.int32, [at_least(len(source) + 1), FIRST_ENTRY + 1]),
            entries,
            bundle.array("examples", np.int32, [len(entries)]),
            bundle.array("corpus", np.int32, [None, 2]),
        )
        arrays = TableArrays(*map(read_only, stored))
        bilingual = stored_nodes(bundle, "bilingual_model")
        bundle.require(_is_trie(arrays, len(source), max_length), "nodes")
        bundle.require(_has_examples(arrays, max_length), "entries or examples")
        bundle.require(_has_words(arrays.corpus, len(target), word_count(bilingual)), "corpus")
        return cls(source, target, features, max_length, arrays, bilingual)


@lean_kernel
def _is_trie(table: TableArrays, words: int, max_length: int) -> bool:
    """Whether the nodes share out the entries, and no phrase is longer than `max_length`."""
    nodes, last = table.nodes, len(table.nodes) - 1
    sound = (nodes[0, FIRST_CHILD] == words) & (nodes[last, FIRST_CHILD] == last)
    sound &= (nodes[0, FIRST_ENTRY] == 0) & (nodes[last, FIRST_ENTRY] == len(table.entries))
    for node in range(last):
        sound &= has_sound_children(nodes, node)
        sound &= nodes[node, FIRST_ENTRY] <= nodes[node + 1, FIRST_ENTRY]
    level_start = 0
    for _ in range(max_length if sound else 0):
        level_start = nodes[level_start, FIRST_CHILD]
    return sound and level_start == last


@lean_kernel
def _has_examples(table: TableArrays, max_length: int) -> bool:
    """Whether every entry's target phrase lies inside the corpus."""
    sound = True
    for entry in range(len(table.entries)):
        start, length = table.examples[entry], table.entries[entry, TARGET_LENGTH]
        sound &= (length > 0) & (length <= max_length)
        sound &= (start >= 0) & (start <= len(table.corpus) - length)
    return sound


@lean_kernel
def _has_words(corpus: np.ndarray, target_words: int, bilingual_words: int) -> bool:
    """Whether every word of the corpus is in its vocabulary."""
    sound = True
    for position in range(len(corpus)):
        word, bilingual = corpus[position, TARGET_WORD], corpus[position, BILINGUAL_WORD]
        sound &= (word >= 0) & (word < target_words)
        sound &= (bilingual >= 0) & (bilingual < bilingual_words)
    return sound
