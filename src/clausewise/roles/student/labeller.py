"""The labeller that `roles distil` makes: the usual pipeline, with the student at each stage."""

from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar

import numpy as np

from clausewise.corpus.ragged import row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.linear import LinearModel, log_softmax
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import YES_OR_NO, LinearScorer
from clausewise.roles.labeller.senses import SenseChooser, SenseOptions
from clausewise.roles.labeller.words import Words
from clausewise.roles.student.examples import (
    argument_examples,
    predicate_examples,
    role_examples,
    sense_examples,
)
from clausewise.roles.student.spans import best_spans, edge_examples
from clausewise.roles.student.student import Student
from clausewise.store import Bundle

STAGES = {"predicates": predicate_examples, "arguments": argument_examples, "roles": role_examples}


@dataclass(frozen=True)
class StudentScorer:
    """The student at one of the `STAGES`."""

    kind: ClassVar[str] = "student"
    student: Student
    stage: str

    @property
    def labels(self) -> list[str]:
        return self.student.vocabulary.roles if self.stage == "roles" else YES_OR_NO

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        scores = self.student.scores(self.stage, frames.words, STAGES[self.stage](frames))
        return log_softmax(scores if self.stage == "roles" else np.pad(scores, [(0, 0), (1, 0)]))

    def to_bundle(self) -> Bundle:
        return Bundle({"stage": self.stage}, parts={"student": self.student.to_bundle()})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "StudentScorer":
        return cls(Student.from_bundle(bundle.parts["student"]), bundle.value("stage", {*STAGES}))


@dataclass(frozen=True, kw_only=True)
class _Senses(SenseChooser):
    """The teacher's plain chooser, whose scores the student corrects."""

    student: Student

    def options(self, words: Words, predicates: np.ndarray) -> SenseOptions:
        options = super().options(words, predicates)
        examples, rivals = sense_examples(predicates, options)
        scores = options.scores.copy()
        scores[rivals] += self.student.scores("senses", words, examples)[:, 0]
        scores -= np.logaddexp.reduceat(scores, options.offsets[:-1])[row_of(options.offsets)]
        return options._replace(scores=scores)


@dataclass(frozen=True, kw_only=True)
class StudentLabeller(Labeller):
    """A labeller whose stages share a student, which is stored once."""

    student: Student

    @classmethod
    def of(cls, outline: Labeller, student: Student, stages: list[str]) -> "StudentLabeller":
        """The `outline` with the student's senses, and the student as the scorer of `stages`."""
        parts = _values(outline, Labeller)
        for stage in stages:
            parts[stage] = replace(parts[stage], scorer=StudentScorer(student, stage))
        parts["senses"] = _Senses(**_values(outline.senses, SenseChooser), student=student)
        return cls(**parts, student=student)

    @classmethod
    def stored(cls, outline: Labeller, bundle: Bundle) -> "StudentLabeller":
        return cls.of(outline, Student.from_bundle(bundle), bundle.value("stages", [{*STAGES}]))

    def labelled(self, scores: RoleScores) -> RoleCorpus:
        corpus = scores.labelled()
        if "edges" not in self.student.vocabulary.features:
            return corpus
        examples = edge_examples(corpus)
        edges = self.student.scores("edges", scores.frames.words, examples)[:, 0]
        return replace(corpus, spans=best_spans(corpus, examples, edges))

    def to_bundle(self) -> Bundle:
        blank = LinearModel.from_weights(np.zeros(0, np.uint64), np.zeros((1, len(YES_OR_NO))))
        outline: dict[str, Any] = {
            name: replace(stage, scorer=LinearScorer(("p.tag",), YES_OR_NO, blank))
            for name in STAGES
            if (stage := getattr(self, name)).scorer == StudentScorer(self.student, name)
        }
        bundle = Labeller.to_bundle(replace(self, **outline))
        bundle.parts["student"] = self.student.to_bundle()
        bundle.parts["student"].metadata["stages"] = list(outline)
        return bundle


def _values(record: object, kind: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(kind)}
