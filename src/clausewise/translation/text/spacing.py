"""Where a language puts spaces, and how it writes quotation marks and dashes."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.treebank import Treebank
from clausewise.store import Bundle, paired
from clausewise.translation.text.spelling import APOSTROPHE, DASH, QUOTE, written_forms
from clausewise.translation.text.tokeniser import UNSPACED
from clausewise.translation.text.words import unspaced

# A quotation mark is spaced and written by its part: one of these follows it.
OPENING, CLOSING = "(", ")"
LETTER, DIGIT, IDEOGRAPH = "a", "0", "字"
_JOINS_LEFT = frozenset([*",.;:!?%)]}/…؟،।", "...", "n't"])
_JOINS_RIGHT = frozenset("([{¿¡/`")
_PAUSES = frozenset(".,;!?")
_CURRENCIES = frozenset("$£€¥")
_CLITICS = frozenset(["s", "t", "re", "m", "ve", "d", "ll"])
_LEAST_COUNT = 3


class Written(NamedTuple):
    """A text, as a piece for each of the decoder's words. A piece may be empty."""

    pieces: list[str]
    joined: list[bool]  # whether no space comes before the piece

    def __str__(self) -> str:
        pairs = zip(self.pieces, self.joined, strict=True)
        return "".join([piece if joined else f" {piece}" for piece, joined in pairs]).strip()


@lru_cache(maxsize=1 << 16)
def edges(word: str) -> tuple[str, str]:
    """All that counts of a word's start and of its end. A mark stands for itself."""
    filled = [place for place, character in enumerate(word) if character.isalnum()]
    if not filled or word == "n't":
        return word, word
    first, last = _shape(word[filled[0]]), _shape(word[filled[-1]])
    return (
        word[0] + first if word[0] in "':" else first,
        last + APOSTROPHE if word[-1] == APOSTROPHE else last,
    )


def _shape(character: str) -> str:
    return DIGIT if character.isdigit() else IDEOGRAPH if UNSPACED.match(character) else LETTER


def _usually_joined(left: str, right: str) -> bool:
    """What most languages do, beside a letter."""
    if right in _JOINS_LEFT or left in _JOINS_RIGHT:
        return True
    if any(unicodedata.east_asian_width(e[0]) == "F" or e in "。、" for e in (left, right)):
        return True
    return (len(right) == 2 and right[0] in "\"':" and right[1] != OPENING) or (
        len(left) == 2 and left[1] in (OPENING, APOSTROPHE)
    )


def with_parts(words: Sequence[str]) -> list[str]:
    """The words, with OPENING or CLOSING after each quotation mark."""
    result, open_marks = list(words), set()
    for place, word in enumerate(words):
        if word not in (QUOTE, APOSTROPHE):
            continue
        following = words[place + 1].lower() if place + 1 < len(words) else "."
        before = words[place - 1] if place else ""
        if word == APOSTROPHE and following in _CLITICS:  # as some trees split `'s`
            result[place : place + 2] = ["", word + words[place + 1]]
            continue
        is_last = word not in words[place + 1 :]
        is_possessive = word == APOSTROPHE and before.endswith("s") and is_last
        is_stray = before and (following in _JOINS_LEFT or (is_last and before in ".!?,"))
        if word in open_marks or is_possessive or is_stray:
            open_marks.discard(word)
            result[place] = word + CLOSING
        else:
            open_marks.add(word)
            result[place] = word + OPENING
    return result


@dataclass(frozen=True)
class Spacing:
    """What a text has shown of its language's spaces and marks."""

    hyphenated: frozenset[str] = frozenset()  # after these a `-` is a hyphen, and not a dash
    has_dashes: bool = True  # whether `-` is ever a dash
    gaps: dict[tuple[str, str], bool] = field(default_factory=dict)  # whether two edges join
    marks: dict[str, str] = field(default_factory=dict)  # how a plain one is written

    @classmethod
    def train(cls, trees: Treebank) -> Self:
        words, joined = _with_double_quotes_paired(trees), unspaced(trees)
        hyphens = np.flatnonzero(words.matches({"-"})[1:]) + 1
        votes = np.where(joined[hyphens - 1] & joined[hyphens], 1, -1)
        lowered = words.lowered()
        totals = np.bincount(lowered.ids[hyphens - 1], votes, len(lowered.vocabulary))
        hyphenated = frozenset(lowered.vocabulary[word] for word in np.flatnonzero(totals > 0))
        has_dashes = bool((~joined[hyphens - 1] & ~joined[hyphens]).any() or not len(hyphens))
        # Tokenised text says nothing of how the language is written.
        gaps = _gaps(trees, words, joined) if joined.any() else {}
        return cls(hyphenated, has_dashes, gaps, _usual_marks(words, written_forms(trees)))

    def joined(self, words: Sequence[str]) -> list[bool]:
        """Whether each word of `with_parts` follows the one before with no space."""
        result, left, joins = [], "", self._cached_joins
        for word in words:
            right, end = edges(word)
            result.append(not (left and word) or joins(left, right))
            left = end or left
        for place in range(1, len(words) - 1) if "-" in words else ():
            before, after = words[place - 1].lower(), words[place + 1]
            is_hyphen = before in self.hyphenated or not self.has_dashes
            if words[place] == "-" and is_hyphen and after[:1].isalnum():
                result[place] = result[place + 1] = True
        return result

    @cached_property
    def _cached_joins(self) -> Callable[[str, str], bool]:
        return lru_cache(maxsize=1 << 12)(self._joins)

    def _joins(self, left: str, right: str) -> bool:
        """As in the training text; or else if either edge joins a letter."""
        # A text with many a `No.2` must not glue a number to the sentence or number before it.
        if right == DIGIT and left in _PAUSES:
            right = LETTER
        if (left, right) in self.gaps:
            return self.gaps[left, right]
        if right == DIGIT and left in _CURRENCIES:
            return True
        pairs = (left, LETTER), (LETTER, right)
        return left == right == IDEOGRAPH or any(
            self.gaps.get(pair, _usually_joined(*pair)) for pair in pairs
        )

    def text(self, words: Sequence[str]) -> str:
        marked = with_parts(words)
        return str(Written([*map(self.written, marked)], self.joined(marked)))

    def written(self, word: str) -> str:
        """A word of `with_parts`, with the language's own marks."""
        if word in self.marks:
            return self.marks[word]
        if APOSTROPHE not in word and QUOTE not in word:
            return word
        mark = word[0] if word[1:] in (OPENING, CLOSING) else word
        return mark.replace(APOSTROPHE, self.marks.get(APOSTROPHE, APOSTROPHE))

    def to_bundle(self) -> Bundle:
        gaps = [(*pair, is_joined) for pair, is_joined in self.gaps.items()]
        metadata = {"has_dashes": self.has_dashes, "gaps": gaps}
        strings = {"hyphenated": sorted(self.hyphenated)} | paired(self.marks, "plain", "written")
        return Bundle(metadata, strings=strings)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(
            frozenset(bundle.strings["hyphenated"]),
            bundle.value("has_dashes", bool),
            {(a, b): joins for a, b, joins in bundle.value("gaps", [(str, str, bool)])},
            bundle.mapping("plain", "written"),
        )


def _with_double_quotes_paired(trees: Treebank) -> Column:
    """The words, with the part of each double quotation mark in a line that has two."""
    quotes = np.flatnonzero(trees.form.matches({QUOTE}))
    lines = trees.sentence_of[quotes]
    quotes = quotes[np.bincount(lines, minlength=1)[lines] == 2]
    parts = Column(np.arange(len(quotes), dtype=np.int32) % 2, [QUOTE + OPENING, QUOTE + CLOSING])
    return trees.form.changed(quotes, parts)


def _gaps(trees: Treebank, words: Column, joined: np.ndarray) -> dict[tuple[str, str], bool]:
    gaps = np.flatnonzero(trees.sentence_of[:-1] == trees.sentence_of[1:])
    starts, ends = words.map(lambda word: edges(word)[0]), words.map(lambda word: edges(word)[1])
    size = len(starts.vocabulary)
    keys = ends.ids[gaps] * np.int64(size) + starts.ids[gaps + 1]
    distinct, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    mostly, common = 2 * np.bincount(inverse, joined[gaps]) > counts, counts >= _LEAST_COUNT
    pairs = [(ends.vocabulary[k // size], starts.vocabulary[k % size]) for k in distinct[common]]
    decided = zip(pairs, mostly[common].tolist(), strict=True)
    return {
        pair: is_joined for pair, is_joined in decided if not {"-", QUOTE, APOSTROPHE} & {*pair}
    }


def _usual_marks(words: Column, written: Column) -> dict[str, str]:
    """The commonest spelling of a pair of quotation marks, of a dash, and of an apostrophe."""

    def spellings(word: str) -> list[str]:
        return written.take(np.flatnonzero(words.matches({word}))).strings()

    marks: dict[str, str] = {}
    pairs = zip(spellings(QUOTE + OPENING), spellings(QUOTE + CLOSING), strict=True)
    for (opening, closing), _ in Counter(pairs).most_common(1):
        marks |= {QUOTE + OPENING: opening, QUOTE + CLOSING: closing}
    for dash, _ in Counter(spellings(DASH)).most_common(1):
        marks[DASH] = dash
    inside = written.map(lambda word: "".join(m for m in "’'" if m in word and len(word) > 1))
    is_curly = inside.matches({"’"}).sum() > inside.matches({"'"}).sum()
    return marks | ({APOSTROPHE: "’"} if is_curly else {})
