"""Predicate and argument identification, with the bitext's guess beside the features."""

from dataclasses import dataclass, replace
from typing import ClassVar, cast

import numpy as np

from clausewise.learning.linear import FINE_STEP, LinearModel, mean_of
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.best.prior import prior_share
from clausewise.roles.labeller import extended_templates as templates
from clausewise.roles.labeller.arguments import ArgumentFinder, are_arguments
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.predicates import PredicateFinder
from clausewise.roles.labeller.scorers import YES_OR_NO, LinearScorer, stored_templates
from clausewise.store import Bundle

_TRAINING = Training(l2=2.0, rate=0.15, most_epochs=8, dense_l2=0.1, dense_rate=0.5)
# F1 is highest at a threshold somewhat below even odds.
_LEAN_TO_YES = 0.3
_LEAST_PRIOR_SHARE = 0.1  # a smaller one is not worth its features
_GUESSER_CLASSES, _GUESS_FEATURES = 3, 4  # what `_guesses` takes and gives


@dataclass(frozen=True)
class StackedScorer:
    """A yes-or-no scorer, stacked on a guesser of: not linked, linked to a no, or to a yes."""

    kind: ClassVar[str] = "stacked"
    labels: ClassVar[list[str]] = YES_OR_NO
    templates: tuple[str, ...]
    guesser: LinearModel
    model: LinearModel

    @classmethod
    def train(
        cls,
        feature_templates: tuple[str, ...],
        guesser: LinearModel,
        candidates: Frames,
        wanted: np.ndarray,
        seed: int,
        lean: float = 0,
    ) -> "StackedScorer":
        features = candidates.features(feature_templates)
        training, guesses = replace(_TRAINING, seed=seed), _guesses(guesser, features)
        model = train_logistic(features, wanted, len(YES_OR_NO), training, dense=guesses)
        model.weights[-1, 1] += lean
        return cls(feature_templates, guesser, model.rounded(FINE_STEP, 2))

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        features = frames.features(self.templates)
        return self.model.log_probabilities(features, _guesses(self.guesser, features))

    def to_bundle(self) -> Bundle:
        parts = {"guesser": self.guesser.to_bundle(), "weights": self.model.to_bundle()}
        return Bundle(metadata={"templates": list(self.templates)}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "StackedScorer":
        return cls(
            stored_templates(bundle),
            LinearModel.from_bundle(bundle.parts["guesser"], _GUESSER_CLASSES),
            LinearModel.from_bundle(bundle.parts["weights"], len(YES_OR_NO), _GUESS_FEATURES),
        )


def _guesses(guesser: LinearModel, features: np.ndarray) -> np.ndarray:
    unlinked, no, yes = guesser.log_probabilities(features).T
    half_odds = (yes - no) / 2
    columns = half_odds.clip(-4, 4), np.tanh(half_odds), np.exp(yes), np.exp(unlinked)
    return np.column_stack(columns)


def stacked_predicate_finder(
    initial: PredicateFinder, guesser: LinearModel, gold: Frames, seed: int
) -> PredicateFinder:
    # A partly annotated corpus got the heuristic, since a classifier would learn its gaps.
    if initial.is_heuristic:
        return initial
    candidates = initial.candidates(gold.words)
    wanted = np.isin(candidates.predicates, gold.predicates)
    scorer = StackedScorer.train(
        templates.PREDICATE, guesser, candidates, wanted, seed, _LEAN_TO_YES
    )
    return replace(initial, scorer=scorer)


def stacked_argument_finder(
    initial: ArgumentFinder,
    guesser: LinearModel,
    prior: ArgumentFinder | None,
    gold: Frames,
    seed: int,
) -> ArgumentFinder:
    """While labels are few, the finder is mixed with the `prior`, which was made with none."""
    candidates = initial.candidates(gold)
    wanted = are_arguments(candidates, gold)
    scorer = StackedScorer.train(templates.IDENTIFICATION, guesser, candidates, wanted, seed)
    share = prior_share(len(gold.arguments))
    if prior is None or share < _LEAST_PRIOR_SHARE:
        return replace(initial, scorer=scorer)
    other = cast(LinearScorer, prior.scorer)
    both = tuple(dict.fromkeys(scorer.templates + other.templates))
    model = mean_of(scorer.model, other.model, share).rounded(FINE_STEP, 2)
    shapes = sorted({*initial.shapes, *prior.shapes})
    return replace(initial, shapes=shapes, scorer=StackedScorer(both, guesser, model))
