"""The paper's accuracy on given arguments, and the CoNLL-2009 scorer's precision, recall and F1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import InputError
from clausewise.files import StrPath


@dataclass(frozen=True)
class Counts:
    """Scores are in percent, and zero where there is nothing to count."""

    correct: int
    gold: int
    system: int

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.gold + other.gold, self.system + other.system
        )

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
    accuracy: float  # of the gold arguments, the percentage that the system gives their role
    predicates: Counts
    senses: Counts
    unlabelled_arguments: Counts
    arguments: Counts

    @property
    def conll2009(self) -> Counts:
        """Labelled semantic dependencies: the arguments, and one sense for each predicate."""
        return self.arguments + self.senses

    def parts(self) -> dict[str, Counts]:
        names = ("conll2009", "arguments", "unlabelled_arguments", "senses", "predicates")
        return {name: getattr(self, name) for name in names}

    def as_dict(self) -> dict[str, Any]:
        """`precision`, `recall` and `f1` at the top are CoNLL-2009's labelled scores."""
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
    gold: RoleCorpus, system: RoleCorpus, system_name: StrPath = "the system's corpus"
) -> RoleReport:
    """Compare two labellings of the same sentences."""
    _check_same_words(gold, system, system_name)
    judged = annotated_sentences(gold)
    gold, system = gold.select(judged), system.select(judged)
    gold_cells, system_cells = _cells(gold), _cells(system)
    agreed = sum(system_cells.get(edge) == roles for edge, roles in gold_cells.items())
    return RoleReport(
        100 * agreed / max(len(gold_cells), 1),
        _overlap(set(_senses(gold)), set(_senses(system))),
        _overlap(set(_senses(gold).items()), set(_senses(system).items())),
        _overlap(set(gold_cells), set(system_cells)),
        _overlap(_links(gold_cells), _links(system_cells)),
    )


def _overlap(gold: set[Any], system: set[Any]) -> Counts:
    return Counts(len(gold & system), len(gold), len(system))


def _cells(corpus: RoleCorpus) -> dict[tuple[int, int], frozenset[str]]:
    """The roles of each predicate and argument: a cell may join several with `|`."""
    options = [frozenset(cell.split("|")) for cell in corpus.roles.vocabulary]
    predicates = corpus.predicates[corpus.predicate_of].tolist()
    edges = zip(predicates, corpus.arguments.tolist(), strict=True)
    return {
        edge: options[role] for edge, role in zip(edges, corpus.roles.ids.tolist(), strict=True)
    }


def _links(cells: dict[tuple[int, int], frozenset[str]]) -> set[tuple[int, int, str]]:
    return {(*edge, role) for edge, roles in cells.items() for role in roles}


def _senses(corpus: RoleCorpus) -> dict[int, str]:
    senses = corpus.senses.map(_sense_number).strings()
    return dict(zip(corpus.predicates.tolist(), senses, strict=True))


def _sense_number(sense: str) -> str:
    """With exactly one dot only what follows it counts, and `01` equals `1`."""
    number = sense.partition(".")[2] if sense.count(".") == 1 else sense
    return str(int(number)) if number.isascii() and number.isdigit() else number


def _check_same_words(gold: RoleCorpus, system: RoleCorpus, system_name: StrPath) -> None:
    if len(gold) != len(system):
        cause = f"has {len(system):,} sentences, but the gold corpus has {len(gold):,}"
        raise InputError(system_name, None, cause)
    different = np.flatnonzero(gold.trees.lengths != system.trees.lengths)
    if not len(different):
        forms: Column = system.trees.form
        same = forms.recode(gold.trees.form.vocabulary) == gold.trees.form.ids
        different = gold.trees.sentence_of[~same]
    if len(different):
        cause = f"sentence {different[0] + 1:,} does not have the same words as in the gold corpus"
        raise InputError(system_name, None, cause)
