"""What the decoder reads and returns. Every translation system is a way of making `Input`s."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np


@dataclass(frozen=True)
class Option:
    """A translation of `words[start:end]` that does not come from the phrase table.

    The span has at least one word; `words` is lower-case English and may be empty. A forced
    option shuts out every table phrase that touches its span.
    """

    start: int
    end: int
    words: Sequence[str]
    features: Mapping[str, float] = field(default_factory=dict)
    forced: bool = False


class Hint(NamedTuple):
    """Adds `value` to a feature of any phrase that covers `position` and outputs `word`."""

    position: int
    word: str
    value: float
    feature: str = "hint"


def moved_hints(hints: Iterable[Hint], places: Sequence[int]) -> list[Hint]:
    """The hints, once each word `i` stands at `places[i]`."""
    return [Hint(places[at], word, value, feature) for at, word, value, feature in hints]


@dataclass(frozen=True)
class Input:
    """One way of presenting a sentence to the decoder. Positions index `words`.

    walls: a wall at i has all words before i translated first, and no phrase crosses it.
    features: added to every translation of this input.
    precedence: entry [i, j], for j < i, is added to the feature "precedence" when word i is
        translated before word j, against the order of `words`.
    fragment: the words are part of a sentence, so the language model sees no sentence boundary.
    note: JSON data that explains this input; the decoder only hands it back.
    """

    words: Sequence[str]
    walls: Sequence[int] = ()
    options: Sequence[Option] = ()
    features: Mapping[str, float] = field(default_factory=dict)
    hints: Sequence[Hint] = ()
    precedence: np.ndarray | None = None
    fragment: bool = False
    note: Any = None


class Segment(NamedTuple):
    """One phrase of a translation: a span of the input's words, and its English."""

    start: int
    end: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class Translation:
    """One entry of an n-best list. Words are lower case; unknown words keep their own case."""

    source: Input
    segments: tuple[Segment, ...]
    features: dict[str, float]
    score: float

    @property
    def words(self) -> list[str]:
        return [word for segment in self.segments for word in segment.words]
