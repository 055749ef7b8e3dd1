"""German words made easier to translate: one spelling, no adjective endings, compounds split.

Compounds are split where the geometric mean of the parts' frequencies beats the frequency of the
whole (Koehn and Knight 2003).
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain
from typing import Self

import numpy as np

from clausewise.corpus.sentence import Sentence
from clausewise.patterns import Between, at_least
from clausewise.phrases.inputs import Input, moved_rules
from clausewise.store import Bundle

NAME, NOUN, ADJECTIVE, OTHER = "name", "noun", "adjective", "other"
_KIND_OF_UPOS = {"PROPN": NAME, "NOUN": NOUN}
ATTRIBUTIVE_XPOS = "ADJA"
ADJECTIVE_ENDING = re.compile(r"(?<=\w{3})e[mnrs]?$")
# What joins two parts of a compound, and what the first part lost to it.
JOINTS = (("", ""), ("s", ""), ("es", ""), ("n", ""), ("en", ""), ("", "e"))
INFLECTIONS = ("", "e", "en", "n", "s", "es", "er", "em", "t", "te", "ten", "et", "end")
MAX_COMPOUND_LENGTH, MAX_CUTS = 60, 3


def kind_of(upos: str, xpos: str) -> str:
    return ADJECTIVE if xpos == ATTRIBUTIVE_XPOS else _KIND_OF_UPOS.get(upos, OTHER)


def _plain(form: str, kind: str) -> str:
    """A form without ß or an adjective's ending. Case is kept for words that end up copied."""
    if kind == NAME:
        return form
    word = form.replace("ß", "ss")
    return ADJECTIVE_ENDING.sub("", word) if kind == ADJECTIVE else word


@dataclass(frozen=True)
class Simplifier:
    """A splitter of compounds, which also unifies spellings and drops adjective endings."""

    counts: dict[str, int]  # of the nouns and adjectives of the training text
    keep_whole_count: int = 30  # a compound this frequent is translated well enough whole
    min_part_length: int = 4
    joints: Sequence[Sequence[str]] = JOINTS
    _splits: dict[str, tuple[str, ...]] = field(default_factory=dict, compare=False)

    def pieces(self, form: str, kind: str) -> list[str]:
        """At least one word to stand for this one."""
        word = _plain(form, kind)
        parts = word.rstrip("-").split("-")
        is_frequent = self.counts.get(word.lower(), 0) >= self.keep_whole_count
        if kind == OTHER or is_frequent or not all(part.isalpha() for part in parts):
            return [word]
        if kind == NAME and (len(parts) == 1 or parts[-1].lower() not in self.counts):
            return [word]
        return [piece for part in parts for piece in self._split(part, open_end=word[-1] == "-")]

    def _split(self, word: str, open_end: bool) -> tuple[str, ...]:
        lower = word.lower()
        if open_end and lower not in self.counts and lower.removesuffix("s") in self.counts:
            return (word[:-1],)
        if lower not in self._splits:
            splits = self._analyses(lower) if len(lower) <= MAX_COMPOUND_LENGTH else []
            self._splits[lower] = max(splits, key=self._mean_log_count, default=())
        return self._splits[lower] if len(self._splits[lower]) > 1 else (word,)

    def _analyses(self, word: str, cuts: int = MAX_CUTS) -> list[tuple[str, ...]]:
        # The last part of a compound may be in a case that the training text lacks.
        endings = ("",) if cuts == MAX_CUTS else ("", "s", "es", "n")
        heads = [head for head in map(word.removesuffix, endings) if head in self.counts]
        analyses: list[tuple[str, ...]] = [(head,) for head in heads[:1]]
        shortest = self.min_part_length
        for cut in range(shortest, len(word) - shortest + 1) if cuts else ():
            front = word[:cut]
            stems = [front.removesuffix(joint) + lost for joint, lost in self.joints]
            known = [stem for stem in stems if stem in self.counts and len(stem) >= shortest]
            if known:
                first = max(known, key=self.counts.__getitem__)
                analyses += [(first, *rest) for rest in self._analyses(word[cut:], cuts - 1)]
        return analyses

    def _mean_log_count(self, parts: tuple[str, ...]) -> float:
        return sum(math.log(self.counts[part]) for part in parts) / len(parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        words = bundle.strings["words"]
        counts = bundle.array("counts", np.int64, [len(words)], Between(1, math.inf))
        return cls(
            dict(zip(words, counts.tolist(), strict=True)),
            bundle.value("keep_whole_count", at_least(0)),
            bundle.value("min_part_length", at_least(1)),
            bundle.value("joints", [(str, str)]),
        )


def known_relative(word: str, lemma: str, is_known: Callable[[str], bool]) -> str:
    """A known word to stand for this one: its nearest known inflection, or else its lemma."""
    lower = word.lower()
    if is_known(lower) or not lower.isalpha():
        return word
    stems = [lower.removesuffix(ending) for ending in INFLECTIONS if lower.endswith(ending)]
    relatives = [stem + ending for stem in stems if len(stem) > 4 for ending in INFLECTIONS]
    return next(filter(is_known, [*relatives, lemma.lower()]), word)


def pieces_of_forms(
    sentence: Sentence, simplifier: Simplifier | None, is_known: Callable[[str], bool], guess: bool
) -> dict[str, list[str]]:
    """The words that stand for each form. With `guess`, unknown ones give way to relatives."""
    pieces = {}
    for form, lemma, upos, xpos in zip(
        sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, strict=True
    ):
        kind = kind_of(upos, xpos)
        words = simplifier.pieces(form, kind) if simplifier else [form]
        if guess and kind != NAME:
            words = [known_relative(w, lemma if len(words) == 1 else "", is_known) for w in words]
        # What cannot be translated is copied as it was written.
        pieces[form] = words if any(is_known(word.lower()) for word in words) else [form]
    return pieces


def rewrite(source: Input, pieces_of: Mapping[str, list[str]]) -> Input:
    """The input with each word's pieces. A hint or a precedence goes to the last, the head."""
    pieces = [pieces_of.get(word, [word]) for word in source.words]
    words = list(chain.from_iterable(pieces))
    starts = [0, *accumulate(map(len, pieces))]
    if starts[-1] == len(pieces):
        return replace(source, words=words)
    heads, precedence = [start - 1 for start in starts[1:]], source.precedence
    if precedence is not None:
        precedence = np.zeros((starts[-1], starts[-1]))
        precedence[np.ix_(heads, heads)] = source.precedence
    return replace(
        source,
        words=words,
        note=[word for word, own in zip(source.note, pieces, strict=True) for _ in own],
        hints=moved_rules(source.hints, heads),
        precedence=precedence,
    )
