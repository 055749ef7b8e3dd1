"""The word classes that an aligner's probabilities are about."""

import unicodedata
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.tokens import Tokens
from clausewise.store import Bundle


class EncodedText(NamedTuple):
    """One language of a bitext as class ids. The id `classes - 1` stands for an unknown word."""

    offsets: NDArray[np.int64]
    ids: NDArray[np.int32]
    spellings: NDArray[np.uint32]  # hashes of stems, which names and cognates share
    classes: int


def stem(word: str, length: int) -> str:
    """The first letters of a word, without accents; of a number or code, all but punctuation."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if not word.isalpha() and any(map(str.isdigit, word)):
        return "".join(filter(str.isalnum, word))
    return word[:length]


@dataclass(frozen=True)
class Vocabulary:
    """One language's word classes: each frequent word, and the stems of all the others."""

    words: list[str]
    stems: list[str]
    stem_length: int

    @classmethod
    def learn(cls, text: Tokens, min_count: int, stem_length: int) -> "Vocabulary":
        column = text.words.lowered()
        counts = np.bincount(column.ids, minlength=len(column.vocabulary))
        # Frequent words first, so that the busy ends of all tables stay in the cache.
        ranked = sorted(zip((-counts).tolist(), column.vocabulary, strict=True))
        words = [word for count, word in ranked if -count >= min_count]
        stems = (stem(word, stem_length) for count, word in ranked if 0 < -count < min_count)
        return cls(words, list(dict.fromkeys(stems)), stem_length)

    def __len__(self) -> int:
        return len(self.words) + len(self.stems) + 1

    @cached_property
    def _ids(self) -> tuple[dict[str, int], dict[str, int]]:
        return (
            {word: number for number, word in enumerate(self.words)},
            {start: number for number, start in enumerate(self.stems, len(self.words))},
        )

    def encode(self, text: Tokens) -> EncodedText:
        word_ids, stem_ids = self._ids
        unknown = len(self) - 1
        classes, spellings = [], []
        for word in map(str.lower, text.words.vocabulary):
            start = stem(word, self.stem_length)
            classes.append(word_ids.get(word, stem_ids.get(start, unknown)))
            spellings.append(zlib.crc32(start.encode()))
        return EncodedText(
            np.array(text.offsets, np.int64),
            np.array(classes, np.int32)[text.words.ids],
            np.array(spellings, np.uint32)[text.words.ids],
            len(self),
        )

    def to_bundle(self) -> Bundle:
        return Bundle(
            metadata={"stem_length": self.stem_length},
            strings={"words": self.words, "stems": self.stems},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Vocabulary":
        stem_length = bundle.value("stem_length", range(1, 100))
        return cls(bundle.strings["words"], bundle.strings["stems"], stem_length)
