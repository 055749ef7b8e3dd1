"""Scorers: what each stage of the labeller asks for a distribution over its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar, Protocol

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.treebank import specimen
from clausewise.errors import InputError
from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import Words
from clausewise.store import Bundle

YES_OR_NO = ["no", "yes"]

# A stored model names only a kind, so loading one can reach no code but these classes.
SCORER_CLASSES = {
    "linear": "clausewise.roles.labeller.scorers:LinearScorer",
    "kernel": "clausewise.roles.best.classifier:KernelScorer",
    "stacked": "clausewise.roles.best.identification:StackedScorer",
    "adapted": "clausewise.roles.adaptation:AdaptedScorer",
    "blended": "clausewise.roles.adaptation:BlendedScorer",
    "student": "clausewise.roles.student.labeller:StudentScorer",
}


class Scorer(Protocol):
    """A stage's classifier. Each kind also has `from_bundle`, and a line in SCORER_CLASSES."""

    kind: ClassVar[str]

    @property
    def labels(self) -> list[str]: ...

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        """The distribution of each argument's label, as float32[arguments, labels]."""

    def to_bundle(self) -> Bundle: ...


def stage_bundle(scorer: Scorer, **metadata: object) -> Bundle:
    """A stage as it is stored: its scorer, and what else it knows."""
    stored = Bundle(metadata={"kind": scorer.kind}, parts={"model": scorer.to_bundle()})
    return Bundle(metadata=metadata, parts={"scorer": stored})


def stored_scorer(stage: Bundle, binary: bool = False) -> Scorer:
    """The scorer in a stage's bundle."""
    bundle = stage.parts["scorer"]
    kind = bundle.value("kind", str)
    if kind not in SCORER_CLASSES:
        cause = f"the model has a scorer of kind {kind!r}, unknown to this release"
        raise InputError(bundle.folder, None, cause)
    module, name = SCORER_CLASSES[kind].split(":")
    scorer: Scorer = getattr(import_module(module), name).from_bundle(bundle.parts["model"])
    stage.require(not binary or scorer.labels == YES_OR_NO, "scorer")
    return scorer


def specimen_frames() -> Frames:
    return Frames.of_words(Words(specimen()), np.arange(2))


def stored_templates(bundle: Bundle) -> tuple[str, ...]:
    """A bundle's templates, all of whose atoms this release must know."""
    templates = tuple(bundle.value("templates", [str]))
    with bundle.trying("templates"):
        specimen_frames().features(templates)
    return templates


def stored_labels(bundle: Bundle) -> list[str]:
    labels: list[str] = bundle.value("labels", [str])
    bundle.require(0 < len(labels) == len(set(labels)), "labels", "is empty or has repeats")
    return labels


@dataclass(frozen=True)
class LinearScorer:
    """Logistic regression over feature templates."""

    kind: ClassVar[str] = "linear"
    templates: tuple[str, ...]
    labels: list[str]
    model: LinearModel

    @classmethod
    def train(
        cls, templates: Sequence[str], features: np.ndarray, labels: Column, training: Training
    ) -> "LinearScorer":
        """Learn the labels that occur, from features that `Frames.features(templates)` gave."""
        names = used_labels(labels)
        model = train_logistic(features, labels.recode(names), len(names), training)
        return cls(tuple(templates), names, model)

    @classmethod
    def train_binary(
        cls, templates: Sequence[str], frames: Frames, wanted: np.ndarray, training: Training
    ) -> "LinearScorer":
        model = train_logistic(frames.features(templates), wanted, len(YES_OR_NO), training)
        return cls(tuple(templates), YES_OR_NO, model)

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        return self.model.log_probabilities(frames.features(self.templates))

    def to_bundle(self) -> Bundle:
        metadata = {"templates": list(self.templates), "labels": self.labels}
        return Bundle(metadata=metadata, parts={"weights": self.model.to_bundle()})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "LinearScorer":
        labels = stored_labels(bundle)
        model = LinearModel.from_bundle(bundle.parts["weights"], len(labels))
        return cls(stored_templates(bundle), labels, model)


def used_labels(labels: Column) -> list[str]:
    """The strings that occur in a column, sorted: its vocabulary may hold others."""
    return sorted(labels.compacted().vocabulary)


def log_odds(scorer: Scorer, frames: Frames) -> np.ndarray:
    """How strongly a yes-or-no scorer says yes to each example."""
    scores = scorer.log_probabilities(frames)
    return scores[:, 1] - scores[:, 0]
