"""A labeller with no target-language label at all, in the source language's role scheme."""

from dataclasses import replace

import numpy as np

from clausewise.corpus.scheme import Scheme
from clausewise.learning.linear import FINE_STEP, mean_of
from clausewise.learning.logistic import Training
from clausewise.roles.best import templates
from clausewise.roles.best.bitext.annotation_projection import AnnotationProjection, project_frames
from clausewise.roles.best.bitext.stacking import learn_role_guesser
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.labeller import extended_templates as extended
from clausewise.roles.labeller.arguments import (
    ArgumentFinder,
    are_arguments,
    candidate_arguments,
    learn_shapes,
)
from clausewise.roles.labeller.calibration import Calibration
from clausewise.roles.labeller.classification import RoleClassifier
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.predicates import train_predicate_finder
from clausewise.roles.labeller.scorers import YES_OR_NO, LinearScorer
from clausewise.roles.labeller.senses import train_sense_chooser
from clausewise.roles.sampling import evenly
from clausewise.runtime.threads import one_thread

_TRAINING = Training(l2=1.0, rate=0.15, min_count=4, step=FINE_STEP)
_LEAST_CHANCE = 0.3
# There is no label to calibrate on. On development data, found arguments were this overrated.
_CALIBRATION = Calibration({"predicates": [1.0, 0.0, -0.7], "nothing": [1.0, 0.0, -0.8]})
_MOST_FRAMES = 40_000
_MOST_SOURCE_FRAMES = 15_000
# What means the same in any language whose trees have the same scheme.
_DELEXICALISED = (
    "path.relation",
    "path.tag",
    "steps",
    "a.relation a.tag",
    "steps a.function",
    "steps a.function a.tag position",
    "steps a.function a.parent.function",
    "steps a.function p.tag p.function",
    "steps a.function verbs stops",
    "link steps a.function",
    "link p.function position",
    "path.relation a.prontype",
)


def train_projected_labeller(parallel: ParallelWords, source: Labeller, seed: int = 0) -> Labeller:
    """A labeller of the bitext's target language, from the frames that the links carry over."""
    training = replace(_TRAINING, seed=seed)
    with one_thread():
        projection = project_frames(parallel, source)
    frames = projection.pairs.target
    roles = LinearScorer(templates.ROLE, projection.roles, learn_role_guesser(projection, seed))
    return Labeller(
        # Predicates with no link are left out, as in a partly annotated corpus.
        train_predicate_finder(frames, True, extended.PREDICATE, training),
        train_sense_chooser(frames, extended.SENSE, training),
        learn_argument_finder(projection, source, seed),
        RoleClassifier(roles, source.roles.unique_roles.intersection(projection.roles)),
        Scheme.of(projection.parallel.target.trees),
        _CALIBRATION,
        least_chance=_LEAST_CHANCE,
    )


def learn_argument_finder(
    projection: AnnotationProjection, source: Labeller, seed: int
) -> ArgumentFinder:
    """A finder whose odds are learnt from the projected arguments and from the source's trees.

    A free translation hides many a true argument, and the source's own trees make up for that.
    """
    projected, training = projection.pairs.target, replace(_TRAINING, seed=seed)
    frames = projected.select(evenly(len(projected.predicates), _MOST_FRAMES))
    shapes = learn_shapes(projected)
    candidates = candidate_arguments(frames, shapes, [])
    candidates = candidates.keep_arguments(np.isin(candidates.arguments, projection.translation))
    wanted = are_arguments(candidates, frames)
    scorer = LinearScorer.train_binary(extended.IDENTIFICATION, candidates, wanted, training)
    if Scheme.of(projection.parallel.source.trees).parser_mismatch(Scheme.of(frames.words.trees)):
        return ArgumentFinder(shapes, scorer, [])
    predicates = projection.source_predicates
    chosen = predicates[evenly(len(predicates), _MOST_SOURCE_FRAMES)]
    found, _ = source.identify(projection.parallel.source, chosen)
    candidates = candidate_arguments(found, shapes, [])
    wanted = are_arguments(candidates, found)
    plain = LinearScorer.train_binary(_DELEXICALISED, candidates, wanted, training)
    both = tuple(dict.fromkeys(extended.IDENTIFICATION + _DELEXICALISED))
    model = mean_of(scorer.model, plain.model).rounded(FINE_STEP)
    return ArgumentFinder(shapes, LinearScorer(both, YES_OR_NO, model), [])
