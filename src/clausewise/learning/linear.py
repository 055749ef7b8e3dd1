"""A linear classifier over hashed features and, optionally, dense ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausewise.errors import ClausewiseError
from clausewise.learning.hashing import FeatureIndex
from clausewise.learning.levels import fitting_step, levels_of, packed, unpacked
from clausewise.patterns import at_least, has_shape
from clausewise.runtime.kernels import inline_kernel, kernel, read_only
from clausewise.runtime.simd import LANES, blend, prefetch
from clausewise.store import Bundle

_CHUNK = 8192
FLOATS_PER_LINE = 16
FINE_STEP = 1 / 256  # rounding to it costs no accuracy
_SHORT_KEY = np.uint64(2**32 - 1)


@dataclass(frozen=True)
class LinearModel:
    """A linear classifier, with weights of float32[rows, padded(label_count)].

    The rows are the hashed features in the order of `keys`, the dense features, and the bias.
    """

    keys: np.ndarray  # uint64, or in a rounded model uint32: the low half of each hash
    weights: np.ndarray
    label_count: int
    step: float | None = None  # of a rounded model, whose weights are small multiples of it

    def __post_init__(self) -> None:
        if len(self.weights) <= len(self.keys) or self.weights.shape[1] != padded(self.label_count):
            raise ClausewiseError("a linear model's weights do not fit its features and labels")

    @cached_property
    def index(self) -> FeatureIndex:
        return FeatureIndex.build(self.keys)[0]

    def scores(self, features: np.ndarray, dense: np.ndarray | None = None) -> np.ndarray:
        """Unnormalised scores, float32[examples, label_count]."""
        dense = dense_block(dense, len(features))
        if len(self.keys) + dense.shape[1] + 1 != len(self.weights):
            raise ValueError("the model was trained on another number of dense features")
        scores = np.empty((len(features), self.weights.shape[1]), np.float32)
        for start in range(0, len(features), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            hashes = features[chunk]
            rows = self.index.numbers(hashes & _SHORT_KEY if self.keys.itemsize == 4 else hashes)
            _score_all(read_only(self.weights), rows, dense[chunk], scores[chunk])
        return scores[:, : self.label_count]

    def log_probabilities(
        self, features: np.ndarray, dense: np.ndarray | None = None
    ) -> np.ndarray:
        return log_softmax(self.scores(features, dense))

    def rounded(self, step: float, least: int = 1) -> "LinearModel":
        """The model with weights that are multiples of `step`, so that it is stored small.

        Features whose weights are all below `least` steps are dropped. A weight must fit a byte,
        so very large ones make the step coarser. Half of a hash is enough to tell features apart;
        of the few that then look alike, the first is kept.
        """
        step = fitting_step(self.weights, step)
        levels, keys = (
            levels_of(self.weights[:, : self.label_count], step),
            self.keys.astype(np.uint32),
        )
        large = np.flatnonzero((np.abs(levels[: len(keys)]) >= least).any(axis=1))
        numbers = FeatureIndex.build(keys[large])[2]
        kept = large[np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0]
        return self._from_levels(keys[kept], levels[np.r_[kept, len(keys) : len(levels)]], step)

    @classmethod
    def _from_levels(cls, keys: np.ndarray, levels: np.ndarray, step: float) -> "LinearModel":
        rows, label_count = levels.shape
        weights = zero_weights(rows, label_count)
        np.multiply(levels, np.float32(step), out=weights[:, :label_count])
        return cls(keys, weights, label_count, step)

    def to_bundle(self) -> Bundle:
        if self.step is None:
            arrays = {"keys": self.keys, "weights": self.weights[:, : self.label_count]}
            return Bundle(arrays=arrays)
        bundle = packed(self.weights[:, : self.label_count], self.step)
        bundle.arrays["keys"] = self.keys
        return bundle

    @classmethod
    def from_bundle(
        cls, bundle: Bundle, label_count: int | None = None, dense: int | None = 0
    ) -> "LinearModel":
        """A stored model with so many labels and `dense` features; None stands for any number."""
        keys = bundle.array("keys", (np.uint32, np.uint64), [None])
        rows = at_least(len(keys) + 1) if dense is None else len(keys) + dense + 1
        columns = at_least(1) if label_count is None else label_count
        if "step" not in bundle.metadata:
            weights = bundle.array("weights", (np.float16, np.float32), [rows, columns])
            return cls.from_weights(keys, weights)
        levels, step = unpacked(bundle)
        bundle.require(has_shape(levels, [rows, columns]), "shape")
        return cls._from_levels(keys, levels, step)

    @classmethod
    def from_weights(cls, keys: np.ndarray, weights: np.ndarray) -> "LinearModel":
        """A model from weights with one column for each label."""
        rows, label_count = weights.shape
        wide = zero_weights(rows, label_count)
        wide[:, :label_count] = weights
        return cls(keys, wide, label_count)


def mean_of(first: LinearModel, second: LinearModel, share: float = 0.5) -> LinearModel:
    """The model whose scores are the mean of two models', with this `share` for the second.

    Their keys must have one type, and only the first may have dense features.
    """
    _, keys, rows = FeatureIndex.build(np.concatenate([first.keys, second.keys]))
    own, others = np.split(rows, [len(first.keys)])
    total = np.zeros((len(keys) + len(first.weights) - len(own), first.label_count), np.float32)
    total[np.r_[own, len(keys) : len(total)]] = (1 - share) * first.weights[:, : first.label_count]
    total[np.append(others, -1)] += share * second.weights[:, : first.label_count]
    return LinearModel.from_weights(keys.astype(first.keys.dtype), total)


def padded(label_count: int) -> int:
    return -(-label_count // LANES) * LANES


def zero_weights(rows: int, label_count: int) -> np.ndarray:
    """Zeros that start on a cache line, so that a row touches as few lines as it can."""
    size = rows * padded(label_count)
    memory = np.zeros(size + FLOATS_PER_LINE, np.float32)
    start = -(memory.ctypes.data // memory.itemsize) % FLOATS_PER_LINE
    return memory[start : start + size].reshape(rows, -1)


def dense_block(dense: np.ndarray | None, count: int) -> np.ndarray:
    """Dense features as the kernels take them; no columns if there are none."""
    if dense is None:
        dense = np.empty((count, 0))
    if dense.ndim != 2 or len(dense) != count:
        raise ValueError("dense features need one row for each example")
    return read_only(dense.astype(np.float32, copy=False))


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted


@inline_kernel
def blend_row(
    target: np.ndarray,
    at: int,
    keep: float | np.float32,
    source: np.ndarray,
    start: int,
    scale: float | np.float32,
    width: int,
) -> None:
    """`blend` over a row of whole vectors. A narrower row starts with its only weight."""
    if width < LANES:
        target.flat[at] = keep * target.flat[at] + scale * source.flat[start]
    for lane in range(0, width - LANES + 1, LANES):
        blend(target, at + lane, keep, source, start + lane, scale)


@inline_kernel
def add_row(weights: np.ndarray, row: int, value: float, scores: np.ndarray, at: int) -> None:
    """Add `value * weights[row]` to the scores that start at flat position `at`."""
    width = weights.shape[1]
    blend_row(scores, at, 1.0, weights, row * width, value, width)


@inline_kernel
def prefetch_row(weights: np.ndarray, row: int) -> None:
    """Start loading one row of weights."""
    width = weights.shape[1]
    for lane in range(0, width, FLOATS_PER_LINE):
        prefetch(weights, row * width + lane)


@inline_kernel
def add_example(
    weights: np.ndarray,
    rows: np.ndarray,
    dense: np.ndarray,
    example: int,
    scores: np.ndarray,
    at: int,
) -> None:
    """scores[at:] = the bias + the example's rows of weights + dense values * their rows."""
    bias, width = len(weights) - 1, weights.shape[1]
    for label in range(width):
        scores.flat[at + label] = weights[bias, label]
    for slot in range(rows.shape[1]):
        if rows[example, slot] >= 0:
            add_row(weights, rows[example, slot], 1.0, scores, at)
    for column in range(dense.shape[1]):
        add_row(weights, bias - dense.shape[1] + column, dense[example, column], scores, at)


@kernel
def _score_all(
    weights: np.ndarray, rows: np.ndarray, dense: np.ndarray, scores: np.ndarray
) -> None:
    """Write every example's scores, as `add_example` computes them."""
    for example in range(len(rows)):
        add_example(weights, rows, dense, example, scores, example * weights.shape[1])
