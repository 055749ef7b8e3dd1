"""The role scorer: the paper's accuracy, and the CoNLL-2009 scorer's precision, recall and F1.

A predicate and an argument make a cell, which holds a set of roles such as `A0|A1`. Accuracy counts
the cells that have just the right roles. Precision and recall count each role.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.ragged import row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import StrPath


@dataclass(frozen=True)
class Counts:
    """Counts of items, and their scores in percent: zero where there is nothing to count."""

    correct: int
    gold: int
    system: int

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(count + vars(other)[name] for name, count in vars(self).items()))

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.system, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.gold + self.system, 1)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


@dataclass(frozen=True)
class RoleReport:
    """A system's scores against a gold corpus."""

    cells: Counts
    predicates: Counts
    senses: Counts
    unlabelled_arguments: Counts
    arguments: Counts
    # For each of the system's arguments: whether the gold corpus speaks of it, and agrees.
    judged: np.ndarray = field(compare=False, repr=False)
    right: np.ndarray = field(compare=False, repr=False)

    @property
    def accuracy(self) -> float:
        """The percentage of the gold arguments that have just the right roles."""
        return self.cells.recall

    @property
    def conll2009(self) -> Counts:
        """Labelled semantic dependencies: the arguments, and one sense for each predicate."""
        return self.arguments + self.senses

    def parts(self) -> dict[str, Counts]:
        names = ("conll2009", "arguments", "unlabelled_arguments", "senses", "predicates")
        return {name: getattr(self, name) for name in names}

    def as_dict(self) -> dict[str, Any]:
        """The report as JSON. Its own `precision`, `recall` and `f1` are CoNLL-2009's."""
        pooled = self.conll2009
        scores = {"precision": pooled.precision, "recall": pooled.recall, "f1": pooled.f1}
        parts = {name: counts.as_dict() for name, counts in self.parts().items()}
        return {"accuracy": self.accuracy, **scores, **parts}

    def __str__(self) -> str:
        titles = ("CoNLL-2009", "arguments", "arguments, unlabelled", "senses", "predicates")
        lines = [f"{'accuracy':24}{self.accuracy:10.2f}", ""]
        lines.append(f"{'':24}{'precision':>10}{'recall':>10}{'F1':>10}")
        for title, one in zip(titles, self.parts().values(), strict=True):
            lines.append(f"{title:24}{one.precision:10.2f}{one.recall:10.2f}{one.f1:10.2f}")
        return "\n".join(lines)


def score_roles(
    gold: RoleCorpus,
    system: RoleCorpus,
    system_name: StrPath = "the system's corpus",
    partial: bool = False,
) -> RoleReport:
    """The scores of a labelling of the gold sentences.

    A `partial` gold corpus labels only some of its predicates, and says nothing of the others.
    """
    if system.trees is not gold.trees:
        _check_same_words(gold, system, system_name)
    known = annotated_sentences(gold)[gold.trees.sentence_of[system.predicates]]
    if partial:
        known &= np.isin(system.predicates, gold.predicates)
    judged, system = known[system.predicate_of], system.select_predicates(known)

    cells, cell_of = np.unique(np.append(_edges(gold), _edges(system)), return_inverse=True)
    gold_cells, system_cells = np.split(cell_of, [len(gold.arguments)])
    gold_sets, system_sets = _role_sets(gold.roles, system.roles)
    wanted, found = np.zeros((2, len(cells), gold_sets.shape[1]), np.uint8)
    # In the MISC column a word can have two entries for one predicate. They make one cell.
    np.bitwise_or.at(wanted, gold_cells, gold_sets)
    np.bitwise_or.at(found, system_cells, system_sets)
    agreed, right = (wanted == found).all(axis=1), judged.copy()
    right[judged] = agreed[system_cells]
    unlabelled = _overlap(wanted.any(axis=1), found.any(axis=1))

    _, ours, theirs = np.intersect1d(gold.predicates, system.predicates, return_indices=True)
    gold_senses, senses = (corpus.senses.map(_sense_number) for corpus in (gold, system))
    same_sense = gold_senses.ids[ours] == senses.recode(gold_senses.vocabulary)[theirs]
    totals = len(gold.predicates), len(system.predicates)
    return RoleReport(
        Counts(int(agreed.sum()), unlabelled.gold, unlabelled.system),
        Counts(len(ours), *totals),
        Counts(int(same_sense.sum()), *totals),
        unlabelled,
        _overlap(wanted, found),
        judged,
        right,
    )


def same_roles(gold: Column, system: Column) -> np.ndarray:
    """Whether each of some given arguments has just the right roles."""
    return np.equal(*_role_sets(gold, system)).all(axis=1)


def _edges(corpus: RoleCorpus) -> np.ndarray:
    return corpus.predicates[corpus.predicate_of] * len(corpus.trees.head) + corpus.arguments


def _role_sets(gold: Column, system: Column) -> list[np.ndarray]:
    """Each side's sets of roles, as uint8[arguments, bytes] with a bit for each role."""
    both = Column.concatenate([gold, system])
    roles = Tokens.from_sentences(cell.split("|") for cell in both.vocabulary)
    has_role = np.zeros((len(roles), len(roles.words.vocabulary)), bool)
    has_role[row_of(roles.offsets), roles.words.ids] = True
    return np.split(np.packbits(has_role, axis=1)[both.ids], [len(gold)])


def _overlap(gold: np.ndarray | np.bool_, system: np.ndarray | np.bool_) -> Counts:
    return Counts(*(int(np.bitwise_count(bits).sum()) for bits in (gold & system, gold, system)))


def _sense_number(sense: str) -> str:
    """The part of a sense that is scored: what follows its only dot, with `01` as `1`."""
    number = sense.partition(".")[2] if sense.count(".") == 1 else sense
    return str(int(number)) if number.isascii() and number.isdigit() else number


def _check_same_words(gold: RoleCorpus, system: RoleCorpus, system_name: StrPath) -> None:
    if len(gold) != len(system):
        cause = f"has {len(system):,} sentences, but the gold corpus has {len(gold):,}"
        raise InputError(system_name, None, cause)
    different = np.flatnonzero(gold.trees.lengths != system.trees.lengths)
    if not len(different):
        same = system.trees.form.recode(gold.trees.form.vocabulary) == gold.trees.form.ids
        different = gold.trees.sentence_of[~same]
    if len(different):
        cause = f"sentence {different[0] + 1:,} does not have the same words as in the gold corpus"
        raise InputError(system_name, None, cause)
