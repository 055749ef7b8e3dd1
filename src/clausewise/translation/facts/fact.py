"""A stretch of a sentence whose translation is not left to the phrase table alone."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from clausewise.translation.reading.line import SourceSentence

_WITH_ENDING = re.compile(r"(.*\w)['’:]([^\W\d]+)")


class Fact(NamedTuple):
    """Words `start` to `end` of a sentence, and the ways to write them in the target language.

    With `accepted`, any phrase may translate it too that outputs one of those words.
    If it has no wordings, a phrase may also leave them out.
    """

    start: int
    end: int
    wordings: Sequence[Sequence[str]]
    accepted: frozenset[str] | None = None
    is_spelt: bool = False  # whether a word in lower case must stay so
    is_ordered: bool = False  # whether it keeps its place among others of the kind
    is_stem: bool = False  # whether it is a word less its ending, which a system may split off
    is_linked: bool = False  # whether it only must not be dropped


def stem_of(form: str) -> str | None:
    """A name or number without the ending that a mark sets off: Ankara'da, EU:n."""
    match = _WITH_ENDING.fullmatch(form)
    return match[1] if match and match[2].islower() else None


def words_at(sentence: SourceSentence, start: int, end: int) -> tuple[int, int] | None:
    """The words that have just these characters of the line, if any do."""
    words = sentence.words
    first = bisect_left(words, start, key=lambda word: word.start)
    stop = bisect_left(words, end, key=lambda word: word.start)
    is_exact = first < stop and words[first].start == start and words[stop - 1].end == end
    return (first, stop) if is_exact else None
