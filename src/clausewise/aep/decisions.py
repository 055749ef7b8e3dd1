"""An Aligned Extended Projection, as the slides' sequence of decisions."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple


class Decision(IntEnum):
    """The slides' nine kinds of decision, and a modifier's preposition for larger structures."""

    STEM = 0
    SPINE = 1
    VOICE = 2
    SUBJECT = 3
    OBJECT = 4
    WH = 5
    MODALS = 6
    INFL = 7
    MOD = 8
    PREP = 9


CLAUSE_DECISIONS = tuple(Decision)[: Decision.MOD]


class Position(IntEnum):
    """Where a modifier goes. NULL is for the subject and the object."""

    NULL = 0
    PRE_SUBJECT = 1
    POST_SUBJECT = 2
    IN_MODALS = 3
    POST_VERB = 4
    DELETED = 5

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


PHRASE = "*"  # a SUBJECT or OBJECT that is a modifier's translation, not a literal
NO_PREPOSITION = "-"
# The values that every model numbers alike, from 0. The search relies on these numbers.
FIRST_VALUES = {
    Decision.SUBJECT: ["", PHRASE],
    Decision.OBJECT: ["", PHRASE],
    Decision.WH: [""],
    Decision.MOD: [str(position) for position in Position],
    Decision.PREP: [""],
}


class Spine(NamedTuple):
    """A clause's skeleton, written as in `SBAR that NP V NP`. SQ is a question."""

    label: str
    complementiser: str = ""
    has_wh: bool = False
    has_subject: bool = False
    has_object: bool = False

    def __str__(self) -> str:
        slots = ["WH" * self.has_wh, "NP" * self.has_subject, "V", "NP" * self.has_object]
        return " ".join(filter(None, [self.label, self.complementiser, *slots]))


@cache
def parse_spine(text: str) -> Spine:
    label, *items = text.split(" ")
    words = " ".join(item for item in items if item not in ("WH", "NP", "V"))
    return Spine(label, words, "WH" in items, "NP" in items[:-1], items[-1:] == ["NP"])


class Aep(NamedTuple):
    """An Aligned Extended Projection: an English clause with a place for each German modifier."""

    stem: str
    spine: Spine
    voice: str
    subject: int | str  # a modifier's index from 0, a literal, or "" for none
    object: int | str  # the same
    wh: str
    modals: str
    infl: str
    positions: tuple[Position, ...]
    prepositions: tuple[str, ...]  # "" leaves the choice to the modifier's translation

    def decisions(self) -> list[tuple[str, str]]:
        """Names and values as the slides print them, with modifiers counted from 1."""
        shown = [
            (decision.name, str(value + 1 if isinstance(value, int) else value or "null"))
            for decision, value in zip(CLAUSE_DECISIONS, self, strict=False)
        ]
        for index, position in enumerate(self.positions):
            shown.append((f"MOD({index + 1})", str(position)))
            if self.prepositions[index]:
                shown.append((f"PREP({index + 1})", self.prepositions[index]))
        return shown
