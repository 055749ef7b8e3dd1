"""What the trained parser reads in the spelling of a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# Treebanks and running text rarely agree on typography. Each character maps to one character.
PLAIN_CHARACTERS = str.maketrans("“”„«»‘’‚–—123456789", '"""""\'\'\'--000000000')
PREFIX_LENGTHS = (1, 2, 3)
SUFFIX_LENGTHS = (1, 2, 3, 4)
RARE_FEATURE = 2

_LONG_RUN = re.compile(r"(.)\1{2,}")


def fold(form: str) -> str:
    """The form without case, digits' values or typography."""
    return unicodedata.normalize("NFC", form).lower().translate(PLAIN_CHARACTERS)


def shape(form: str) -> str:
    """`Xxx` for a capitalised word, `00.0` for a decimal, and so on."""
    if form.isalpha() and form.islower():
        return "x"
    classes = ("X" if char.isupper() else "x" if char.isalpha() else char for char in form)
    return _LONG_RUN.sub(r"\1\1", "".join(classes).translate(PLAIN_CHARACTERS))


def spelling_features(form: str, prefixes: Sequence[int], suffixes: Sequence[int]) -> list[str]:
    """The word itself, then its shape and its affixes."""
    word = fold(form)
    return [
        "w" + word,
        "c" + shape(form),
        *[f"p{length}{word[:length]}" for length in prefixes],
        *[f"s{length}{word[-length:]}" for length in suffixes],
    ]


@dataclass(frozen=True)
class Spellings:
    """The features that have an embedding. Row 0 stands for all the others."""

    names: list[str]
    prefixes: Sequence[int]
    suffixes: Sequence[int]

    @classmethod
    def learn(cls, forms: Sequence[str], counts: Sequence[int]) -> "Spellings":
        seen: Counter[str] = Counter()
        for form, count in zip(forms, counts, strict=True):
            for name in spelling_features(form, PREFIX_LENGTHS, SUFFIX_LENGTHS):
                seen[name] += count
        names = sorted(name for name, count in seen.items() if count > RARE_FEATURE)
        return cls(["unknown", *names], PREFIX_LENGTHS, SUFFIX_LENGTHS)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def rows(self, forms: Sequence[str]) -> NDArray[np.int64]:
        """Embedding rows, [forms, features]."""
        find = self._rows.get
        rows = [
            find(name, 0)
            for form in forms
            for name in spelling_features(form, self.prefixes, self.suffixes)
        ]
        width = 2 + len(self.prefixes) + len(self.suffixes)
        return np.array(rows, dtype=np.int64).reshape(len(forms), width)
