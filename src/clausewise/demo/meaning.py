"""What a sentence pair says, drawn at random before either language puts it into words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from clausewise.demo.lexicon import (
    ADJUNCT_SLOTS,
    EXIST,
    SUBORDINATORS,
    DemoLexicon,
    Modifier,
    Noun,
    RoleSlot,
    Verb,
)

T = TypeVar("T")

NAMES = ("town", "month")
MAX_DEPTH = 1


@dataclass(eq=False)
class Entity:
    """A noun phrase: a noun with its modifiers, or else a pronoun."""

    noun: Noun | None = None
    pronoun: str = ""
    plural: bool = False
    determiner: str = ""  # `the`, `a`, `this`, a numeral, or nothing
    adjective: Modifier | None = None
    compound: Modifier | None = None
    owner: Entity | None = None
    conjunct: Entity | None = None
    relative: Proposition | None = None

    @property
    def agreement(self) -> tuple[int, bool]:
        """The person, and whether the verb is plural."""
        return 1 if self.pronoun in ("I", "we") else 3, self.plural or self.conjunct is not None


@dataclass(eq=False)
class Constituent:
    """A participant or adjunct of a clause."""

    slot: RoleSlot
    filler: Entity | Modifier | Proposition


@dataclass(eq=False)
class Proposition:
    """The meaning of a clause."""

    verb: Verb | None  # None for a copula, whose `quality` is said of the first part
    parts: list[Constituent]
    quality: Entity | Modifier | None = None
    tense: str = "present"  # `present`, `past`, `perfect`, `future`, or an English modal
    negated: bool = False
    passive: bool = False  # the second part is the subject
    gap: Constituent | None = None  # the part that a relative pronoun stands for
    connective: tuple[str, str] = ("", "")  # the German and English words that open the clause
    conjunct: Proposition | None = None
    adjuncts: list[Constituent] = field(default_factory=list)

    @property
    def subject(self) -> Constituent:
        return self.parts[self.passive]

    @property
    def agreement(self) -> tuple[int, bool]:
        assert isinstance(self.subject.filler, Entity)
        return self.subject.filler.agreement


def _is_object(slot: RoleSlot) -> bool:
    return slot.kind != "clause" and slot.case == "Acc" and not slot.german_preposition


class Author:
    """A source of random propositions. In another domain, the rare words are common."""

    def __init__(self, lexicon: DemoLexicon, random: Random, other_domain: bool = False) -> None:
        self.lexicon, self.random, self.other_domain = lexicon, random, other_domain

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, entries: Sequence[T]) -> T:
        rank = int(len(entries) * self.random.random() ** 1.7)
        return entries[-1 - rank if self.other_domain else rank]

    def sentence(self) -> Proposition:
        clause = self.clause(0)
        if self.chance(0.08):
            clause.conjunct = self.clause(MAX_DEPTH)
            clause.conjunct.connective = self.random.choice([("und", "and"), ("aber", "but")])
        return clause

    def clause(self, depth: int) -> Proposition:
        if self.chance(0.09):
            clause = self.copula(depth)
        elif self.chance(0.05):
            existing = self.entity("trouble", MAX_DEPTH)
            existing.determiner = "a"
            clause = Proposition(EXIST, [Constituent(EXIST.slots[0], existing)])
            clause.tense = self.pick(["present", "past"])
            clause.adjuncts = [self.adjunct(("ARGM-TMP", "ARGM-LOC"))]
        else:
            clause = self.event(self.verb(depth), depth)
        if depth < MAX_DEPTH and self.chance(0.13):
            role, german, english = self.pick(SUBORDINATORS)
            dependent = self.clause(depth + 1)
            dependent.connective = german, english
            clause.adjuncts.append(Constituent(RoleSlot(role, "clause"), dependent))
        return clause

    def verb(self, depth: int) -> Verb:
        while True:
            verb = self.pick(self.lexicon.verbs)
            if depth < MAX_DEPTH or verb.slots[-1].kind != "clause":
                return verb

    def copula(self, depth: int) -> Proposition:
        subject = Constituent(RoleSlot("ARG1", "text"), self.entity("text", depth))
        clause = Proposition(None, [subject], self.pick(self.lexicon.modifiers["adjective"]))
        if self.chance(0.3):
            noun = self.pick(self.lexicon.nouns["trouble"])
            clause.quality = Entity(noun, determiner="a", plural=clause.agreement[1])
        else:
            clause.negated = self.chance(0.2)
        clause.tense = self.pick(["present", "present", "past", "must", "future"])
        return clause

    def event(self, verb: Verb, depth: int) -> Proposition:
        parts = [Constituent(slot, self.filler(slot, depth)) for slot in verb.slots]
        clause = Proposition(verb, parts, negated=self.chance(0.12))
        clause.tense = self.random.choices(
            ["present", "perfect", "past", "future", "must", "can", "should"], [7, 5, 2, 2, 2, 1, 1]
        )[0]
        clause.passive = len(parts) > 1 and _is_object(parts[1].slot) and self.chance(0.2)
        for _ in range(self.random.choice([0, 1, 1, 1, 2] if depth == 0 else [0, 0, 1])):
            adjunct = self.adjunct(("ARGM-TMP", "ARGM-MNR", "ARGM-LOC", "ARGM-CAU", "ARGM-COM"))
            if all(adjunct.slot.role != other.slot.role for other in clause.adjuncts):
                clause.adjuncts.append(adjunct)
        return clause

    def filler(self, slot: RoleSlot, depth: int) -> Entity | Proposition:
        if slot.kind == "clause":
            complement = self.clause(depth + 1)
            complement.connective = "dass", "that"
            return complement
        if slot.kind == "actor" and slot.role == "ARG0" and self.chance(0.35):
            pronoun = self.pick(["we", "I", "they", "he", "she"])
            return Entity(pronoun=pronoun, plural=pronoun in ("we", "they"))
        return self.entity(slot.kind, depth)

    def adjunct(self, roles: tuple[str, ...]) -> Constituent:
        if self.chance(0.5):
            role = self.pick([role for role in roles if role in self.lexicon.modifiers])
            return Constituent(RoleSlot(role, "adverb"), self.pick(self.lexicon.modifiers[role]))
        slot = self.pick([slot for slot in ADJUNCT_SLOTS if slot.role in roles])
        noun = self.pick(self.lexicon.nouns[slot.kind])
        return Constituent(
            slot, Entity(noun, determiner=self.pick(["the", "this"]) if noun.plural else "")
        )

    def entity(self, kind: str, depth: int) -> Entity:
        entity = Entity(self.pick(self.lexicon.nouns[kind]), plural=self.chance(0.25))
        entity.determiner = self.random.choices(["the", "a", "this"], [6, 2, 1])[0]
        if entity.plural and self.chance(0.15):
            entity.determiner = str(self.random.randint(2, 60))
        if self.chance(0.22):
            entity.adjective = self.pick(self.lexicon.modifiers["adjective"])
        if self.chance(0.08 if kind == "actor" else 0.18):
            entity.compound = self.pick(self.lexicon.modifiers["compound"])
        if depth < MAX_DEPTH:
            self.extend(entity, kind)
        return entity

    def extend(self, entity: Entity, kind: str) -> None:
        if kind == "text" and self.chance(0.12):
            entity.owner = Entity(self.pick(self.lexicon.nouns["actor"]), determiner="the")
        elif self.chance(0.04):
            entity.conjunct = self.entity(kind, MAX_DEPTH)
        elif self.chance(0.14):
            clause = self.event(self.verb(MAX_DEPTH), MAX_DEPTH)
            for part in clause.parts[:2]:
                if part.slot.kind == kind and _is_object(part.slot):
                    clause.passive &= part is not clause.parts[0]
                    part.filler, clause.gap, entity.relative = entity, part, clause
                    return
