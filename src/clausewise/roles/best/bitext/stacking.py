"""Classifiers that read a target-language tree and guess what its translation would show."""

from dataclasses import replace

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.best import templates
from clausewise.roles.best.atoms import combined, features
from clausewise.roles.best.bitext.projection import Projection
from clausewise.roles.best.vectors import evenly, halved
from clausewise.roles.labeller.arguments import are_arguments, candidate_arguments, learn_shapes
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import NO_WORD

_TRAINING = Training(l2=0.3, rate=0.15, min_count=4)
_SYNTAX_CLASSES = 48
_MOST_CANDIDATE_FRAMES = 40_000
_MOST_CANDIDATE_WORDS = 500_000


def learn_role_guessers(projection: Projection, seed: int) -> dict[str, LinearModel]:
    """For an argument: its translation's role, and its translation's relation and preposition."""
    described = features(projection.pairs.target, templates.ROLE)
    syntax = combined(projection.source_atom("a.relation"), projection.source_atom("a.marker"))
    return {
        "role": _train(described, projection.distributions, len(projection.roles), seed),
        "syntax": _train(described, _commonest(syntax, _SYNTAX_CLASSES), _SYNTAX_CLASSES, seed),
    }


def learn_argument_guesser(projection: Projection, seed: int) -> LinearModel:
    """Whether a candidate's translation is an argument, no argument, or not there."""
    projected = projection.pairs.target
    frames = projected.select(evenly(len(projected.predicates), _MOST_CANDIDATE_FRAMES))
    candidates = candidate_arguments(frames, learn_shapes(projected))
    outcomes = _linked(projection)[candidates.arguments] * (1 + are_arguments(candidates, frames))
    return _train(features(candidates, templates.IDENTIFICATION), outcomes, 3, seed)


def learn_predicate_guesser(projection: Projection, seed: int) -> LinearModel:
    """Whether a word's translation is a predicate, no predicate, or not there."""
    words = projection.parallel.target
    chosen = evenly(words.count, _MOST_CANDIDATE_WORDS)
    translates = np.isin(chosen, projection.translation[projection.source_predicates])
    outcomes = _linked(projection)[chosen] * (1 + translates)
    return _train(features(Frames.of_words(words, chosen), templates.PREDICATE), outcomes, 3, seed)


def _linked(projection: Projection) -> np.ndarray:
    linked = np.zeros(projection.parallel.target.count, np.int32)
    linked[projection.translation[projection.translation != NO_WORD]] = 1
    return linked


def _commonest(hashes: np.ndarray, classes: int) -> np.ndarray:
    """Each hash's rank by frequency. The last class takes all the rare ones."""
    _, kind_of, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks[kind_of], classes - 1)


def _train(described: np.ndarray, targets: np.ndarray, classes: int, seed: int) -> LinearModel:
    return halved(train_logistic(described, targets, classes, replace(_TRAINING, seed=seed)))
