"""A table of word vectors, as a model keeps it."""

from dataclasses import dataclass

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import stored_templates
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.store import Bundle


@dataclass(frozen=True)
class VectorLexicon:
    """Word vectors. A word's vector is the sum of one row for each of its keys."""

    templates: tuple[str, ...]
    table: LinearModel
    normalised: bool

    def of(self, words: Words, chosen: np.ndarray) -> np.ndarray:
        """The vectors of some words, float32[len(chosen), dimensions]; zeros for `NO_WORD`."""
        distinct, place = np.unique(chosen, return_inverse=True)
        vectors = self.table.scores(Frames.of_words(words, distinct).features(self.templates))
        vectors[distinct == NO_WORD] = 0
        return (unit_rows(vectors) if self.normalised else vectors)[place]

    def to_bundle(self) -> Bundle:
        metadata = {"templates": list(self.templates), "normalised": self.normalised}
        return Bundle(metadata=metadata, parts={"table": self.table.to_bundle()})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "VectorLexicon":
        table = LinearModel.from_bundle(bundle.parts["table"])
        return cls(stored_templates(bundle), table, bundle.value("normalised", bool))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
