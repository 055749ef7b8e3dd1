"""Periods that end an abbreviation, an initial or an ordinal, and not just a sentence.

Such a period ends a sentence too only if the next word is of a kind that opens one, as in Punkt
(Kiss and Strunk 2006).
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from clausewise.store import Bundle, paired

# What stands before a period. abbreviations.toml explains the kinds of abbreviation.
LEADING, INNER, CLOSING, NUMBERING = ABBREVIATIONS = ("leading", "inner", "closing", "numbering")
ORDINAL, ITEM, WORD = "ordinal", "item", "word"  # an item's number opens its sentence
# What follows it: nothing, something that no sentence starts with, a number, or another sign;
END, LOWER, NUMBER, SIGN = "end", "lower", "number", "sign"
# or a capital, on a word that often opens sentences, that is mostly in lower case, or on any other.
OPENER, COMMON, NAME = "opener", "common", "name"
_STARTS = (END, OPENER, COMMON, NAME)
LONGEST_GUESS = 4  # of an abbreviation that was never seen

# A stem, its period, any closing and opening marks, and the start of the next word in the line.
PERIOD = re.compile(
    r"""(?<![\w'’])(?<!\w\.)(?P<stem>\w++(?:\.\w++)*+)\.(?![.\w])
    (?=["'”“’»«)\]]*+\ ?["'“„‘‚«»(\[¿¡]*+(?P<next>\w++|\S)?)""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"[^\W\d](?:\.[^\W\d]{1,2})*|[^\W\d]{1,2}(?:\.[^\W\d])+")
_NO_VOWELS = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,3}")
SMALL_NUMBER = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,2})?|[12][0-9]{2}|[IVX]{2,5}")
_SENTENCE_BEFORE = re.compile(r"""(?: |[.!?]["”“»«)]?) $""")
_BEFORE_ORDINAL = re.compile(r"(?<=[ (\[„“\"])|(?<=\.[-–/])")


class Period(NamedTuple):
    """A period whose meaning is clear without the tokeniser's classifiers."""

    start: int  # of the word before it
    place: int
    kind: str  # of that word
    ends_sentence: bool


@dataclass(frozen=True)
class Periods:
    """What a language's text has shown of the words on either side of its periods."""

    stems: dict[str, str]  # the kind of each abbreviation, and WORD for the other short words
    capitals: dict[str, str]  # OPENER or COMMON, by the word in lower case
    has_ordinals: bool
    capitalises_nouns: bool
    # Whether the treebank keeps such a period in the word's token.
    joins_abbreviations: bool = True
    joins_ordinals: bool = True

    def find(self, text: str) -> Iterator[Period]:
        inside = -1  # the last period that did not end its sentence
        for match in PERIOD.finditer(text):
            start, place = match.start(), match.end() - 1
            if not (following := kind_of_next(match["next"], self.capitals)):
                continue
            if not SMALL_NUMBER.fullmatch(match["stem"]):
                kind = self._kind(match["stem"], following)
            elif start - 2 != inside and _SENTENCE_BEFORE.search(
                f"  {text[max(start - 4, 0) : start]}"
            ):
                kind = ITEM
            elif self.has_ordinals and (following == LOWER or _BEFORE_ORDINAL.match(text, start)):
                kind = ORDINAL
            else:
                kind = WORD if following in _STARTS else None
            if kind:
                ends = self._ends_sentence(kind, following)
                inside = inside if ends else place
                yield Period(start, place, kind, ends)

    def keeps(self, kind: str) -> bool:
        """Whether a word of this kind keeps its period, inside a sentence."""
        if kind in ABBREVIATIONS:
            return self.joins_abbreviations
        return self.has_ordinals and self.joins_ordinals

    def _kind(self, stem: str, following: str) -> str | None:
        known = self.stems.get
        kind = known(stem) or known(stem[0].lower() + stem[1:]) or known(f"-{stem[-3:]}")
        if kind in ABBREVIATIONS and (kind != NUMBERING or following == NUMBER):
            return kind
        if _INITIALS.fullmatch(stem) and stem.lower() != stem.upper():
            return INNER
        if stem[0].isdigit() and following == LOWER and self.has_ordinals:
            return ORDINAL
        if not kind and len(stem) <= LONGEST_GUESS and stem.isalpha() and not stem.isupper():
            numbers = following == NUMBER and (stem.istitle() or len(stem) < LONGEST_GUESS)
            if following == LOWER or numbers or _NO_VOWELS.fullmatch(stem):
                return INNER
            if following == NAME:
                return None
        starts = following in _STARTS or (following == NUMBER and stem.islower())
        return WORD if starts and stem.isalnum() else None

    def _ends_sentence(self, kind: str, following: str) -> bool:
        if kind == WORD or following == END:
            return True
        if following == OPENER:
            return kind not in (LEADING, ITEM)
        is_telling = following == COMMON or (following == NAME and not self.capitalises_nouns)
        return is_telling and kind in (CLOSING, ORDINAL)

    def to_bundle(self) -> Bundle:
        strings = paired(self.stems, "stems", "kinds") | paired(self.capitals, "words", "capitals")
        return Bundle({name: getattr(self, name) for name in _HABITS}, strings=strings)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Periods":
        habits = (bundle.value(name, bool) for name in _HABITS)
        return cls(bundle.mapping("stems", "kinds"), bundle.mapping("words", "capitals"), *habits)


_HABITS = ("has_ordinals", "capitalises_nouns", "joins_abbreviations", "joins_ordinals")


def kind_of_next(word: str | None, capitals: dict[str, str]) -> str | None:
    """What a word after a period tells. One in a script without capitals tells nothing."""
    if word is None:
        return END
    if word[0].islower() or word in ",;:?!/&%":
        return LOWER
    if word[0].isupper():
        return capitals.get(word.lower(), NAME)
    return None if word[0].isalpha() else NUMBER if word[0].isdigit() else SIGN
