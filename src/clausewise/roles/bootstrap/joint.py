"""Joint inference by dual decomposition (section 2.2), for projection and symmetric setups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column, string_hashes
from clausewise.learning.hashing import FeatureIndex, find
from clausewise.learning.linear import add_row
from clausewise.roles.bootstrap.correspondence import CorrespondenceModel, predicate_contexts
from clausewise.roles.bootstrap.pairing import FramePairs
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.uniqueness import Assignment, assign_frame, solve_assignment
from clausewise.runtime.kernels import inline_kernel, lean_kernel, read_only

_FIRST_STEP = 2.0  # gamma_0


class JointLabels(NamedTuple):
    """The roles of both sides' arguments after joint inference."""

    pairs: FramePairs
    source: Column
    target: Column
    converged: np.ndarray  # for each frame; if not, its roles are those of the last iteration

    def flipped(self) -> "JointLabels":
        return JointLabels(self.pairs.flipped(), self.target, self.source, self.converged)


class _Monolingual(NamedTuple):
    """One language's subproblem."""

    assignment: Assignment  # its scores are f + delta
    rows: np.ndarray  # this side's argument in each pair
    role_hashes: np.ndarray


class _Correspondence(NamedTuple):
    """The subproblem of the correspondence model into one side, with rows for one frame's pairs."""

    features: FeatureIndex
    weights: np.ndarray
    contexts: np.ndarray
    weight: float  # lambda; the monolingual models' is 1
    scores: np.ndarray  # lambda * f_st, up to a constant
    scored_for: np.ndarray  # the other side's role that each row of `scores` assumes
    multipliers: np.ndarray  # delta


def infer_jointly(
    pairs: FramePairs,
    source: RoleScores,
    target: RoleScores,
    models: Sequence[CorrespondenceModel],
    weight: float,
    iterations: int,
) -> JointLabels:
    """The target's roles refined by the first of `models`, and the source's by a second, if any."""
    offsets = np.searchsorted(pairs.frame_of, np.arange(len(pairs.target.predicates) + 1))
    widest = int(np.diff(offsets).max(initial=0))
    directions = (pairs, target), (pairs.flipped(), source)
    sides = tuple(_monolingual(*direction) for direction in directions)
    informing = [
        _correspondence(model, *direction, weight, widest)
        for model, direction in zip(models, directions, strict=False)
    ]
    converged = np.zeros(len(offsets) - 1, bool)
    steps = _FIRST_STEP / np.arange(1, iterations + 1)
    _descend(sides, (informing[0], informing[-1]), len(models), offsets, steps, converged)
    ours, theirs = (side.assignment.roles for side in sides)
    return JointLabels(pairs, Column(theirs, source.labels), Column(ours, target.labels), converged)


def _monolingual(pairs: FramePairs, target: RoleScores) -> _Monolingual:
    if target.frames is not pairs.target:
        raise ValueError("the scores are not those of the paired frames")
    assignment = solve_assignment(target.scores.copy(), target.frames.offsets, target.unique)
    return _Monolingual(assignment, pairs.target_rows, string_hashes(target.labels))


def _correspondence(
    model: CorrespondenceModel, pairs: FramePairs, target: RoleScores, weight: float, widest: int
) -> _Correspondence:
    if model.labels != target.labels:
        raise ValueError("a correspondence model must predict the labels of the side it informs")
    weights, contexts = read_only(model.model.weights), predicate_contexts(pairs)
    scores, multipliers = np.zeros((2, widest, weights.shape[1]), np.float32)
    scored_for = np.zeros(widest, np.int32)
    return _Correspondence(
        model.model.index, weights, contexts, float(weight), scores, scored_for, multipliers
    )


@lean_kernel
def _descend(
    sides: tuple[_Monolingual, _Monolingual],
    models: tuple[_Correspondence, _Correspondence],
    free: int,
    offsets: np.ndarray,
    steps: np.ndarray,
    converged: np.ndarray,
) -> None:
    """Subgradient descent on each frame, until the first `free` sides agree with their `models`.

    A side takes `argmax f + delta`, and its model `argmax lambda * f_st - delta`; see `_update`.
    """
    for frame in range(len(converged)):
        first, count = offsets[frame], offsets[frame + 1] - offsets[frame]
        for number in range(free):
            for pair in range(count):
                models[number].scored_for[pair] = -1
                for role in range(models[number].multipliers.shape[1]):
                    models[number].multipliers[pair, role] = 0
        for step in steps:
            disagreements = 0
            for number in range(free):
                side, other, model = sides[number], sides[1 - number], models[number]
                for pair in range(count):
                    role = other.assignment.roles[other.rows[first + pair]]
                    if role != model.scored_for[pair]:
                        _score_pair(model, frame, pair, other.role_hashes[role])
                        model.scored_for[pair] = role
                    row = side.rows[first + pair]
                    disagreements += _update(side.assignment, model, row, pair, step)
            if disagreements == 0:
                converged[frame] = True
                break
            for number in range(free):
                assign_frame(sides[number].assignment, frame)


@inline_kernel
def _score_pair(model: _Correspondence, frame: int, pair: int, role: np.uint64) -> None:
    """Set a pair's `scores = lambda * (bias + its features' rows)`, given the other side's role."""
    weights, width = model.weights, model.weights.shape[1]
    for label in range(width):
        model.scores[pair, label] = model.weight * weights[len(weights) - 1, label]
    for template in range(model.contexts.shape[1]):
        row = find(model.features, model.contexts[frame, template] ^ role)
        if row >= 0:
            add_row(weights, row, model.weight, model.scores, pair * width)


@inline_kernel
def _update(side: Assignment, model: _Correspondence, row: int, pair: int, step: float) -> int:
    """Update `delta[r] += step * ([proposed = r] - [own = r])`. Give 1 if the two roles differ."""
    scores, multipliers = model.scores, model.multipliers
    own = proposed = side.roles[row]
    best = scores[pair, own] - multipliers[pair, own]
    for role in range(len(side.unique)):
        if scores[pair, role] - multipliers[pair, role] > best:
            proposed, best = role, scores[pair, role] - multipliers[pair, role]
    if proposed == own:
        return 0
    multipliers[pair, proposed] += step
    multipliers[pair, own] -= step
    side.scores[row, proposed] += step
    side.scores[row, own] -= step
    return 1
