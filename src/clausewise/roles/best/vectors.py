"""Word vectors, as a model keeps them."""

from dataclasses import dataclass

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import stored_templates
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.store import Bundle


@dataclass(frozen=True)
class WordVectors:
    """A word's vector is the sum of one row for each of its keys."""

    templates: tuple[str, ...]
    table: LinearModel
    normalised: bool

    def of(self, words: Words, chosen: np.ndarray) -> np.ndarray:
        """float32[len(chosen), dimensions], with zeros for `NO_WORD`."""
        distinct, place = np.unique(chosen, return_inverse=True)
        vectors = self.table.scores(Frames.of_words(words, distinct).features(self.templates))
        vectors[distinct == NO_WORD] = 0
        return (unit_rows(vectors) if self.normalised else vectors)[place]

    def to_bundle(self) -> Bundle:
        metadata = {"templates": list(self.templates), "normalised": self.normalised}
        return Bundle(metadata=metadata, parts={"table": halved_bundle(self.table)})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "WordVectors":
        table = LinearModel.from_bundle(bundle.parts["table"])
        return cls(stored_templates(bundle), table, bundle.value("normalised", bool))


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced numbers below `count`."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def halved(model: LinearModel) -> LinearModel:
    """The model rounded to the precision that it is stored in, so that storing changes nothing."""
    return LinearModel.from_weights(**halved_bundle(model).arrays)


def halved_bundle(model: LinearModel) -> Bundle:
    bundle = model.to_bundle()
    bundle.arrays["weights"] = bundle.arrays["weights"].astype(np.float16)
    return bundle
