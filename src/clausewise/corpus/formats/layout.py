"""The file layouts of trees and roles. docs/formats.md describes each."""

from enum import StrEnum


class Layout(StrEnum):
    CONLLU = "conllu"  # no roles
    UP_ENGLISH = "up-english"  # CoNLL-U, the sense, a column for each predicate
    UP_FLAGGED = "up-flagged"  # eight CoNLL-U columns, `Y`, the sense, a column for each predicate
    CONLL2009 = "conll2009"
    ARGTEM = "argtem"  # in MISC, as in UD Spanish AnCora
    FUNCTOR = "functor"  # in MISC, as in UD Czech PDT-C
    PLUS = "conllu-plus"  # CoNLL-U Plus, with Universal Propositions 2.0's two columns


SENSE_COLUMN = {Layout.UP_ENGLISH: 10, Layout.UP_FLAGGED: 9, Layout.CONLL2009: 13}

# CoNLL-U has no sentence without words, so an empty line becomes this comment and a stand-in word,
# by which other readers keep count.
EMPTY_LINE = "# empty_line"
STAND_IN = "1\t_\t_\tX\t_\t_\t0\troot\t_\t_"
