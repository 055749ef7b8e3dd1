"""One spelling for the marks and capitals that a text writes in several ways."""

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import visible_word
from clausewise.corpus.sentence import attribute
from clausewise.corpus.treebank import Treebank

WRITTEN = "Written"  # in MISC: the form of a word before it was made plain
QUOTE, APOSTROPHE, DASH = '"', "'", "–"
_MARKS = str.maketrans(
    dict.fromkeys("„“”‟«»「」", QUOTE)
    | dict.fromkeys("‘’‚‛ʼ´‹›", APOSTROPHE)
    | dict.fromkeys("‐‑−", "-")
)
# `str.lower` gives İ a combining dot, and takes I for the capital of i.
_DOTTED = _MARKS | str.maketrans("İ", "I")
_DOTLESS = _MARKS | str.maketrans("İI", "Iı")


def plain(form: str, dotless: bool = False) -> str:
    """The form with plain marks, and capitals that `str.lower` lowers as the language does."""
    return visible_word(form).translate(_DOTLESS if dotless else _DOTTED)


def has_dotless_i(words: Column) -> bool:
    """Whether the language is written like Turkish, where I is the capital of ı."""
    return bool(words.satisfies(lambda word: "ı" in word).sum() > 0.02 * len(words))


def noting_written(misc: Column, written: Column, changed: np.ndarray) -> Column:
    """MISC, with the written form of each of the changed words."""
    cells = zip(misc.take(changed).strings(), written.take(changed).strings(), strict=True)
    noted = (f"{cell}|{WRITTEN}={form}".removeprefix("_|") for cell, form in cells)
    return misc.changed(changed, Column.from_strings(noted))


def written_forms(trees: Treebank) -> Column:
    """The forms as they were before they were made plain, less any invisible characters."""
    noted = trees.misc.map(lambda cell: visible_word(attribute(cell, WRITTEN) or ""))
    changed = np.flatnonzero(noted.satisfies(bool))
    return trees.form.changed(changed, noted.take(changed).compacted())
