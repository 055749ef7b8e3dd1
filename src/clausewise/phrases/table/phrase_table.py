"""The phrase table with its reordering scores: a trie of source phrases over rows of entries."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from clausewise.phrases.lm.language_model import LanguageModel, stored_nodes, word_count
from clausewise.phrases.lm.ngrams import FIRST_CHILD, find_child, has_sound_children
from clausewise.phrases.packing import Packed, pack, read_row, stored_rows, stored_table
from clausewise.runtime.kernels import int64, lean_kernel
from clausewise.store import Bundle

KIND = "phrase-table"
FIRST_ENTRY = 2  # the third column of the trie

# The columns of an entry. Its example starts at EXAMPLE in the target corpus, and at SOURCE_START
# in its source sentence. Scores are multiples of SCORE_UNIT.
EXAMPLE, SOURCE_START, TARGET_LENGTH, FIRST_ORIENTATION, FIRST_FEATURE = 0, 1, 2, 3, 11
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

# The columns of the target corpus. Bit i of LINK_BITS is a link to source word FIRST_LINK + i.
TARGET_WORD, BILINGUAL_WORD, FIRST_LINK, LINK_BITS = range(4)
CORPUS_COLUMNS = 4
ALL_LINKS = -1  # the bits of a word whose links are not known
_CONVERTED_ROWS = 100_000
_NUMBERED_SETS = 256


class TableArrays(NamedTuple):
    """A phrase table's arrays. An entry stores no target phrase, but points to an example of it."""

    nodes: np.ndarray
    entries: Packed
    corpus: Packed


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """The translations of each source phrase, with their feature and reordering scores."""

    source_vocabulary: list[str]
    target_vocabulary: list[str]
    feature_names: list[str]
    max_length: int
    arrays: TableArrays
    # Formats 1 to 3 have a model of BILINGUAL_WORD: a target word joined with its linked words.
    bilingual_model: LanguageModel | None = None

    @cached_property
    def source_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.source_vocabulary)}

    @cached_property
    def target_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.target_vocabulary)}

    def word_number(self, word: str) -> int:
        """A target word's number. One that the table lacks gets a hash, to compare outputs by."""
        word = word.lower()
        number = self.target_numbers.get(word)
        return number if number is not None else 2**30 + zlib.crc32(word.encode()) % 2**30

    @cached_property
    def numbered(self) -> Callable[[frozenset[str]], np.ndarray]:
        """The sorted numbers of a set of target words. Sets that come again cost nothing."""
        return lru_cache(_NUMBERED_SETS)(
            lambda words: np.array(sorted(map(self.word_number, words)), np.int32)
        )

    def translates(self, word: str) -> bool:
        """Whether the word has a translation on its own."""
        node = self.source_numbers.get(word)
        nodes = self.arrays.nodes
        return node is not None and bool(nodes[node, FIRST_ENTRY] < nodes[node + 1, FIRST_ENTRY])

    def translations(self, phrase: Sequence[str]) -> list[list[str]]:
        """The stored translations of exactly these lower-case words, best first."""
        numbers = [self.source_numbers.get(word, -1) for word in phrase]
        node = _node_of(self.arrays.nodes, np.array(numbers, np.int64)) if numbers else -1
        if node < 0:
            return []
        first, stop = self.arrays.nodes[node : node + 2, FIRST_ENTRY].tolist()
        words = np.full((stop - first, self.max_length), -1, np.int32)
        _read_words(self.arrays, first, words, np.empty(TARGET_LENGTH + 1, np.int32))
        return [[self.target_vocabulary[n] for n in own if n >= 0] for own in words.tolist()]

    def to_bundle(self) -> Bundle:
        nodes, entries, corpus = self.arrays
        tables = {"nodes": pack([nodes], FIRST_ENTRY + 1), "entries": entries, "corpus": corpus}
        if model := self.bilingual_model:
            tables["bilingual_model"] = pack([model.nodes], model.nodes.shape[1])
        return Bundle(
            metadata={"features": self.feature_names, "max_length": self.max_length},
            strings={"source": self.source_vocabulary, "target": self.target_vocabulary},
            parts={name: table.to_bundle() for name, table in tables.items()},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        source, target = bundle.strings["source"], bundle.strings["target"]
        features = bundle.value("features", [set(FEATURES)])
        bundle.require(len(set(features)) == len(features), "features", "has repeats")
        max_length = bundle.value("max_length", range(1, 256))
        nodes = stored_rows(bundle, "nodes", len(source) + 1, FIRST_ENTRY + 1)
        entries, corpus = _stored_entries(bundle, FIRST_FEATURE + len(features))
        bilingual, bilingual_words, row = None, 1, np.empty(TARGET_LENGTH + 1, np.int32)
        if "bilingual_model" in {*bundle.arrays, *bundle.parts}:
            bilingual = LanguageModel([], stored_nodes(bundle, "bilingual_model"), [])
            bilingual_words = word_count(bilingual.nodes)
        bundle.require(_is_trie(nodes, entries.rows, len(source), max_length), "nodes")
        bundle.require(_has_examples(entries, corpus.rows, max_length, row), "entries or examples")
        bundle.require(_has_words(corpus, len(target), bilingual_words, row[:2]), "corpus")
        arrays = TableArrays(nodes, entries, corpus)
        return cls(source, target, features, max_length, arrays, bilingual)


def _stored_entries(bundle: Bundle, columns: int) -> tuple[Packed, Packed]:
    """The entries and the corpus. Formats 1 to 3 stored them unpacked, and with no links."""
    if "entries" in bundle.parts:
        entries = stored_table(bundle, "entries", columns)
        return entries, stored_table(bundle, "corpus", CORPUS_COLUMNS)
    scores = bundle.array("entries", np.int16, [None, columns - TARGET_LENGTH])
    examples = bundle.array("examples", np.int32, [len(scores)])
    words = bundle.array("corpus", np.int32, [None, 2])
    return (
        pack(_side_by_side(examples, np.zeros_like(examples), scores), columns),
        pack(_side_by_side(words, np.broadcast_to([0, ALL_LINKS], words.shape)), CORPUS_COLUMNS),
    )


def _side_by_side(*columns: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(columns[0]), _CONVERTED_ROWS):
        yield np.column_stack([column[start : start + _CONVERTED_ROWS] for column in columns])


@lean_kernel
def _node_of(nodes: np.ndarray, words: np.ndarray) -> int:
    node = words[0]
    for word in words[1:]:
        node = find_child(nodes, node, word) if node >= 0 else node
    return node


@lean_kernel
def _read_words(table: TableArrays, first: int, words: np.ndarray, row: np.ndarray) -> None:
    """Fill each row of `words` with the target phrase of an entry, from `first` on."""
    for index in range(len(words)):
        read_row(table.entries, first + index, row)
        for place in range(row[TARGET_LENGTH]):
            read_row(table.corpus, int64(row[EXAMPLE]) + place, words[index, place : place + 1])


@lean_kernel
def _is_trie(nodes: np.ndarray, entries: int, words: int, max_length: int) -> bool:
    """Whether the nodes share out the entries, and no phrase is longer than `max_length`."""
    last = len(nodes) - 1
    sound = (nodes[0, FIRST_CHILD] == words) & (nodes[last, FIRST_CHILD] == last)
    sound &= (nodes[0, FIRST_ENTRY] == 0) & (nodes[last, FIRST_ENTRY] == entries)
    for node in range(last):
        sound &= has_sound_children(nodes, node)
        sound &= nodes[node, FIRST_ENTRY] <= nodes[node + 1, FIRST_ENTRY]
    level_start = 0
    for _ in range(max_length if sound else 0):
        level_start = nodes[level_start, FIRST_CHILD]
    return sound and level_start == last


@lean_kernel
def _has_examples(entries: Packed, corpus_size: int, max_length: int, row: np.ndarray) -> bool:
    """Whether every entry's target phrase lies inside the corpus."""
    sound = True
    for entry in range(entries.rows):
        read_row(entries, entry, row)
        start, length = row[EXAMPLE], row[TARGET_LENGTH]
        sound &= (length > 0) & (length <= max_length)
        sound &= (start >= 0) & (start <= corpus_size - length)
    return sound


@lean_kernel
def _has_words(corpus: Packed, target_words: int, bilingual_words: int, row: np.ndarray) -> bool:
    """Whether every word of the corpus is in its vocabulary."""
    sound = True
    for position in range(corpus.rows):
        read_row(corpus, position, row)
        sound &= (row[TARGET_WORD] >= 0) & (row[TARGET_WORD] < target_words)
        sound &= (row[BILINGUAL_WORD] >= 0) & (row[BILINGUAL_WORD] < bilingual_words)
    return sound
