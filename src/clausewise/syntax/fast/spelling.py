"""What the trained parser reads in the spelling of a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

# Treebanks and running text rarely agree on typography. Each character maps to one character.
PLAIN_CHARACTERS = str.maketrans("“”„«»‘’‚–—123456789", '"""""\'\'\'--000000000')
PREFIX_LENGTHS = (1, 2, 3)
SUFFIX_LENGTHS = (1, 2, 3, 4)
RARE_FEATURE = 2
# Work on a form is Python, which threads cannot share, so each form is worked on once.
REMEMBERED_FORMS = 200_000

_LONG_RUN = re.compile(r"(.)\1{2,}")


@lru_cache(REMEMBERED_FORMS)
def fold(form: str) -> str:
    """The form without case, digits' values or typography."""
    return unicodedata.normalize("NFC", form).lower().translate(PLAIN_CHARACTERS)


def shape(form: str) -> str:
    """A word's shape: `Xxx` for a capitalised word, `00.0` for a decimal, and so on."""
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
    def _rows_of(self) -> Callable[[str], list[int]]:
        find = {name: row for row, name in enumerate(self.names)}.get
        prefixes, suffixes = self.prefixes, self.suffixes

        @lru_cache(REMEMBERED_FORMS)
        def rows_of(form: str) -> list[int]:
            return [find(name, 0) for name in spelling_features(form, prefixes, suffixes)]

        return rows_of

    def rows(self, forms: Sequence[str]) -> NDArray[np.int64]:
        """Embedding rows, [forms, features]."""
        rows = np.fromiter(chain.from_iterable(map(self._rows_of, forms)), np.int64)
        return rows.reshape(len(forms), 2 + len(self.prefixes) + len(self.suffixes))
