"""Joint inference by dual decomposition (section 2.2), for projection and symmetric setups."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.learning.hashing import FeatureIndex, find
from clausewise.learning.linear import add_row
from clausewise.roles.bootstrap.correspondence import ProjectionModel, predicate_contexts
from clausewise.roles.bootstrap.pairing import FramePairs
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.uniqueness import assign_frame, workspace
from clausewise.runtime.kernels import inline_kernel, kernel, read_only


@dataclass(frozen=True)
class Inference:
    weight: float  # the correspondence model's lambda; the monolingual models' is 1
    iterations: int = 1000
    step: float = 2.0  # gamma_0


class JointLabels(NamedTuple):
    source: Column
    target: Column
    converged: np.ndarray  # for each frame; if not, its roles are those of the last iteration


class _Side(NamedTuple):
    """One language's model, biased by the multipliers."""

    scores: np.ndarray  # float32[arguments, roles]: f + delta
    offsets: np.ndarray
    unique: np.ndarray
    roles: np.ndarray  # int32[arguments]: the current labelling
    rows: np.ndarray  # this side's argument in each pair
    role_hashes: np.ndarray
    reals: np.ndarray
    integers: np.ndarray


class _Projection(NamedTuple):
    """The projection model into one side, with scratch rows for one frame's pairs."""

    features: FeatureIndex
    weights: np.ndarray
    contexts: np.ndarray
    weight: float
    scores: np.ndarray  # lambda * f_st, up to a constant
    scored_for: np.ndarray  # the other side's role that each row of `scores` assumes
    multipliers: np.ndarray  # delta


def infer_jointly(
    pairs: FramePairs,
    source: RoleScores,
    target: RoleScores,
    forward: ProjectionModel,
    backward: ProjectionModel | None,
    inference: Inference,
) -> JointLabels:
    """Refine the target's roles; with a `backward` model, the source's too."""
    offsets = np.searchsorted(pairs.frame_of, np.arange(len(pairs.target.predicates) + 1))
    widest = int(np.diff(offsets).max(initial=0))
    sides = [
        _side(target, pairs.target, pairs.target_rows),
        _side(source, pairs.source, pairs.source_rows),
    ]
    projections = [_projection(forward, pairs, target, inference, widest)]
    if backward is not None:
        projections.append(_projection(backward, pairs.flipped(), source, inference, widest))
    converged = np.zeros(len(offsets) - 1, bool)
    steps = inference.step / np.arange(1, inference.iterations + 1)
    both = (projections[0], projections[-1])
    _descend((sides[0], sides[1]), both, len(projections), offsets, steps, converged)
    return JointLabels(
        Column(sides[1].roles, source.labels), Column(sides[0].roles, target.labels), converged
    )


def _side(scores: RoleScores, frames: object, rows: np.ndarray) -> _Side:
    if scores.frames is not frames:
        raise ValueError("the scores are not those of the paired frames")
    return _Side(
        np.array(scores.scores, np.float32, order="C"),
        np.array(scores.frames.offsets, np.int64),
        scores.unique,
        np.array(scores.best.ids),
        rows,
        scores.best.vocabulary_hashes,
        *workspace(scores.unique),
    )


def _projection(
    model: ProjectionModel, pairs: FramePairs, into: RoleScores, inference: Inference, widest: int
) -> _Projection:
    if model.labels != into.labels:
        raise ValueError("a projection model must predict the labels of the side that it informs")
    weights = read_only(model.model.weights)
    scores, multipliers = np.zeros((2, widest, weights.shape[1]), np.float32)
    scored_for = np.zeros(widest, np.int32)
    contexts = predicate_contexts(pairs)
    weight = float(inference.weight)
    return _Projection(
        model.model.index, weights, contexts, weight, scores, scored_for, multipliers
    )


@kernel
def _descend(
    sides: tuple[_Side, _Side],
    projections: tuple[_Projection, _Projection],
    free: int,
    offsets: np.ndarray,
    steps: np.ndarray,
    converged: np.ndarray,
) -> None:
    """Subgradient descent on each frame, until the first `free` sides match their projections."""
    for frame in range(len(converged)):
        first, count = offsets[frame], offsets[frame + 1] - offsets[frame]
        for number in range(free):
            for pair in range(count):
                projections[number].scored_for[pair] = -1
                for role in range(projections[number].multipliers.shape[1]):
                    projections[number].multipliers[pair, role] = 0
        for step in steps:
            disagreements = 0
            for number in range(free):
                side, other, projection = sides[number], sides[1 - number], projections[number]
                for pair in range(count):
                    role = other.roles[other.rows[first + pair]]
                    if role != projection.scored_for[pair]:
                        _score_projection(projection, frame, pair, other.role_hashes[role])
                        projection.scored_for[pair] = role
                    disagreements += _update(side, projection, side.rows[first + pair], pair, step)
            if disagreements == 0:
                converged[frame] = True
                break
            for number in range(free):
                side = sides[number]
                start, end = side.offsets[frame], side.offsets[frame + 1]
                assign_frame(
                    side.scores, start, end, side.unique, side.roles, side.reals, side.integers
                )


@inline_kernel
def _score_projection(projection: _Projection, frame: int, pair: int, role: np.uint64) -> None:
    weights, width = projection.weights, projection.weights.shape[1]
    for label in range(width):
        projection.scores[pair, label] = projection.weight * weights[len(weights) - 1, label]
    for template in range(projection.contexts.shape[1]):
        row = find(projection.features, projection.contexts[frame, template] ^ role)
        if row >= 0:
            add_row(weights, row, projection.weight, projection.scores, pair * width)


@inline_kernel
def _update(side: _Side, projection: _Projection, row: int, pair: int, step: float) -> int:
    """`delta[r] += step * ([projected = r] - [own = r])`; 1 if the two differ, else 0."""
    scores, multipliers = projection.scores, projection.multipliers
    own = projected = side.roles[row]
    best = scores[pair, own] - multipliers[pair, own]
    for role in range(len(side.unique)):
        if scores[pair, role] - multipliers[pair, role] > best:
            projected, best = role, scores[pair, role] - multipliers[pair, role]
    if projected == own:
        return 0
    multipliers[pair, projected] += step
    multipliers[pair, own] -= step
    side.scores[row, projected] += step
    side.scores[row, own] -= step
    return 1
