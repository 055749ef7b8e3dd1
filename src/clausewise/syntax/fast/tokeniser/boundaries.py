"""A linear classifier for the gap before a character: does a token, or a sentence, start here?"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.learning.logistic import train_log_odds
from clausewise.patterns import Between, below, is_power_of_two, is_within
from clausewise.runtime.kernels import inline_kernel, kernel
from clausewise.store import Bundle
from clausewise.syntax.fast.spelling import fold

# What a feature can read at each position.
LETTER, KIND, RUN_BEFORE, RUN_AFTER, WORD_ENDS, WORD_STARTS, WORD_SPANS = range(7)
# A feature joins up to four (view, offset) readings. Offset 0 is the character after the gap.
Template = Sequence[tuple[int, int]]
TEMPLATE_SIZE = 4
MARGIN = 8  # of spaces around a text, so that no template reads outside it
LONGEST_WORD = 6  # that is looked up in the lexicon
TABLE_SIZE = 2**19
TABLE_SIZES = range(1, 2**26 + 1)  # that a stored model may have
PASSES = 4
LEARNING_RATE = 0.3

SPACE = ord(" ")
PRIME = 1_000_003
MASK = 2**40 - 1


def ngrams(view: int, longest: int, reach: int) -> list[Template]:
    return [
        [(view, first + step) for step in range(size)]
        for size in range(1, longest + 1)
        for first in range(-reach, reach - size + 1)
    ]


def template_table(templates: Sequence[Template]) -> NDArray[np.int64]:
    """Templates as an array [templates, readings, 2]. A short one repeats its last reading."""
    rows = [
        [*template, *[template[-1]] * (TEMPLATE_SIZE - len(template))] for template in templates
    ]
    return np.array(rows, dtype=np.int64)


def character_kind(char: str) -> str:
    """A character's Unicode category, simplified. Marks that decide tokens stand alone."""
    plain, category = fold(char)[0], unicodedata.category(char)
    if plain in ".,-'\" ":
        return plain
    return "Ll" if category[0] == "M" else category


def _letter(char: str) -> int:
    return ord(fold(char)[0])


def read_views(text: str, lexicon: NDArray[np.bool_]) -> NDArray[np.int64]:
    """What features read, [views, MARGIN + characters + MARGIN]. Spaces are the only blanks."""
    margin = " " * MARGIN
    codes = np.frombuffer(f"{margin}{text}{margin}".encode("utf-32-le", "replace"), dtype=np.uint32)
    used = np.flatnonzero(np.bincount(codes))
    table = np.zeros((2, used[-1] + 1), dtype=np.int64)
    table[LETTER, used] = [_letter(chr(code)) for code in used]
    table[KIND, used] = [int.from_bytes(character_kind(chr(code)).encode()) for code in used]
    views = np.zeros((WORD_SPANS + 1, len(codes)), dtype=np.int64)
    views[LETTER], views[KIND] = table[LETTER][codes], table[KIND][codes]
    _hash_runs(views)
    _match_words(views, lexicon)
    return views


def build_lexicon(words: Sequence[str]) -> NDArray[np.bool_]:
    """The words as a hash table without keys. It takes a few other strings for words too."""
    lexicon = np.zeros(4 * TABLE_SIZE - 9, dtype=bool)
    for word in words:
        if 1 < len(word) <= LONGEST_WORD:
            value = 0
            for char in word:
                value = (value * PRIME + _letter(char)) & MASK
            lexicon[value % len(lexicon)] = True
    return lexicon


class GapClassifier(NamedTuple):
    """A logistic model of gaps, as feature templates and a hashed table of weights."""

    templates: NDArray[np.int64]
    weights: NDArray[np.float32]

    def log_odds(self, views: NDArray[np.int64], gaps: NDArray[np.int64]) -> NDArray[np.float32]:
        features = _features(views, gaps, self.templates, len(self.weights))
        return self.weights[features].sum(axis=1)

    @classmethod
    def learn(
        cls,
        templates: Sequence[Template],
        views: NDArray[np.int64],
        gaps: NDArray[np.int64],
        truth: NDArray[np.bool_],
        seed: int,
    ) -> "GapClassifier":
        table = template_table(templates)
        features = _features(views, gaps, table, TABLE_SIZE)
        random = np.random.default_rng(seed)
        orders = (random.permutation(len(gaps)) for _ in range(PASSES))
        passes = ((features[order], truth[order]) for order in orders)
        return cls(table, train_log_odds(passes, PASSES, TABLE_SIZE, LEARNING_RATE))

    def to_bundle(self) -> Bundle:
        used = np.flatnonzero(self.weights).astype(np.int32)
        return Bundle(
            {"size": len(self.weights)},
            {"templates": self.templates, "used": used, "weights": self.weights[used]},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "GapClassifier":
        weights = np.zeros(bundle.value("size", TABLE_SIZES), dtype=np.float32)
        bundle.require(is_power_of_two(len(weights)), "size")
        used = bundle.array("used", np.int32, [None], below(len(weights)))
        weights[used] = bundle.array("weights", np.float32, [len(used)])
        reach = Between(-MARGIN, MARGIN - 1)
        templates = bundle.array("templates", np.int64, [None, TEMPLATE_SIZE, 2], reach)
        bundle.require(is_within(templates[..., 0], Between(LETTER, WORD_SPANS)), "templates")
        return cls(np.array(templates), weights)


def _features(
    views: NDArray[np.int64], gaps: NDArray[np.int64], templates: NDArray[np.int64], size: int
) -> NDArray[np.int32]:
    features = np.empty((len(gaps), len(templates)), dtype=np.int32)
    _hash_features(views, gaps + MARGIN, templates, size - 1, features)
    return features


@inline_kernel
def _extend(value: int, reading: int) -> int:
    """A polynomial hash with one more reading."""
    return (value * PRIME + reading) & MASK


@kernel
def _hash_runs(views: NDArray[np.int64]) -> None:
    """For each gap, hash the characters back to the last space, and those up to the next."""
    letters, size = views[LETTER], views.shape[1]
    for at in range(1, size):
        if letters[at - 1] != SPACE:
            views[RUN_BEFORE, at] = _extend(views[RUN_BEFORE, at - 1], letters[at - 1])
    for at in range(size - 2, -1, -1):
        if letters[at] != SPACE:
            views[RUN_AFTER, at] = _extend(views[RUN_AFTER, at + 1], letters[at])


@kernel
def _match_words(views: NDArray[np.int64], lexicon: NDArray[np.bool_]) -> None:
    """For each gap, the length of the longest known word that ends at, starts at, or spans it."""
    letters = views[LETTER]
    for start in range(len(letters) - LONGEST_WORD):
        value = 0
        for end in range(start + 1, start + LONGEST_WORD + 1):
            if letters[end - 1] == SPACE:
                break
            value = _extend(value, letters[end - 1])
            if end - start > 1 and lexicon[value % len(lexicon)]:
                views[WORD_STARTS, start] = end - start
                views[WORD_ENDS, end] = max(views[WORD_ENDS, end], end - start)
                for inside in range(start + 1, end):
                    views[WORD_SPANS, inside] = max(views[WORD_SPANS, inside], end - start)


@kernel
def _hash_features(
    views: NDArray[np.int64],
    gaps: NDArray[np.int64],
    templates: NDArray[np.int64],
    mask: int,
    features: NDArray[np.int32],
) -> None:
    """features[gap, template] = the table's slot for the hash of the template's readings."""
    for row in range(len(gaps)):
        for template in range(len(templates)):
            value = template + 1
            for reading in range(TEMPLATE_SIZE):
                view, offset = templates[template, reading, 0], templates[template, reading, 1]
                value = _extend(value, views[view, gaps[row] + offset])
            features[row, template] = (value ^ (value >> 20)) & mask
