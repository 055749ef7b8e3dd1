"""The file layouts of trees and roles. docs/formats.md describes each."""

from enum import StrEnum


class Layout(StrEnum):
    CONLLU = "conllu"  # no roles
    UP_ENGLISH = "up-english"  # CoNLL-U, the sense, a column for each predicate
    UP_FLAGGED = "up-flagged"  # eight CoNLL-U columns, `Y`, the sense, a column for each predicate
    CONLL2009 = "conll2009"
    ARGTEM = "argtem"  # in MISC, as in UD Spanish AnCora
    FUNCTOR = "functor"  # in MISC, as in UD Czech PDT-C


# CoNLL-U has no way to write a sentence without words, so an empty line becomes this comment.
EMPTY_LINE = "# empty_line"
