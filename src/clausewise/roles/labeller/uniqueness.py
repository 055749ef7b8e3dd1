"""The uniqueness constraint (section 3.3): some roles occur at most once in a frame.

The best labelling under it is an assignment problem, solved exactly here where the paper
searches with a beam of ten.
"""

import numpy as np

from clausewise.runtime.kernels import inline_kernel, kernel

# Corpora hold slips, so a role that repeats this seldom still counts as unique.
_TOLERATED_REPEATS = 0.02
_FORBIDDEN = 1e9


def learn_unique_roles(frame_of: np.ndarray, roles: np.ndarray, role_count: int) -> np.ndarray:
    """Whether each role is unique, from the frame and the role of each labelled argument."""
    cells, counts = np.unique(frame_of * role_count + roles, return_counts=True)
    frames = np.bincount(cells % role_count, minlength=role_count)
    repeats = np.bincount(cells[counts > 1] % role_count, minlength=role_count)
    return (frames > 0) & (repeats <= _TOLERATED_REPEATS * frames)


def assign_roles(scores: np.ndarray, offsets: np.ndarray, unique: np.ndarray) -> np.ndarray:
    """The best role of each argument, given scores[arguments, roles] and each frame's offsets."""
    if scores.shape != (offsets[-1], len(unique)):
        raise ValueError("scores need one row for each argument and one column for each role")
    roles = np.empty(len(scores), np.int32)
    scores = np.require(scores, np.float32, ["C", "W"])
    _assign_all(scores, np.array(offsets, np.int64), np.array(unique), roles, *workspace(unique))
    return roles


def workspace(unique: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scratch arrays for `assign_frame`."""
    return np.empty((2, len(unique) + 1)), np.empty((3, len(unique) + 1), np.int64)


@kernel
def _assign_all(
    scores: np.ndarray,
    offsets: np.ndarray,
    unique: np.ndarray,
    roles: np.ndarray,
    reals: np.ndarray,
    integers: np.ndarray,
) -> None:
    for frame in range(len(offsets) - 1):
        assign_frame(scores, offsets[frame], offsets[frame + 1], unique, roles, reals, integers)


@kernel
def assign_frame(
    scores: np.ndarray,
    start: int,
    end: int,
    unique: np.ndarray,
    roles: np.ndarray,
    reals: np.ndarray,
    integers: np.ndarray,
) -> None:
    """Set `roles[start:end]` by shortest augmenting paths (Jonker and Volgenant).

    Arguments enter one at a time, each displacing others along the cheapest chain that ends in a
    role with room. A role that may repeat always has room. So does an extra column of last
    resort, whose arguments, left over when every role is unique and taken, get their own best.
    """
    count = len(unique)
    price, distance = reals[0], reals[1]
    holder, reached_by, settled = integers[0], integers[1], integers[2]
    for role in range(count + 1):
        price[role], holder[role] = 0.0, -1
    for newcomer in range(start, end):
        for role in range(count + 1):
            distance[role], settled[role] = np.inf, 0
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
            settled[nearest] = 1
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
    if role < scores.shape[1] and scores[argument, role] > -_FORBIDDEN:
        return -min(scores[argument, role], _FORBIDDEN)
    return _FORBIDDEN
