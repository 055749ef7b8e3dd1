"""The demo's words, read from the tables beside this file, and its two role schemes.

In the tables, `/` separates synonyms and `,` lists irregular forms. `|` follows a separable
particle. A participant is `kind` or `kind:German marker:English preposition`. Earlier rows
are drawn more often.
"""

import csv
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

# The planted truth: each English role's usual German role...
USUAL_ROLES = {
    "ARG0": "AGENT",
    "ARG1": "PATIENT",
    "ARG2": "RECIPIENT",
    "ARGM-TMP": "TIME",
    "ARGM-LOC": "PLACE",
    "ARGM-MNR": "MANNER",
    "ARGM-CAU": "CAUSE",
    "ARGM-COM": "COMPANION",
    "ARGM-ADV": "CONDITION",
}
# ...and for each frame the English roles, subject first, and where German departs from it.
FRAMES: dict[str, tuple[tuple[str, ...], dict[str, str]]] = {
    "do": (("ARG0",), {}),
    "change": (("ARG1",), {}),
    "act": (("ARG0", "ARG1"), {}),
    "give": (("ARG0", "ARG1", "ARG2"), {}),
    "use": (("ARG0", "ARG1", "ARG2"), {"ARG2": "INSTRUMENT"}),
    "feel": (("ARG0", "ARG1"), {"ARG0": "EXPERIENCER", "ARG1": "STIMULUS"}),
    "affect": (("ARG0", "ARG1"), {"ARG0": "STIMULUS", "ARG1": "EXPERIENCER"}),
    "discuss": (("ARG0", "ARG1"), {"ARG1": "TOPIC"}),
    "say": (("ARG0", "ARG1"), {"ARG1": "TOPIC"}),
    "think": (("ARG0", "ARG1"), {"ARG0": "EXPERIENCER", "ARG1": "TOPIC"}),
}


class RoleSlot(NamedTuple):
    """A place for a participant or adjunct, and how each language marks it."""

    role: str
    kind: str
    case: str = "Acc"
    german_preposition: str = ""
    english_preposition: str = ""


# German `in`, `vor` and `mit` leave the role open: only the noun tells.
ADJUNCT_SLOTS = (
    RoleSlot("ARGM-TMP", "time", "Dat", "in", "during"),
    RoleSlot("ARGM-LOC", "place", "Dat", "in", "in"),
    RoleSlot("ARGM-LOC", "town", "Dat", "in", "in"),
    RoleSlot("ARGM-TMP", "month", "Dat", "in", "in"),
    RoleSlot("ARGM-TMP", "time", "Dat", "vor", "before"),
    RoleSlot("ARGM-LOC", "place", "Dat", "vor", "outside"),
    RoleSlot("ARGM-MNR", "manner", "Dat", "mit", "with"),
    RoleSlot("ARGM-COM", "actor", "Dat", "mit", "with"),
    RoleSlot("ARGM-TMP", "time", "Dat", "nach", "after"),
    RoleSlot("ARGM-CAU", "trouble", "Gen", "wegen", "because of"),
)
SUBORDINATORS = (
    ("ARGM-CAU", "weil", "because"),
    ("ARGM-ADV", "wenn", "if"),
    ("ARGM-TMP", "wenn", "when"),
    ("ARGM-CAU", "da", "since"),
    ("ARGM-ADV", "obwohl", "although"),
    ("ARGM-TMP", "bevor", "before"),
)


class EnglishVerb(NamedTuple):
    base: str
    past: str
    participle: str


@dataclass(frozen=True)
class Verb:
    particle: str
    infinitive: str
    present: str
    past: str
    participle: str
    sense: str
    english: tuple[EnglishVerb, ...]
    frame: str
    slots: tuple[RoleSlot, ...]

    @property
    def german_roles(self) -> dict[str, str]:
        return USUAL_ROLES | FRAMES[self.frame][1]


class Noun(NamedTuple):
    kind: str
    german: str
    gender: str
    plural: str
    english: tuple[tuple[str, str], ...]  # the singular and plural of each synonym


class Modifier(NamedTuple):
    german: str
    english: tuple[str, ...]


class DemoLexicon(NamedTuple):
    verbs: list[Verb]
    nouns: dict[str, list[Noun]]
    modifiers: dict[str, list[Modifier]]


# `es gibt` and `there is`: the one participant is the German object.
EXIST = Verb(
    "", "geben", "gibt", "gab", "gegeben", "geben.02",
    (EnglishVerb("be", "was", "been"),), "change", (RoleSlot("ARG1", "trouble"),),
)  # fmt: skip


def with_s(word: str) -> str:
    """The English plural, or third person."""
    if word[-1] == "y" and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "sh", "ch")) else "s")


def _english_verb(entry: str) -> EnglishVerb:
    if "," in entry:
        return EnglishVerb(*entry.split(","))
    third = with_s(entry)
    past = third[:-1] + "d" if third.endswith("es") else entry + "ed"
    return EnglishVerb(entry, past, past)


def _slot(role: str, entry: str) -> RoleSlot:
    kind, german, english = entry.split(":") if ":" in entry else (entry, "Acc", "")
    preposition, _, case = german.rpartition("+")
    return RoleSlot(role, kind, case, preposition, english)


def _verb(row: dict[str, str], earlier: list[Verb]) -> Verb:
    particle, _, forms = row["german"].rpartition("|")
    infinitive, *parts = forms.split(",")
    if not parts:
        stem = infinitive.removesuffix("n").removesuffix("e")
        stem += "et" if stem.endswith("t") else "t"
        parts = [stem, stem + "e", f"{particle}ge{stem}"]
    present, past, participle = parts
    number = 1 + sum(verb.sense.startswith(f"{particle}{infinitive}.") for verb in earlier)
    participants = zip(FRAMES[row["frame"]][0], row["participants"].split(), strict=True)
    return Verb(
        particle, infinitive, present, past, participle, f"{particle}{infinitive}.{number:02}",
        tuple(map(_english_verb, row["english"].split("/"))),
        row["frame"],
        tuple(_slot(role, entry) for role, entry in participants),
    )  # fmt: skip


def _noun(row: dict[str, str]) -> Noun:
    synonyms = [entry.partition(",") for entry in row["english"].split("/")]
    english = tuple((singular, plural or with_s(singular)) for singular, _, plural in synonyms)
    return Noun(row["kind"], row["german"], row["gender"], row["plural"].strip("_"), english)


def _rows(name: str) -> list[dict[str, str]]:
    with files("clausewise.demo").joinpath(name).open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def load_lexicon() -> DemoLexicon:
    lexicon = DemoLexicon([], {}, {})
    for row in _rows("verbs.tsv"):
        lexicon.verbs.append(_verb(row, lexicon.verbs))
    for row in _rows("nouns.tsv"):
        lexicon.nouns.setdefault(row["kind"], []).append(_noun(row))
    for row in _rows("modifiers.tsv"):
        modifier = Modifier(row["german"], tuple(row["english"].split("/")))
        lexicon.modifiers.setdefault(row["kind"], []).append(modifier)
    return lexicon
