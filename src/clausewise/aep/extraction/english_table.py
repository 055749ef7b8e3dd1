"""The English clauses of a whole corpus, as columns."""

from array import array
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausewise.aep.decisions import CLAUSE_DECISIONS, NO_PREPOSITION, PHRASE, Decision
from clausewise.aep.extraction.english import (
    IGNORED_RELATIONS,
    UnitSlot,
    english_clauses,
    plain_relation,
)
from clausewise.clauses.table import columns_of
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.treebank import Treebank


@dataclass(frozen=True, eq=False)
class EnglishTable:
    """Clauses and their units. A clause's first unit is its core. Word indices are corpus-wide."""

    trees: Treebank
    sentence: np.ndarray
    decisions: dict[Decision, Column]  # STEM to INFL, as far as the English settles them
    offsets: np.ndarray  # clause c has the units offsets[c] to offsets[c + 1]
    head: np.ndarray  # for a core, the main verb
    slot: np.ndarray  # a UnitSlot or a Position
    unit_of_word: np.ndarray  # -1 for punctuation and for words in no clause

    @classmethod
    def build(cls, trees: Treebank) -> "EnglishTable":
        clause_rows, unit_rows, anchor_rows = array("q"), array("q"), array("q")
        strings: list[str] = []
        for index, (sentence, base) in enumerate(zip(trees, trees.offsets.tolist(), strict=False)):
            for clause in english_clauses(sentence):
                core = len(unit_rows) // 2
                clause_rows.extend((index, len(clause.units) + 1))
                unit_rows.extend((base + clause.verb, UnitSlot.CORE))
                for word in clause.core:
                    anchor_rows.extend((base + word, core))
                arguments = {UnitSlot.SUBJECT.value: "", UnitSlot.OBJECT.value: ""}
                for unit, (head, slot) in enumerate(clause.units, core + 1):
                    unit_rows.extend((base + head, slot))
                    anchor_rows.extend((base + head, unit))
                    arguments[slot] = "there" if sentence.forms[head].lower() == "there" else PHRASE
                strings += (
                    clause.stem, str(clause.spine), clause.voice, arguments[UnitSlot.SUBJECT],
                    arguments[UnitSlot.OBJECT], clause.wh, clause.modals, clause.inflection,
                )  # fmt: skip
        sentences, sizes = columns_of(clause_rows, 2)
        heads, slots = columns_of(unit_rows, 2)
        width = len(CLAUSE_DECISIONS)
        decisions = {d: Column.from_strings(strings[d::width]) for d in CLAUSE_DECISIONS}
        owners = _spread(trees, *columns_of(anchor_rows, 2))
        return cls(trees, sentences, decisions, offsets_of(sizes), heads, slots, owners)

    def __len__(self) -> int:
        return len(self.sentence)

    @cached_property
    def clause_of(self) -> np.ndarray:
        return row_of(self.offsets)

    @property
    def verb(self) -> np.ndarray:
        return self.head[self.offsets[:-1]]

    def verb_forms(self) -> Iterator[tuple[str, str, str]]:
        """Each clause's stem, the tag of its inflection, and the verb as it is written."""
        stems, tags = self.decisions[Decision.STEM], self.decisions[Decision.INFL]
        forms = map(str.lower, self.trees.form.take(self.verb).strings())
        return zip(stems.strings(), tags.strings(), forms, strict=True)

    def prepositions(self) -> Column:
        """The preposition that opens each unit."""
        trees = self.trees
        markers = np.flatnonzero(
            _has_relation(trees, {"case"}) & (trees.parent > np.arange(len(trees.head)))
        )
        first = np.full(len(trees.head), len(trees.head))
        np.minimum.at(first, trees.parent[markers], markers)
        forms = Column.concatenate([trees.form.lowered(), Column.constant(NO_PREPOSITION, 1)])
        return forms.take(first[self.head]).compacted()


def _has_relation(trees: Treebank, relations: Set[str]) -> np.ndarray:
    return trees.deprel.satisfies(lambda relation: plain_relation(relation) in relations)


def _spread(trees: Treebank, anchors: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Each word's unit: that of its nearest ancestor among the anchors."""
    words = np.arange(len(trees.head))
    unit = np.full(len(words), -1)
    unit[anchors] = units
    above = np.where((unit >= 0) | (trees.parent < 0), words, trees.parent)
    for _ in range(int(trees.lengths.max(initial=0)).bit_length()):
        above = above[above]
    return np.where(_has_relation(trees, IGNORED_RELATIONS), -1, unit[above])
