"""What the decoder reads and returns. Every translation system is a way of making `Input`s."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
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


@dataclass(frozen=True)
class Input:
    """One way of presenting a sentence to the decoder. Positions index `words`.

    walls: a wall at i has all words before i translated first, and no phrase crosses it.
    features: added to every translation of this input.
    precedence: entry [i, j], for j < i, is added to the feature "precedence" when word i is
        translated before word j, against the order of `words`.
    fragment: the words are part of a sentence, so the language model sees no sentence boundary.
    note: JSON data that explains this input; the decoder only hands it back.
    pinned: for each (i, j), with i < j, word j is not translated before word i.
    origins: for each word, the word of the sentence that it comes from; only handed back.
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
    pinned: Sequence[tuple[int, int]] = ()
    origins: Sequence[int] = ()


def joined(inputs: Sequence[Input]) -> Input:
    """The inputs one after another, with walls between. Its note lists their notes.

    Guards hold for the whole of an input, so those of the same words are merged.
    """
    starts = [0, *accumulate(len(source.words) for source in inputs)]
    parts = [
        (source, range(a, b + 1)) for source, a, b in zip(inputs, starts, starts[1:], strict=False)
    ]
    features: defaultdict[str, float] = defaultdict(float)
    licences: defaultdict[tuple[frozenset[str], str], list[int]] = defaultdict(list)
    precedence = None
    for source, at in parts:
        for name, value in source.features.items():
            features[name] += value
        for guard in moved_rules(source.guards, at):
            licences[guard.words, guard.feature] += guard.licences
        if source.precedence is not None:
            if precedence is None:
                precedence = np.zeros((starts[-1], starts[-1]), np.float32)
            precedence[at[0] : at[-1], at[0] : at[-1]] = source.precedence
    return Input(
        [word for source in inputs for word in source.words],
        sorted({*starts[1:-1], *(at[wall] for s, at in parts for wall in s.walls)}),
        [replace(o, start=at[o.start], end=at[o.end]) for s, at in parts for o in s.options],
        dict(features),
        [hint for s, at in parts for hint in moved_rules(s.hints, at)],
        precedence,
        any(source.fragment for source in inputs),
        [source.note for source in inputs],
        [demand for s, at in parts for demand in moved_rules(s.demands, at)],
        [Guard(words, own, feature) for (words, feature), own in licences.items()],
        [(at[i], at[j]) for s, at in parts for i, j in s.pinned],
        [origin for source in inputs for origin in source.origins],
    )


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
