"""Stacking: classifiers that guess from a target-language tree what its translation shows."""

from dataclasses import replace

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.best import templates
from clausewise.roles.best.bitext.annotation_projection import AnnotationProjection
from clausewise.roles.labeller import extended_templates as extended
from clausewise.roles.labeller.arguments import are_arguments, candidate_arguments, learn_shapes
from clausewise.roles.labeller.frames import Frames, conjunction
from clausewise.roles.sampling import evenly

_TRAINING = Training(l2=0.3, rate=0.15, min_count=4, step=1 / 20, least_steps=2)
_SYNTAX_CLASSES = 48
_MOST_CANDIDATE_FRAMES = 40_000
_MOST_CANDIDATE_WORDS = 500_000


def learn_role_guesser(projection: AnnotationProjection, seed: int) -> LinearModel:
    """A classifier of the role of an argument's translation."""
    features = _role_features(projection)
    return _train(features, projection.distributions, len(projection.roles), seed)


def learn_syntax_guesser(projection: AnnotationProjection, seed: int) -> LinearModel:
    """A classifier of the relation and preposition of an argument's translation."""
    source = projection.pairs.source
    syntax = conjunction(source.atom("a.relation"), source.atom("a.preposition"))
    features = _role_features(projection)
    return _train(features, _commonest(syntax, _SYNTAX_CLASSES), _SYNTAX_CLASSES, seed)


def learn_argument_guesser(projection: AnnotationProjection, seed: int) -> LinearModel:
    """A classifier of a candidate's translation: not there, no argument, or an argument."""
    projected = projection.pairs.target
    frames = projected.select(evenly(len(projected.predicates), _MOST_CANDIDATE_FRAMES))
    shapes = learn_shapes(projected)
    candidates = candidate_arguments(frames, shapes, [])
    linked = np.isin(candidates.arguments, projection.translation)
    outcomes = linked * (1 + are_arguments(candidates, frames))
    return _train(candidates.features(extended.IDENTIFICATION), outcomes, 3, seed)


def learn_predicate_guesser(projection: AnnotationProjection, seed: int) -> LinearModel:
    """A classifier of a word's translation: not there, no predicate, or a predicate."""
    words = projection.parallel.target
    chosen = evenly(words.count, _MOST_CANDIDATE_WORDS)
    translates = np.isin(chosen, projection.translation[projection.source_predicates])
    outcomes = np.isin(chosen, projection.translation) * (1 + translates)
    return _train(Frames.of_words(words, chosen).features(extended.PREDICATE), outcomes, 3, seed)


def _role_features(projection: AnnotationProjection) -> np.ndarray:
    # Frames keep their features, and these are large, so they are asked of a copy.
    return replace(projection.pairs.target).features(templates.ROLE)


def _commonest(hashes: np.ndarray, classes: int) -> np.ndarray:
    """Each hash's rank by frequency. The last class takes all the rare ones."""
    _, kind_of, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks[kind_of], classes - 1)


def _train(features: np.ndarray, targets: np.ndarray, classes: int, seed: int) -> LinearModel:
    return train_logistic(features, targets, classes, replace(_TRAINING, seed=seed))
