"""The uniqueness constraint (section 3.3): some roles occur at most once in a frame.

The best labelling under it is an assignment problem, solved exactly here where the paper
searches with a beam of ten.
"""

from typing import NamedTuple

import numpy as np

from clausewise.runtime.kernels import inline_kernel, kernel, lean_kernel

# Corpora hold slips, so a role that repeats this seldom still counts as unique.
_TOLERATED_REPEATS = 0.02
_FORBIDDEN = 1e9


def learn_unique_roles(frame_of: np.ndarray, roles: np.ndarray, role_count: int) -> np.ndarray:
    """Whether each role is unique, from the frame and the role of each labelled argument."""
    cells, counts = np.unique(frame_of * role_count + roles, return_counts=True)
    frames = np.bincount(cells % role_count, minlength=role_count)
    repeats = np.bincount(cells[counts > 1] % role_count, minlength=role_count)
    return (frames > 0) & (repeats <= _TOLERATED_REPEATS * frames)


class Assignment(NamedTuple):
    """The assignment problems of some frames, and the search's state for each role in one."""

    scores: np.ndarray  # float32[arguments, roles]
    offsets: np.ndarray  # of each frame's arguments
    unique: np.ndarray
    roles: np.ndarray  # the solution
    price: np.ndarray  # the role's dual variable
    distance: np.ndarray  # the cost of the cheapest chain that ends in the role
    holder: np.ndarray  # the argument that has a unique role, or -1
    reached_by: np.ndarray  # the last argument in that chain
    settled: np.ndarray  # whether `distance` is final


def solve_assignment(scores: np.ndarray, offsets: np.ndarray, unique: np.ndarray) -> Assignment:
    """The best role of each argument, given scores[arguments, roles] and each frame's offsets."""
    if scores.shape != (offsets[-1], len(unique)):
        raise ValueError("scores need one row for each argument and one column for each role")
    problem = np.require(scores, np.float32, ["C", "W"]), np.array(offsets, np.int64), unique.copy()
    state = (np.empty(len(unique) + 1, kind) for kind in (float, float, np.int64, np.int64, bool))
    assignment = Assignment(*problem, np.empty(len(scores), np.int32), *state)
    _assign_all(assignment)
    return assignment


@kernel
def _assign_all(assignment: Assignment) -> None:
    """Solve each frame's problem."""
    for frame in range(len(assignment.offsets) - 1):
        assign_frame(assignment, frame)


@lean_kernel
def assign_frame(assignment: Assignment, frame: int) -> None:
    """Set one frame's roles by shortest augmenting paths (Jonker and Volgenant).

    Arguments enter one at a time, each displacing others along the cheapest chain that ends in a
    role with room. A role that may repeat always has room. So does an extra column of last
    resort, whose arguments, left over when every role is unique and taken, get their own best.

    A chain grows by `distance[r] = min(distance[r], distance[s] + reduced(a, r) - reduced(a, s))`,
    where `a` holds the nearest role `s`, and `reduced(a, r) = price[r] - score[a, r]`.
    """
    scores, offsets, unique, roles, price, distance, holder, reached_by, settled = assignment
    start, end, count = offsets[frame], offsets[frame + 1], len(unique)
    for role in range(count + 1):
        price[role], holder[role] = 0.0, -1
    for newcomer in range(start, end):
        for role in range(count + 1):
            distance[role], settled[role] = np.inf, False
        argument, base = newcomer, 0.0
        while argument >= 0:
            nearest = count
            for role in range(count, -1, -1):
                if settled[role]:
                    continue
                length = base + price[role] + _cost(scores, argument, role)
                if length < distance[role]:
                    distance[role], reached_by[role] = length, argument
                if distance[role] <= distance[nearest]:
                    nearest = role
            settled[nearest] = True
            argument = holder[nearest]
            if argument >= 0:
                base = distance[nearest] - price[nearest] - _cost(scores, argument, nearest)
        for role in range(count):
            if settled[role]:
                price[role] += distance[nearest] - distance[role]
        while argument != newcomer:
            argument = reached_by[nearest]
            if nearest < count and unique[nearest]:
                holder[nearest] = argument
            roles[argument], nearest = nearest, roles[argument]
    for argument in range(start, end):
        if roles[argument] == count:
            roles[argument] = 0
            for role in range(count):
                if scores[argument, role] > scores[argument, roles[argument]]:
                    roles[argument] = role


@inline_kernel
def _cost(scores: np.ndarray, argument: int, role: int) -> float:
    """The negated score, kept finite; the column of last resort costs the most."""
    if role < scores.shape[1] and scores[argument, role] > -_FORBIDDEN:
        return -min(scores[argument, role], _FORBIDDEN)
    return _FORBIDDEN
