"""Which columns a file of spans has. Shared tasks and their users have chosen many sets."""

import re
from collections import Counter
from typing import NamedTuple

from clausewise.corpus.roles import Layout
from clausewise.files import Block

# `(ARG0*`, `*` and `*)`. CoNLL-2004 repeats the label, as `*A0)`.
BRACKETS = re.compile(r"(?:\([^()*]+)*\*(?:[^()*]*\))*")
NOTHING = "-"
UNKNOWN = "XX"  # of a frameset or a tag
PARSE = "PARSE"
# The other columns of CoNLL-2012, in order, and what each has when it says nothing.
FURTHER_2012 = {PARSE: "*", "WORDSENSE": "-", "SPEAKER": "-", "NE": "*", "COREF": "-"}

_SAMPLE_BYTES = 50_000
_SIGN = re.compile(rb"\(V\*|\(TOP[(*]|#begin document|\*\)")
_NO_PREDICATES = re.compile(rb"(?:\s*+-)++[ \t]*\n\n\s*")
_FRAMESET = re.compile(rf"{NOTHING}|[0-9]+|{UNKNOWN}")


class Shape(NamedTuple):
    """Where each column is, if the file has it."""

    layout: Layout
    lemma: int
    roles: int  # the first of the predicates' columns
    further: dict[str, int]  # -1 is the last, which follows the predicates' columns
    word: int | None = None
    tag: int | None = None
    sense: int | None = None

    @property
    def has_documents(self) -> bool:
        """Whether a row starts with its document, its part or sentence, and its word's number."""
        return self.layout in (Layout.CONLL2012, Layout.PROPBANK)


_PROPS = Shape(Layout.PROPS, lemma=0, roles=1, further={})


def recognises(first: Block) -> bool:
    return shape_of(first) is not None


def shape_of(first: Block) -> Shape | None:
    """The shape of the file that starts so, unless it has no spans in brackets."""
    if _NO_PREDICATES.fullmatch(first.data):
        return _PROPS
    if not _SIGN.search(first.data, 0, _SAMPLE_BYTES):
        return None
    lines = first.data[:_SAMPLE_BYTES].decode(errors="replace").split("\n")[:-1]
    rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
    if not rows:
        return None
    numbered = [row for row in rows if len(row) >= 8 and (row[1] + row[2]).isdecimal()]
    if 2 * len(numbered) > len(rows):
        return _of_2012(numbered)
    # CoNLL-U with brackets in its role columns has a reader of its own, which says what is wrong.
    is_conllu = 2 * sum(len(row) > 10 and row[0].isdecimal() for row in rows) > len(rows)
    return None if is_conllu else _of_2005(rows)


def _of_2012(rows: list[list[str]]) -> Shape:
    def mostly(column: int, are_brackets: bool) -> bool:
        wide = (row for row in rows if len(row) > 10)
        return 2 * sum(_is_brackets(row[column]) == are_brackets for row in wide) > len(rows)

    if not mostly(8, are_brackets=False):
        return Shape(Layout.PROPBANK, 6, 8, {PARSE: 5}, word=3, tag=4, sense=7)
    further = dict(zip(FURTHER_2012, (5, 8, 9, 10, -1), strict=True))
    if 2 * sum(len(row) > 11 and not _is_brackets(row[-1]) for row in rows) <= len(rows):
        del further["COREF"]
    return Shape(Layout.CONLL2012, 6, 11, further, word=3, tag=4, sense=7)


def _of_2005(rows: list[list[str]]) -> Shape | None:
    """The predicates' lemmas are in the last column that has no brackets."""
    lasts = [max((i for i, c in enumerate(row) if not _is_brackets(c)), default=0) for row in rows]
    lemma = Counter(lasts).most_common(1)[0][0]
    alike = [row for row, last in zip(rows, lasts, strict=True) if last == lemma]
    has_mark = any("(V*" in cell for row in alike for cell in row[lemma + 1 :])
    has_blank = any(row[lemma] == NOTHING for row in alike)
    if 3 * len(alike) < 2 * len(rows) or not (has_mark and has_blank):
        return None
    if lemma == 0:
        return _PROPS
    word = int(lemma > 1 and all(row[0].isdecimal() for row in alike))
    has_senses = lemma - 1 > word and all(_FRAMESET.fullmatch(row[lemma - 1]) for row in alike)
    between = range(word + 1, lemma - has_senses)
    tags = (at for at in between if 2 * sum(_is_brackets(row[at]) for row in alike) < len(alike))
    further = {f"COLUMN{at + 1}": at for at in between}
    sense = lemma - 1 if has_senses else None
    return Shape(Layout.CONLL2005, lemma, lemma + 1, further, word, next(tags, None), sense)


def _is_brackets(cell: str) -> bool:
    return BRACKETS.fullmatch(cell) is not None
