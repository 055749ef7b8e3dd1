"""The student's network. It is written once, and run by NumPy here and by PyTorch in training.

A word's features and its vector are joined with those of its parent and children, and read by a
BiLSTM. Each stage then has a hidden layer over the states of an example's words and its features.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from clausewise.patterns import Between
from clausewise.roles.student.examples import Examples, Sentences
from clausewise.runtime.kernels import kernel
from clausewise.store import Bundle
from clausewise.syntax.fast import network as parser

Array = Any
"""An array of NumPy's or a tensor of PyTorch's. Only what both can do is done with it."""

WIDTH = 192
_WEIGHT = Between(-1e3, 1e3)  # so that no score overflows


class Size(NamedTuple):
    features: int  # the most that get an embedding
    embedding: int
    hidden: int = 0
    words: int = 2  # of an example


SIZES = {
    "words": Size(40_000, 64),
    "predicates": Size(8_000, 16, 32),
    "senses": Size(8_000, 32, 64),
    "arguments": Size(20_000, 32, 64),
    "roles": Size(25_000, 64, 128, words=3),
    "edges": Size(4_000, 16, 32),
}


class Shape(NamedTuple):
    """What differs from one student to another."""

    features: Mapping[str, int]  # for the words and each stage; row 0 is for all other features
    vector_size: int
    roles: int

    def embeddings(self) -> dict[str, tuple[int, int]]:
        return {name: (count + 1, SIZES[name].embedding) for name, count in self.features.items()}

    def linear_layers(self) -> dict[str, tuple[int, int]]:
        """Each layer's outputs and inputs."""
        hidden = SIZES["roles"].hidden
        layers = {
            "input": (WIDTH, SIZES["words"].embedding + self.vector_size),
            "tree": (WIDTH, 2 * WIDTH),
            "frame": (hidden, 2 * hidden),
        }
        for stage in sorted(self.features.keys() - {"words"}):
            size = SIZES[stage]
            layers |= {f"{stage}_{at}": (2 * size.hidden, WIDTH) for at in range(size.words)}
            layers[f"{stage}_features"] = 2 * size.hidden, size.embedding
            layers[f"{stage}_output"] = self.roles if stage == "roles" else 1, size.hidden
        return layers


class Layers(ABC):
    """The network, in terms of a few operations."""

    def states(self, sentences: Sentences, features: np.ndarray, vectors: Array) -> Array:
        """Each word in its context, as [words, WIDTH]."""
        own = self.linear("input", self.dropped(self.joined(self.bag("words", features), vectors)))
        parents = self.taken(own, sentences.parents)
        children = self.summed(own, sentences.parents, len(own))
        own = own + self.relu(self.linear("tree", self.joined(parents, children / 2)))
        return self.dropped(own + 2 * self.context(self.dropped(own), sentences.lengths))

    def scores(self, stage: str, states: Array, examples: Examples) -> Array:
        """The scores[examples, labels] of examples whose words are rows of `states`."""
        first, *rest = (
            self._projected(f"{stage}_{at}", states, words)
            for at, words in enumerate(examples.words.T)
        )
        other = sum(rest, self.linear(f"{stage}_features", 2 * self.bag(stage, examples.features)))
        half = SIZES[stage].hidden
        hidden = self.relu(first[:, :half] + other[:, :half] + first[:, half:] * other[:, half:])
        if stage == "roles":
            hidden, frames = self.dropped(hidden), examples.groups
            others = self.taken(self.summed(hidden, frames, frames[-1] + 1), frames) - hidden
            hidden = hidden + self.relu(self.linear("frame", self.joined(hidden, others / 2)))
        return self.linear(f"{stage}_output", hidden)

    def _projected(self, name: str, states: Array, words: np.ndarray) -> Array:
        distinct, copies = np.unique(words, return_inverse=True)
        return self.taken(self.linear(name, self.taken(states, distinct)), copies)

    def dropped(self, values: Array) -> Array:
        """The values after dropout, which only training has."""
        return values

    @abstractmethod
    def linear(self, name: str, inputs: Array) -> Array: ...

    @abstractmethod
    def bag(self, name: str, rows: np.ndarray) -> Array:
        """The sum of each example's rows of embeddings."""

    @abstractmethod
    def context(self, inputs: Array, lengths: np.ndarray) -> Array:
        """The BiLSTM's outputs."""

    @abstractmethod
    def taken(self, values: Array, rows: np.ndarray) -> Array: ...

    @abstractmethod
    def summed(self, values: Array, groups: np.ndarray, count: int) -> Array:
        """The sum of the rows in each of so many groups."""

    @abstractmethod
    def joined(self, left: Array, right: Array) -> Array: ...

    @abstractmethod
    def relu(self, values: Array) -> Array: ...


class Network(Layers):
    """The trained network. `weights` has the names and shapes of the PyTorch module's state."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = {name: one.astype(np.float32) for name, one in weights.items()}

    def linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        output = inputs @ self.weights[f"{name}.weight"].T
        output += self.weights[f"{name}.bias"]
        return output

    def bag(self, name: str, rows: np.ndarray) -> np.ndarray:
        owners = np.repeat(np.arange(len(rows)), rows.shape[1])
        return _sums(self.weights[f"{name}.weight"], rows.ravel(), owners, len(rows))

    def context(self, inputs: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        present = np.arange(lengths[0]) < lengths[:, None]
        return parser.Network(self.weights, 1).encode(inputs, present)

    def taken(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return values.take(rows, axis=0)

    def summed(self, values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        return _sums(values, np.arange(len(values)), groups, count)

    def joined(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.hstack([left, right])

    def relu(self, values: np.ndarray) -> np.ndarray:
        return np.maximum(values, 0, out=values)

    def to_bundle(self) -> Bundle:
        return Bundle(arrays={name: one.astype(np.float16) for name, one in self.weights.items()})

    @classmethod
    def from_bundle(cls, bundle: Bundle, shape: Shape) -> "Network":
        shapes: dict[str, tuple[int, ...]] = {}
        for name, size in shape.embeddings().items():
            shapes[f"{name}.weight"] = size
        for name, size in shape.linear_layers().items():
            shapes |= {f"{name}.weight": size, f"{name}.bias": size[:1]}
        for lstm in ("forwards.0", "backwards.0"):
            for kind, inputs in (("ih", WIDTH), ("hh", WIDTH // 2)):
                shapes[f"{lstm}.weight_{kind}_l0"] = 2 * WIDTH, inputs
                shapes[f"{lstm}.bias_{kind}_l0"] = (2 * WIDTH,)
        return cls({name: bundle.array(name, np.float16, shapes[name], _WEIGHT) for name in shapes})


def _sums(table: np.ndarray, rows: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    totals = np.zeros((count, table.shape[1]), np.float32)
    _add_rows(np.ascontiguousarray(table), rows.astype(np.int64, copy=False), owners, totals)
    return totals


@kernel
def _add_rows(table: np.ndarray, rows: np.ndarray, owners: np.ndarray, totals: np.ndarray) -> None:
    """totals[owners[i]] += table[rows[i]]"""
    for at in range(len(rows)):
        source, total = table[rows[at]], totals[owners[at]]
        for column in range(len(total)):
            total[column] += source[column]
