"""Words as stems and endings, so that rare forms share what is known of their relatives.

A word is cut where that gives the longest stems that are well attested. Compounds are scored by
the geometric mean of their parts' counts, as by Koehn and Knight (2003).
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np

from clausewise.clauses.preordering.pieces import ENDING, Pieces
from clausewise.corpus.ragged import select_rows
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.store import Bundle

MIN_STEM, MIN_PART, MAX_WORD = 3, 4, 50  # in letters
MAX_ENDING, MAX_ENDINGS, MAX_PARTS = 6, 4, 4
# Short parts turn up by chance, so each letter that one lacks of LONG_PART adds to the cost.
COMPOUND_COST, SHORTNESS_COST, LONG_PART = 0.5, 0.35, 6
NAME, ADJECTIVE = "PROPN", "ADJ"
# What sets a name or a number off from its ending: "Ankara'da", "EU:n".
ENDING_MARKS = "'\u2019:"
_MARKED_ENDING = re.compile(rf"(.+)[{ENDING_MARKS}]([^\W\d_]+)")


def folded(form: str) -> str:
    """One spelling for a word's variants in case. The dot is that of a lower-cased İ."""
    return form.casefold().replace("\u0307", "")


class Analysis(NamedTuple):
    score: float
    stems: tuple[str, ...]
    endings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Endings:
    """A language's endings, each with the cost of cutting it off."""

    costs: dict[str, float]
    _rows: dict[str, Analysis | None] = field(default_factory=dict)

    def row(self, text: str) -> Analysis | None:
        """The cheapest row of endings that spells the text, if one does.

        Two of one letter never follow each other, or they would spell nearly anything.
        """
        if not text:
            return Analysis(0.0, (), ())
        if text not in self._rows:
            rows = [
                Analysis(rest.score - self.costs[text[cut:]], (), (*rest.endings, text[cut:]))
                for cut in range(max(len(text) - MAX_ENDING, 0), len(text))
                if text[cut:] in self.costs
                and (rest := self.row(text[:cut]))
                and len(rest.endings) < MAX_ENDINGS
                and (cut < len(text) - 1 or len(rest.endings[-1:] and rest.endings[-1]) != 1)
            ]
            self._rows[text] = max(rows, default=None)
        return self._rows[text]

    def cuts(self, word: str, shortest: int = MIN_STEM) -> Iterator[tuple[str, Analysis]]:
        """Each stem that the word could have, itself included, with the row of its endings."""
        for cut in range(len(word), min(shortest, len(word)) - 1, -1):
            if row := self.row(word[cut:]):
                yield word[:cut], row


@dataclass(frozen=True, eq=False)
class Splitter:
    """A language's stems and endings, and the ways in which its words are made of them."""

    stems: dict[str, float]  # the log of how well each is attested
    endings: Endings
    has_compounds: bool = True
    capitals_mark_names: bool = False
    whole: frozenset[str] = frozenset()  # words whose translations show that their cut is false
    names: frozenset[str] = frozenset()  # the stems that are names
    adjectives: frozenset[str] = frozenset()
    voiced: frozenset[str] = frozenset()  # adjectives in which a silent ending is not silent
    silent: frozenset[str] = frozenset()  # the endings of adjectives that change no translation

    def analyse(self, word: str, is_name: bool = False) -> Analysis:
        """The best analysis of a folded word. A name is cut only after a known name."""
        unsplit = Analysis(-np.inf, (word,), ())
        if word in self.whole or len(word) > MAX_WORD:
            return unsplit
        found = self._analyses(
            word, 1 if is_name or not self.has_compounds else MAX_PARTS, MIN_STEM
        )
        allowed = (a for a in found if not is_name or a.stems[0] in self.names or not a.endings)
        return max(allowed, default=unsplit)

    def _analyses(self, word: str, parts: int, shortest: int) -> Iterator[Analysis]:
        for stem, row in self.endings.cuts(word, shortest):
            if stem in self.stems:
                yield Analysis(self.stems[stem] + row.score, (stem,), row.endings)
        for cut in range(MIN_PART, len(word) - MIN_PART + 1) if parts > 1 else ():
            first = self._first_part(word[:cut])
            rest = first and max(self._analyses(word[cut:], parts - 1, MIN_PART), default=None)
            if first and rest:
                lacking = sum(max(LONG_PART - len(a.stems[0]), 0) for a in (first, rest))
                score = (first.score + rest.score) / 2 - COMPOUND_COST - SHORTNESS_COST * lacking
                yield Analysis(score, first.stems + rest.stems, rest.endings)

    def _first_part(self, text: str) -> Analysis | None:
        """The stem of a compound's part. An ending there only joins it to the next."""
        found = (
            Analysis(self.stems[stem] - self.endings.costs.get(text[cut:], 0.0) / 2, (stem,), ())
            for cut in range(max(len(text) - 2, MIN_PART), len(text) + 1)
            if (stem := text[:cut]) in self.stems
            and (cut == len(text) or text[cut:] in self.endings.costs)
        )
        return max(found, default=None)

    def pieces(self, form: str, is_name: bool = False, is_adjective: bool = False) -> list[str]:
        """One or more stems, then any endings. A word that is left alone keeps its spelling."""
        marked = _MARKED_ENDING.fullmatch(form)
        if marked and (row := self.endings.row(folded(marked[2]))):
            return [marked[1], *(ENDING + ending for ending in row.endings)]
        *front, last = form.rstrip("-").split("-")
        word = folded(last)
        if not word.isalpha() or not all(map(str.isalnum, front)):
            return [form]
        plain = self._without_silent(word, is_adjective)
        analysis = self.analyse(plain, is_name and not front and plain == word)
        head = analysis.stems[-1]
        if is_name and front and (head not in self.stems or head in self.names):  # a double name
            return [form]
        if form.endswith("-"):  # the first part of a compound, whose ending only joins it
            analysis = analysis._replace(endings=())
        if analysis.stems == (word,) and (is_name or word == last.lower()):
            return [*front, last]
        return [*front, *analysis.stems, *(ENDING + ending for ending in analysis.endings)]

    def _without_silent(self, word: str, is_adjective: bool) -> str:
        """An adjective without its silent ending. The tag is trusted only for an unknown word."""
        is_adjective = word in self.adjectives or (is_adjective and word not in self.stems)
        for cut in range(max(len(word) - MAX_ENDING, MIN_STEM), len(word)):
            if is_adjective and word[cut:] in self.silent and word not in self.voiced:
                return word[:cut] if word[:cut] in self.stems else word
        return word

    def split(self, trees: Treebank, whole: np.ndarray) -> Pieces:
        """The pieces of the words, except for those in the mask `whole`."""
        names, forms = are_names(trees, self.capitals_mark_names), trees.form.vocabulary
        kinds = np.select([whole, names, trees.upos.matches({ADJECTIVE})], [3, 2, 1])
        distinct, inverse = np.unique(trees.form.ids * np.int64(4) + kinds, return_inverse=True)
        types = Tokens.from_sentences(
            [forms[form]] if kind == 3 else self._remembered(forms[form], kind == 2, kind == 1)
            for form, kind in (divmod(key, 4) for key in distinct.tolist())
        )
        starts, pieces = select_rows(types.offsets, inverse)
        return Pieces(trees, starts, types.words.take(pieces))

    @cached_property
    def _remembered(self) -> Callable[[str, bool, bool], list[str]]:
        return lru_cache(maxsize=1 << 15)(self.pieces)

    @cached_property
    def _sorted_stems(self) -> list[str]:
        return sorted(self.stems)

    def relatives(self, word: str) -> list[str]:
        """The stems that differ from a word only near its end, the closest and commonest first."""
        least = max(MIN_PART + 1, len(word) - 4, 2 * len(word) // 3)
        if len(word) < least:
            return []
        start, end = (
            bisect_left(self._sorted_stems, word[:least] + last) for last in ("", "\uffff")
        )
        shared = {stem: _shared_letters(stem, word) for stem in self._sorted_stems[start:end]}
        close = [stem for stem in shared if len(stem) - shared[stem] <= 3]
        return sorted(close, key=lambda stem: (len(stem) - 2 * shared[stem], -self.stems[stem]))

    def to_bundle(self) -> Bundle:
        tables = {"stems": self.stems, "endings": self.endings.costs}
        return Bundle(
            {name: getattr(self, name) for name in _SWITCHES},
            {name: np.array(list(table.values()), np.float32) for name, table in tables.items()},
            {name: list(table) for name, table in tables.items()}
            | {name: sorted(getattr(self, name)) for name in _SETS},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        def table(name: str) -> dict[str, float]:
            keys = bundle.strings[name]
            return dict(
                zip(keys, bundle.array(name, np.float32, [len(keys)]).tolist(), strict=True)
            )

        stored: dict[str, Any] = {name: bundle.value(name, bool) for name in _SWITCHES}
        stored |= {name: frozenset(bundle.strings[name]) for name in _SETS}
        return cls(table("stems"), Endings(table("endings")), **stored)


_SWITCHES, _SETS = (
    ("has_compounds", "capitals_mark_names"),
    ("whole", "names", "adjectives", "voiced", "silent"),
)


def _shared_letters(first: str, second: str) -> int:
    """How many letters two words share at the start."""
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def inner_capitals(trees: Treebank) -> np.ndarray:
    """A mask of the capitalised words that do not open their sentence."""
    mask = trees.form.satisfies(lambda form: form[:1].isupper())
    mask[trees.offsets[:-1][trees.lengths > 0]] = False
    return mask


def are_names(trees: Treebank, capitals_mark_names: bool) -> np.ndarray:
    """A mask of the words that are tagged as names, or written as they are. Taggers miss many."""
    return trees.upos.matches({NAME}) | (inner_capitals(trees) & capitals_mark_names)
