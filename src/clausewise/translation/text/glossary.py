"""A user's terms, whose translations are always used."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath, read_lines
from clausewise.store import Bundle, paired

KIND = "glossary"
_SOURCE, _TARGET = "source(?: term)?|src|term", "target(?: term)?|tgt|translation"
_CODE = "(?-i:[a-z]{2})(?:[-_][a-z]{2,4})?"  # of a language
_HEADER = re.compile(f"(?:{_SOURCE})\t(?:{_TARGET})|{_CODE}\t{_CODE}", re.IGNORECASE)
_REVERSED_HEADER = re.compile(f"(?:{_TARGET})\t(?:{_SOURCE})", re.IGNORECASE)


@dataclass(frozen=True)
class Glossary:
    """The translation of each term."""

    terms: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, given: StrPath | Mapping[str, str]) -> Self:
        """From a file, or from terms and their translations."""
        if not isinstance(given, Mapping):
            return cls.read(given)
        terms = {_cleaned(term): _cleaned(text) for term, text in given.items()}
        if not all([*terms, *terms.values()]):
            raise ClausewiseError("the glossary has a blank term or translation")
        return cls(terms)

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """A table with a term and its translation on each line. Further columns are notes."""
        terms: dict[str, str] = {}
        lines: dict[str, int] = {}
        for number, term, translation in _rows(path):
            if terms.setdefault(term, translation) != translation:
                cause = f"{term!r} is translated as {terms[term]!r} on line {lines[term]}"
                raise InputError(path, number, f"{cause}; keep one of the two")
            lines.setdefault(term, number)
        if not terms:
            raise InputError(path, None, "has no terms")
        return cls(terms)

    def __or__(self, other: "Glossary") -> "Glossary":
        """Both glossaries. For a term that they share, in any case, the other's translation."""
        replaced = {term.lower() for term in other.terms}
        kept = {term: text for term, text in self.terms.items() if term.lower() not in replaced}
        return Glossary(kept | other.terms)

    def to_bundle(self) -> Bundle:
        return Bundle(strings=paired(self.terms, "terms", "translations"))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        terms = bundle.mapping("terms", "translations")
        bundle.require(all(map(str.split, [*terms, *terms.values()])), "terms", "has a blank")
        return cls(terms)


def _rows(path: StrPath) -> Iterator[tuple[int, str, str]]:
    """Each entry's line, term and translation."""
    lines = [
        (number, line)
        for number, line in enumerate(read_lines(path), 1)
        if line.strip(" \t,;") and not line.lstrip().startswith("# ") and line.strip() != "#"
    ]
    # The first that most lines have: a term may hold a comma, but not a tab.
    counts = {mark: sum(mark in line for _, line in lines) for mark in "\t;,"}
    mark = next((mark for mark in counts if 2 * counts[mark] > len(lines)), "\t")
    is_reversed = False
    for index, (number, line) in enumerate(lines):
        cells = [_cleaned(cell) for cell in _cells(line, mark)]
        if len(cells) < 2 or not (cells[0] and cells[1]):
            cause = "expected a term and its translation, with a tab, comma or semicolon between"
            raise InputError(path, number, cause)
        heading = "" if index else "\t".join(cells[:2])
        if _REVERSED_HEADER.fullmatch(heading):
            is_reversed = True
        elif not _HEADER.fullmatch(heading):
            yield number, cells[is_reversed], cells[not is_reversed]


def _cleaned(text: str) -> str:
    return visible(clean_line(text))


def _cells(line: str, mark: str) -> list[str]:
    """A spreadsheet puts a cell in quotes. Quotes that do not enclose one are the term's own."""
    try:
        return next(csv.reader([line], delimiter=mark, skipinitialspace=mark != "\t", strict=True))
    except csv.Error:
        return line.split(mark)
