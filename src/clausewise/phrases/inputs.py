"""What the decoder reads and returns. Every translation system is a way of making `Input`s."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

# The feature that counts the breaches of hard rules. Its weight is not tuned. It outweighs all
# else, so a rule is broken only where no translation keeps it.
VIOLATIONS, VIOLATION_WEIGHT = "violations", -100.0


@dataclass(frozen=True)
class Option:
    """A translation of `words[start:end]` that does not come from the phrase table.

    The span has at least one word; `words` is lower case and may be empty. A forced option shuts
    out every table phrase that touches its span, and is exempt from demands and guards.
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

    def moved(self, places: Sequence[int]) -> Self:
        return type(self)(places[self.position], *self[1:])


class Demand(NamedTuple):
    """A phrase that covers `position` must output one of `words`, or else adds 1 to a feature.

    With no set of words, it must link the word at `position` to some word of its output.
    """

    position: int
    words: frozenset[str] | None = None
    feature: str = VIOLATIONS

    def moved(self, places: Sequence[int]) -> Self:
        return type(self)(places[self.position], *self[1:])


class Guard(NamedTuple):
    """A phrase that outputs one of `words` must cover one of `licences`, or adds 1 to a feature."""

    words: frozenset[str]
    licences: Sequence[int] = ()
    feature: str = VIOLATIONS

    def moved(self, places: Sequence[int]) -> Self:
        return type(self)(self.words, [places[at] for at in self.licences], self.feature)


Rule = TypeVar("Rule", Hint, Demand, Guard)


def moved_rules(rules: Iterable[Rule], places: Sequence[int]) -> list[Rule]:
    """The rules, once each word `i` stands at `places[i]`."""
    return [rule.moved(places) for rule in rules]


moved_hints = moved_rules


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
    demands: Sequence[Demand] = ()
    guards: Sequence[Guard] = ()


class Segment(NamedTuple):
    """One phrase of a translation: a span of the input's words, and its output."""

    start: int
    end: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class Translation:
    """One entry of an n-best list. Words are lower case; unknown words keep their own case.

    `links` pairs positions in the input's words with positions in `words`.
    """

    source: Input
    segments: tuple[Segment, ...]
    features: dict[str, float]
    score: float
    links: tuple[tuple[int, int], ...] = ()

    @property
    def words(self) -> list[str]:
        return [word for segment in self.segments for word in segment.words]
