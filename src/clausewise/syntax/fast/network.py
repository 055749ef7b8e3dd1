"""The parser's network, run with NumPy. `fitting.py` trains the same network with PyTorch.

Spelling embeddings and fixed word vectors feed residual BiLSTM layers. Tags, biaffine arc scores
(Dozat and Manning 2017) and relations are read off the top layer.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.learning.levels import packed, rounded, unpacked, values_of
from clausewise.patterns import Between, Length, at_least
from clausewise.runtime.kernels import inline_kernel, kernel
from clausewise.store import Bundle
from clausewise.syntax.fast.eisner import best_trees

Floats = NDArray[np.float32]

# Arcs of lengths between two of these share a score.
DISTANCE_BOUNDS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 35])
DISTANCE_CLASSES = 2 * len(DISTANCE_BOUNDS) + 1
SPELLINGS, SPELLING_STEP = "spellings.weight", 1 / 32
_WEIGHT = Between(-1e4, 1e4)  # so that no score overflows


def distance_classes(size: int) -> NDArray[np.int64]:
    """[dependent, head]: the class of each arc's direction and length."""
    steps = np.arange(size) - np.arange(size)[:, None]
    reach = np.searchsorted(DISTANCE_BOUNDS, np.abs(steps), side="right")
    return np.sign(steps) * reach + len(DISTANCE_BOUNDS)


class Scores(NamedTuple):
    """For each word of a batch, sentence after sentence: its head and its classes' scores."""

    heads: NDArray[np.int32]  # within the sentence; the root is its own head
    relations: Floats
    upos: Floats
    morphology: Floats
    xpos: Floats


@dataclass(frozen=True)
class Network:
    """The trained network. `weights` has the names and shapes of the PyTorch module's state."""

    weights: dict[str, Floats]
    layers: int

    def to_bundle(self) -> Bundle:
        """The weights, in as few bits as change none of them."""
        bundle = Bundle({"layers": self.layers})
        for name, full in self.weights.items():
            if name == SPELLINGS and np.array_equal(rounded(full, SPELLING_STEP), full):
                bundle.parts["embeddings"] = packed(full, SPELLING_STEP)
            else:
                half = full.astype(np.float16)
                bundle.arrays[name] = half if np.array_equal(half, full) else full
        return bundle

    @classmethod
    def from_bundle(
        cls, bundle: Bundle, spellings: int, vector_size: int, classes: dict[str, int]
    ) -> "Network":
        """The stored network. `classes` has the size of each output layer."""
        weights = {}

        def take(name: str, *shape: Length) -> tuple[int, ...]:
            stored = bundle.array(name, (np.float16, np.float32), shape, _WEIGHT)
            weights[name] = stored.astype(np.float32, copy=False)
            return weights[name].shape

        def linear(name: str, inputs: int, outputs: Length = None) -> int:
            return take(f"{name}.bias", take(f"{name}.weight", outputs, inputs)[0])[0]

        if "embeddings" in bundle.parts:
            weights[SPELLINGS] = values_of(*unpacked(bundle.parts["embeddings"]), np.float32)
            bundle.require(len(weights[SPELLINGS]) == spellings, "embeddings")
        else:
            take(SPELLINGS, spellings, None)
        width = weights[SPELLINGS].shape[1] + vector_size
        size = take("forwards.0.weight_hh_l0", None, at_least(1))[1]
        layers = bundle.value("layers", range(1, 100))
        bundle.require(f"forwards.{layers}.weight_hh_l0" not in bundle.arrays, "layers")
        for layer in range(layers):
            for lstm in (f"forwards.{layer}", f"backwards.{layer}"):
                take(f"{lstm}.weight_ih_l0", 4 * size, width)
                take(f"{lstm}.weight_hh_l0", 4 * size, size)
                take(f"{lstm}.bias_ih_l0", 4 * size)
                take(f"{lstm}.bias_hh_l0", 4 * size)
            width = 2 * size
        dependents, tags = linear("dependents", width), linear("tags", width)
        linear("biaffine", dependents, linear("heads", width))
        linear("distances", dependents, DISTANCE_CLASSES)
        pairs = linear("as_head", width, linear("as_dependent", width))
        for name, count in classes.items():
            linear(name, pairs if name == "relations" else tags, count)
        return cls(weights, layers)

    def embed(self, spellings: NDArray[np.int64], vectors: Floats) -> Floats:
        return np.hstack([self.weights[SPELLINGS][spellings].sum(axis=1), vectors])

    def score(self, inputs: Floats, lengths: NDArray[np.int64]) -> Scores:
        """The scores of embedded words, whose sentences are sorted from longest to shortest."""
        present = np.arange(lengths[0]) < lengths[:, None]  # [sentences, positions]
        states = self.encode(inputs, present)
        heads = best_trees(self.arc_scores(states, present), lengths)
        governors = (heads + (np.cumsum(lengths) - lengths)[:, None])[present]
        pairs = self._linear("as_dependent", states) + self._linear("as_head", states)[governors]
        tags = _relu(self._linear("tags", states))
        return Scores(
            heads[present],
            self._linear("relations", _relu(pairs)),
            self._linear("upos", tags),
            self._linear("morphology", tags),
            self._linear("xpos", tags),
        )

    def encode(self, inputs: Floats, present: NDArray[np.bool_]) -> Floats:
        lengths = present.sum(axis=1)
        starts = np.cumsum(lengths) - lengths
        step, sentence = np.nonzero(present.T)
        forwards = starts[sentence] + step
        backwards = starts[sentence] + lengths[sentence] - 1 - step
        active = present.sum(axis=0).tolist()
        states = inputs
        for layer in range(self.layers):
            size = self.weights[f"forwards.{layer}.weight_hh_l0"].shape[1]
            output = np.empty((len(inputs), 2 * size), dtype=np.float32)
            output[forwards, :size] = self._lstm(f"forwards.{layer}", states[forwards], active)
            output[backwards, size:] = self._lstm(f"backwards.{layer}", states[backwards], active)
            states = states + output if layer else output
        return states

    def arc_scores(self, states: Floats, present: NDArray[np.bool_]) -> Floats:
        """Arc scores [sentences, dependent, head], with the root's on the diagonal."""
        dependents = _relu(self._linear("dependents", states))
        queries = _padded(self._linear("biaffine", dependents), present)
        heads = _padded(_relu(self._linear("heads", states)), present)
        distances = _padded(self._linear("distances", dependents), present)
        size = present.shape[1]
        scores = queries @ heads.transpose(0, 2, 1)
        scores += distances[:, np.arange(size)[:, None], distance_classes(size)]
        return scores

    def _linear(self, name: str, inputs: Floats) -> Floats:
        output = inputs @ self.weights[f"{name}.weight"].T
        output += self.weights[f"{name}.bias"]
        return output

    def _lstm(self, name: str, inputs: Floats, active: list[int]) -> Floats:
        """One LSTM's states. `inputs` has each sentence's first word, then its second, etc."""
        recurrent = self.weights[f"{name}.weight_hh_l0"]
        size = recurrent.shape[1]
        gates = inputs @ self.weights[f"{name}.weight_ih_l0"].T
        gates += self.weights[f"{name}.bias_ih_l0"] + self.weights[f"{name}.bias_hh_l0"]
        output = np.empty((len(inputs), size), dtype=np.float32)
        cells = np.zeros((active[0], size), dtype=np.float32)
        hidden, start = np.zeros_like(cells), 0
        for count in active:
            step = hidden[:count] @ recurrent.T
            hidden = output[start : start + count]
            _lstm_step(gates[start : start + count], step, cells, hidden)
            start += count
        return output


@inline_kernel
def _tanh(x: np.float32) -> np.float32:
    """tanh by Lambert's continued fraction, within 1e-4. Unlike the library's, it vectorises."""
    x = min(max(x, np.float32(-4.97)), np.float32(4.97))
    s = x * x
    above = np.float32(135135) + s * (np.float32(17325) + s * (np.float32(378) + s))
    below = np.float32(135135) + s * (
        np.float32(62370) + s * (np.float32(3150) + s * np.float32(28))
    )
    return x * above / below


@inline_kernel
def _sigmoid(x: np.float32) -> np.float32:
    """sigmoid(x) = (1 + tanh(x / 2)) / 2, in a form that vectorises."""
    half = np.float32(0.5)
    return half + half * _tanh(half * x)


@kernel(error_model="numpy")  # a check for division by zero would stop it vectorising
def _lstm_step(from_input: Floats, from_state: Floats, cells: Floats, hidden: Floats) -> None:
    """One LSTM step, with gates i, f, g and o.

    c = sigmoid(f) c + sigmoid(i) tanh(g), and h = sigmoid(o) tanh(c)
    """
    size = hidden.shape[1]
    for row in range(len(hidden)):
        gates, inputs, cell, output = from_state[row], from_input[row], cells[row], hidden[row]
        for unit in range(4 * size):
            gates[unit] += inputs[unit]
        enter, keep = gates[:size], gates[size : 2 * size]
        candidate, show = gates[2 * size : 3 * size], gates[3 * size :]
        for unit in range(size):
            update = _sigmoid(enter[unit]) * _tanh(candidate[unit])
            cell[unit] = _sigmoid(keep[unit]) * cell[unit] + update
        for unit in range(size):
            output[unit] = _sigmoid(show[unit]) * _tanh(cell[unit])


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def _padded(values: Floats, present: NDArray[np.bool_]) -> Floats:
    padded = np.zeros((*present.shape, values.shape[1]), dtype=np.float32)
    padded[present] = values
    return padded
