"""Finding predicates and arguments, with the bitext's guess as evidence beside the features."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.best import templates
from clausewise.roles.best.atoms import features
from clausewise.roles.best.vectors import halved_bundle
from clausewise.roles.labeller import templates as paper
from clausewise.roles.labeller.arguments import ArgumentFinder, are_arguments
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.predicates import PredicateFinder
from clausewise.roles.labeller.scorers import YES_OR_NO, LinearScorer, stored_templates
from clausewise.store import Bundle

_TRAINING = Training(l2=1.0, rate=0.15, dense_l2=0.1, dense_rate=0.5)
# F1 is highest at a threshold somewhat below even odds.
_LEAN_TO_YES = 0.3
_GUESSER_CLASSES, _GUESS_FEATURES = 3, 4  # what `_guesses` takes and gives


@dataclass(frozen=True)
class StackedScorer:
    """Yes or no. The guesser's classes are: not linked, linked to a no, linked to a yes."""

    kind: ClassVar[str] = "stacked"
    templates: tuple[str, ...]
    guesser: LinearModel
    model: LinearModel

    @property
    def labels(self) -> list[str]:
        return YES_OR_NO

    @classmethod
    def train(
        cls,
        feature_templates: tuple[str, ...],
        guesser: LinearModel,
        candidates: Frames,
        wanted: np.ndarray,
        seed: int,
    ) -> "StackedScorer":
        described = features(candidates, feature_templates)
        training, guesses = replace(_TRAINING, seed=seed), _guesses(guesser, described)
        model = train_logistic(described, wanted, len(YES_OR_NO), training, dense=guesses)
        model.weights[-1, 1] += _LEAN_TO_YES
        return cls(feature_templates, guesser, model)

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        described = features(frames, self.templates)
        return self.model.log_probabilities(described, _guesses(self.guesser, described))

    def to_bundle(self) -> Bundle:
        parts = {"guesser": halved_bundle(self.guesser), "weights": self.model.to_bundle()}
        return Bundle(metadata={"templates": list(self.templates)}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "StackedScorer":
        return cls(
            stored_templates(bundle, features),
            LinearModel.from_bundle(bundle.parts["guesser"], _GUESSER_CLASSES),
            LinearModel.from_bundle(bundle.parts["weights"], len(YES_OR_NO), _GUESS_FEATURES),
        )


def _guesses(guesser: LinearModel, described: np.ndarray) -> np.ndarray:
    unlinked, no, yes = guesser.log_probabilities(described).T
    half_odds = (yes - no) / 2
    return np.column_stack(
        [half_odds.clip(-4, 4), np.tanh(half_odds), np.exp(yes), np.exp(unlinked)]
    )


def stacked_predicate_finder(
    initial: PredicateFinder, guesser: LinearModel, gold: Frames, seed: int
) -> PredicateFinder:
    # A partly annotated corpus got the heuristic, since a classifier would learn its gaps.
    if not (
        isinstance(initial.scorer, LinearScorer) and initial.scorer.templates == paper.PREDICATE
    ):
        return initial
    candidates = initial.candidates(gold.words)
    wanted = np.isin(candidates.predicates, gold.predicates)
    scorer = StackedScorer.train(templates.PREDICATE, guesser, candidates, wanted, seed)
    return replace(initial, scorer=scorer)


def stacked_argument_finder(
    initial: ArgumentFinder, guesser: LinearModel, gold: Frames, seed: int
) -> ArgumentFinder:
    candidates = initial.candidates(gold)
    wanted = are_arguments(candidates, gold)
    scorer = StackedScorer.train(templates.IDENTIFICATION, guesser, candidates, wanted, seed)
    return replace(initial, scorer=scorer)
