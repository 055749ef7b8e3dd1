"""What is particular to a language, from languages.toml. An unlisted language has none of it."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec


class Clock(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How a language tells the time."""

    reads: dict[str, int] = {}
    hours: str = ""
    at: str = ""
    time: str = "{hour}{mark}{minute}"
    hour: str = ""
    half_past: str = ""
    halves: str = ""


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of languages.toml, which explains the fields."""

    separators: tuple[str, str] | None = None
    numbers_months: bool = False
    labels: str = ""
    ordinals: dict[str, str] = {}
    counts: str = ""
    magnitudes: dict[int, tuple[str, ...]] = {}
    units: dict[str, str] = {}
    percent_leads: bool = False
    clock: Clock = Clock()
    marks_name_endings: bool = False
    titles: str = ""
    offices: str = ""
    determiners: str = ""
    forenames: str = ""
    particles: str = ""
    tags: dict[str, str] = {}
    contractions: dict[str, str] = {}
    openers: str = ""


@cache
def _entries() -> dict[str, Language]:
    text = files(__package__).joinpath("languages.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Language], str_keys=True)


def language(name: str) -> Language:
    return _entries().get(name, Language(numbers_months=True))


def any_language() -> Language:
    """What holds whatever the language."""
    return language("any")
