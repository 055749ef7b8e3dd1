"""Command-line options in the rules."""

from collections.abc import Iterable


def repeated(option: str, values: Iterable[str]) -> list[str]:
    return [f"{option}={value}" for value in values]
