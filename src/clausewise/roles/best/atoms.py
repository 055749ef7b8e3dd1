"""Atoms that describe an argument's place in its frame, beside those of `roles.templates`.

- `kinship`: whether the argument is the predicate's child, parent or sibling, or none of them;
- `agreement`: whether it agrees in number with the finite verb;
- `count`: how many arguments the frame has, and `rank`: which of them it is, from the predicate;
- `others.X`: the atoms `a.X` of the frame's other arguments, in any order.
"""

from collections.abc import Sequence

import numpy as np

from clausewise.corpus.column import string_hashes
from clausewise.learning.hashing import conjoin
from clausewise.roles.labeller.frames import Frames

_UNMARKED = string_hashes([""])[0]


def atom(frames: Frames, name: str) -> np.ndarray:
    """uint64[arguments]. Stored models name these, so an atom's meaning never changes."""
    if name.startswith("others."):
        return sum_over_others(frames, frames.atom(name.replace("others", "a", 1)))
    values = _FRAME_ATOMS[name](frames) if name in _FRAME_ATOMS else frames.atom(name)
    return values.astype(np.uint64, copy=False)


def features(frames: Frames, templates: Sequence[str]) -> np.ndarray:
    names = dict.fromkeys(name for template in templates for name in template.split())
    return conjoin({name: atom(frames, name) for name in names}, templates)


def combined(*atoms: np.ndarray) -> np.ndarray:
    """One odd hash for each row of several atoms."""
    named = {str(number): values for number, values in enumerate(atoms)}
    # An odd hash is never taken for an absent feature.
    return conjoin(named, [" ".join(named)])[:, 0] | np.uint64(1)


def sum_over_others(frames: Frames, values: np.ndarray) -> np.ndarray:
    """For each argument, the sum of `values` over the other arguments of its frame."""
    sizes = np.diff(frames.offsets)
    totals = np.add.reduceat(values, frames.offsets[:-1][sizes > 0])
    return np.repeat(totals, sizes[sizes > 0], axis=0) - values


def _kinship(frames: Frames) -> np.ndarray:
    parent, predicates = frames.words.tree.parent, frames.predicates[frames.frame_of]
    above, own = parent[frames.arguments], parent[predicates]
    return np.select([above == predicates, own == frames.arguments, own == above], [1, 2, 3])


def _agreement(frames: Frames) -> np.ndarray:
    argument, verb = frames.atom("a.number"), frames.atom("p.finite.number")
    return np.where((argument == _UNMARKED) | (verb == _UNMARKED), 2, argument == verb)


def _count(frames: Frames) -> np.ndarray:
    return np.minimum(np.diff(frames.offsets), 4)[frames.frame_of]


def _rank(frames: Frames) -> np.ndarray:
    """0 and 1 before the predicate, 2 and 3 after it; 1 and 2 are the nearest."""
    precedes = frames.arguments < frames.predicates[frames.frame_of]
    before = np.bincount(frames.frame_of[precedes], minlength=len(frames.predicates))
    place = np.argsort(np.lexsort((frames.arguments, frames.frame_of)))
    return np.clip(place - (frames.offsets[:-1] + before)[frames.frame_of], -2, 1) + 2


_FRAME_ATOMS = {"kinship": _kinship, "agreement": _agreement, "count": _count, "rank": _rank}
