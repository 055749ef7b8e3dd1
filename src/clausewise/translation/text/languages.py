"""What is particular to a language, from languages.toml. An unlisted language has none of it."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of languages.toml, which explains the fields."""

    separators: tuple[str, str] | None = None
    contractions: dict[str, str] = {}
    openers: str = ""


@cache
def _entries() -> dict[str, Language]:
    text = files(__package__).joinpath("languages.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Language])


def language(name: str) -> Language:
    return _entries().get(name, Language())
