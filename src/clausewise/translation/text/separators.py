"""The marks inside a language's numbers."""

import re
from typing import NamedTuple, Self

from clausewise.corpus.column import Column
from clausewise.translation.text.languages import language

STORED_SEPARATORS = ({".", ","}, {".", ",", " ", "'"})


class Separators(NamedTuple):
    decimal: str = "."
    thousands: str = ","

    @classmethod
    def of(cls, words: Column, name: str) -> Self:
        """Those of the language of this name, if it is listed; or else those of its words."""
        if listed := language(name).separators:
            return cls(*listed)

        def count(pattern: str) -> int:
            return int(words.satisfies(re.compile(pattern).fullmatch).sum())

        grouped = {mark: count(rf"[1-9]\d?(?:[{mark}]\d{{3}})+") for mark in ".,'"}
        grouped[" "] = count(r"0\d\d")
        # One digit after the mark, since times and dates have two.
        points, commas = count(r"\d+\.\d") + grouped[","], count(r"\d+,\d") + grouped["."]
        decimal = "," if commas > points else "."
        usual = "." if decimal == "," else ","
        return cls(decimal, max([usual, " ", "'"], key=grouped.__getitem__))
