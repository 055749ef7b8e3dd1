"""The manual's page of settings, from their records. `make settings` writes it."""

import ast
import inspect
import json
from collections.abc import Iterator
from dataclasses import MISSING, fields
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin, get_type_hints

from clausewise.settings.run import Config
from clausewise.workflow.config import section_of

_INTRODUCTION = """# Settings

Every setting of [a config](configuration.md). This page is generated from the records in
`clausewise/settings/`."""


def settings_page() -> str:
    return "\n".join([_INTRODUCTION, *_section(Config, "")]) + "\n"


def _section(record: Any, place: str) -> Iterator[str]:
    meanings, hints, inner, rows = dict(_docstrings(record)), get_type_hints(record), [], []
    for field in fields(record):
        hint, default = hints[field.name], field.default
        if field.name not in meanings:
            inner.append((section_of(hint), field.name + ".<name>" * (get_origin(hint) is dict)))
            continue
        shown = "" if default in (None, "", (), MISSING) else f"`{json.dumps(default)}`"
        shown = "required" if default is field.default_factory else shown.replace('"', "")
        options = [one for one in (hint, *get_args(hint)) if get_origin(one) is Literal]
        choices = ", ".join(f"`{choice}`" for one in options for choice in get_args(one))
        meaning = " ".join(meanings[field.name].split()).replace("|", r"\|")
        rows.append(
            f"| `{field.name}` | {shown} | {meaning}{choices and f' Choices: {choices}.'} |"
        )
    yield from ["", f"## `{place[:-1]}`" if place else "## The run", "", record.__doc__]
    yield from ["", "| Setting | Default | Meaning |", "|---|---|---|", *rows] if rows else []
    for section, name in inner:
        yield from _section(section, f"{place}{name}.")


def _docstrings(record: Any) -> Iterator[tuple[str, str]]:
    """Each field's name with the string under it, inherited fields included."""
    for kind in record.__mro__[:-1]:
        body = ast.parse(inspect.getsource(kind)).body[0].body  # type: ignore[attr-defined]
        for field, below in pairwise(body):
            if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                yield ast.unparse(field.target), ast.literal_eval(below.value)


if __name__ == "__main__":
    print(settings_page(), end="")
