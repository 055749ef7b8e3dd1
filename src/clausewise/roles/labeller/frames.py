"""Predicates with their arguments, or candidates for arguments, and the features of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.hashing import conjoin, mix
from clausewise.roles.labeller.words import Words
from clausewise.runtime.kernels import kernel

_DISTANCE_BINS = np.array([-12, -6, -3, -2, -1, 0, 1, 2, 3, 4, 7, 13])


@dataclass(frozen=True, eq=False)
class Frames:
    """Unlabelled frames. `arguments[offsets[i]:offsets[i + 1]]` belong to `predicates[i]`."""

    words: Words
    predicates: np.ndarray  # int64 corpus-wide word indices
    senses: Column
    offsets: np.ndarray
    arguments: np.ndarray  # int64 corpus-wide word indices
    _features: dict[tuple[str, ...], np.ndarray] = field(
        default_factory=dict, init=False, repr=False
    )

    @classmethod
    def of(cls, corpus: RoleCorpus, words: Words | None = None) -> "Frames":
        """A corpus's frames, with its own senses."""
        words = words or Words(corpus.trees)
        return cls(
            words, corpus.predicates, corpus.senses, corpus.argument_offsets, corpus.arguments
        )

    @classmethod
    def of_words(cls, words: Words, chosen: np.ndarray) -> "Frames":
        """One example for each chosen word, which is both its `p` and its `a`."""
        senses = Column.constant("_", len(chosen))
        return cls(words, chosen, senses, np.arange(len(chosen) + 1), chosen)

    @cached_property
    def frame_of(self) -> np.ndarray:
        """The frame of each argument."""
        return row_of(self.offsets)

    @property
    def edges(self) -> np.ndarray:
        """One number for each argument, the same wherever it has the same predicate."""
        return self.predicates[self.frame_of] * self.words.count + self.arguments

    def rows_of(self, frames: np.ndarray) -> np.ndarray:
        """The positions in `arguments` of the given frames' arguments."""
        return select_rows(self.offsets, frames)[1]

    def select(self, frames: np.ndarray) -> "Frames":
        """The frames with the given numbers."""
        offsets, rows = select_rows(self.offsets, frames)
        senses, arguments = self.senses.take(frames), self.arguments[rows]
        return Frames(self.words, self.predicates[frames], senses, offsets, arguments)

    def keep_arguments(self, kept: np.ndarray) -> "Frames":
        """The same predicates, with the arguments that a boolean mask keeps."""
        offsets = offsets_of(kept)[self.offsets]
        return Frames(self.words, self.predicates, self.senses, offsets, self.arguments[kept])

    def labelled(self, roles: Column) -> RoleCorpus:
        trees = self.words.trees
        return RoleCorpus(trees, self.predicates, self.senses, self.offsets, self.arguments, roles)

    def features(self, templates: Sequence[str]) -> np.ndarray:
        """uint64[arguments, templates], kept for the next caller. `templates.py` has the syntax."""
        key = tuple(templates)
        if key not in self._features:
            names = dict.fromkeys(name for template in key for name in template.split())
            self._features[key] = conjoin({name: self.atom(name) for name in names}, key)
        return self._features[key]

    def atom(self, name: str) -> np.ndarray:
        """One integer for each argument, such as the hash of `a.first.lemma`."""
        head, *steps = name.split(".")
        if head == "p":
            return self.atom_of_predicates(steps)[self.frame_of]
        if head == "a":
            return self._walk(self.arguments, steps)
        if head == "sense":
            return self.senses.hashes()[self.frame_of]
        predicates = self.predicates[self.frame_of]
        if head == "path":
            paths = np.empty(len(predicates), np.uint64)
            values = self.words.attribute(steps[0])
            ends = np.stack([predicates, self.arguments], axis=1)
            _hash_paths(
                self.words.tree.parent, self.words.depth, values, ends, steps[0] == "tag", paths
            )
            return paths
        if head == "position":
            return np.sign(self.arguments - predicates) + 1
        if head == "distance":
            return np.searchsorted(_DISTANCE_BINS, self.arguments - predicates, side="right")
        raise KeyError(name)

    def atom_of_predicates(self, steps: list[str]) -> np.ndarray:
        return self._walk(self.predicates, steps)

    def _walk(self, words: np.ndarray, steps: list[str]) -> np.ndarray:
        for relative in steps[:-1]:
            words = self.words.relative(relative)[words]
        return self.words.attribute(steps[-1])[words]


@kernel
def _hash_paths(
    parent: np.ndarray,
    depth: np.ndarray,
    values: np.ndarray,
    ends: np.ndarray,
    with_top: bool,
    paths: np.ndarray,
) -> None:
    """Hash the values on the way up from each end to the lowest ancestor that they share."""
    for at in range(len(paths)):
        predicate, argument = ends[at, 0], ends[at, 1]
        up, down = np.uint64(1), np.uint64(2)
        while predicate != argument:
            if depth[predicate] >= depth[argument]:
                up, predicate = mix(up, values[predicate]), parent[predicate]
            else:
                down, argument = mix(down, values[argument]), parent[argument]
        paths[at] = mix(mix(up, values[predicate] if with_top else np.uint64(0)), down)
