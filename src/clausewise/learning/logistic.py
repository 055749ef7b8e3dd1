"""L2-regularised multinomial logistic regression, by AdaGrad.

The objective is `sum_i weight_i * cross_entropy_i + l2 / 2 * |W|^2`. A feature's penalty is
shared among the examples that have it, so a step touches only those rows; each row has one
AdaGrad accumulator; and the rate falls linearly to zero, which stands in for averaging.
With two labels, one column of weights may give the log odds of the one against the other.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.learning.hashing import FeatureIndex
from clausewise.learning.linear import (
    LinearModel,
    add_example,
    blend_row,
    dense_block,
    prefetch_row,
    zero_weights,
)
from clausewise.runtime.kernels import inline_kernel, kernel, lean_kernel, read_only
from clausewise.runtime.simd import LANES, prefetch

# Columns of `_Parameters.state`: summed squared gradients, one occurrence's penalty, the rate.
_SQUARES, _PENALTY, _RATE = range(1, 4)
_LARGE_SET = 30_000
_NEGLIGIBLE_SCORE = -16.0
_NEGLIGIBLE_SQUARED_GRADIENT = 1e-5


@dataclass(frozen=True)
class Training:
    """Settings of the learner."""

    l2: float = 0.03
    rate: float | None = None  # by default 0.3, and 0.5 on sets so large that they get few epochs
    epochs: int | None = None  # by default from `fewest_epochs`, on large sets, to `most_epochs`
    fewest_epochs: int = 3
    most_epochs: int = 20
    min_count: int = 1  # rarer features get no weights
    dense_l2: float = 1.0
    dense_rate: float = 0.1
    step: float | None = None  # for `LinearModel.rounded`; by default weights stay as they are
    least_steps: int = 1
    seed: int = 0


class _Examples(NamedTuple):
    rows: np.ndarray  # int32[examples, templates], -1 where absent
    dense: np.ndarray  # float32[examples, dense features]
    labels: np.ndarray  # int32[examples], or empty if there are distributions
    distributions: np.ndarray  # float32[examples, labels], or empty
    weights: np.ndarray  # float32[examples]


class _Parameters(NamedTuple):
    weights: np.ndarray
    state: np.ndarray  # for each row of weights
    label_count: int


def train_logistic(
    features: np.ndarray,
    targets: np.ndarray,
    label_count: int,
    training: Training = Training(),
    *,
    weights: np.ndarray | None = None,
    dense: np.ndarray | None = None,
    dense_start: np.ndarray | None = None,
) -> LinearModel:
    """Fit hashed `features` to `targets`: a label, or a distribution, for each example.

    The weights of the `dense` features start from `dense_start`, by default from zero.
    """
    count = len(features)
    weights = np.ones(count, np.float32) if weights is None else weights.astype(np.float32)
    _check(count, targets, label_count, weights)
    keys, rows, occurrences = _frequent_features(features, training.min_count)
    soft = targets.ndim == 2
    examples = _Examples(
        rows,
        dense_block(dense, count),
        (np.empty(0) if soft else targets).astype(np.int32),
        read_only((targets if soft else np.empty((0, 0))).astype(np.float32, copy=False)),
        weights,
    )
    state = _initial_state(occurrences, examples.dense.shape[1], count, training)
    parameters = _Parameters(zero_weights(len(state), label_count), state, label_count)
    if dense_start is not None:
        parameters.weights[len(keys) : -1, :label_count] = dense_start
    enough = max(training.fewest_epochs, round(250_000 / max(count, 1)))
    epochs = training.epochs or min(training.most_epochs, enough)
    random = np.random.default_rng(training.seed)
    gradient = np.zeros(parameters.weights.shape[1], np.float32)
    for epoch in range(epochs):
        _epoch(parameters, examples, random.permutation(count), epoch, epochs, gradient)
    model = LinearModel(keys, parameters.weights, label_count)
    return model if training.step is None else model.rounded(training.step, training.least_steps)


def train_log_odds(
    batches: Iterable[tuple[np.ndarray, np.ndarray]], batch_count: int, size: int, rate: float
) -> np.ndarray:
    """Fit one weight to each of `size` slots, so that an example's weights sum to its log odds.

    A batch is the slots of some examples, and the probability that each is positive. Only one
    batch is in memory at a time, and it is read once, in order. There is no penalty or bias.
    """
    # A weight lies in the spare column of its state, so that a step misses the cache only once.
    state = np.zeros((size + 1, 4), np.float32)
    state[:, _SQUARES], state[:size, _RATE] = 1.0, rate
    parameters = _Parameters(state, state, 1)
    gradient = np.zeros(state.shape[1], np.float32)
    for number, (slots, targets) in enumerate(batches):
        count = len(targets)
        examples = _Examples(
            slots.astype(np.int32, copy=False),
            dense_block(None, count),
            np.empty(0, np.int32),
            read_only(targets.astype(np.float32)[:, None]),
            np.ones(count, np.float32),
        )
        _epoch(parameters, examples, np.arange(count), number, batch_count, gradient)
    return state[:size, 0].copy()


def _check(count: int, targets: np.ndarray, label_count: int, weights: np.ndarray) -> None:
    if targets.shape not in ((count,), (count, label_count)) or weights.shape != (count,):
        raise ValueError("each example needs one target and one weight")
    if targets.ndim == 1 and count and not 0 <= targets.min() <= targets.max() < label_count:
        raise ValueError("a label is out of range")


def _frequent_features(
    features: np.ndarray, min_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys that are kept, each example's rows among them, and how often each occurs."""
    _, keys, rows = FeatureIndex.build(features)
    occurrences = np.zeros(len(keys), np.int32)
    _count(rows.reshape(-1), occurrences)
    kept = occurrences >= min_count
    if not kept.all():
        _renumber(rows.reshape(-1), np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32))
    return keys[kept], rows, occurrences[kept]


@kernel
def _count(rows: np.ndarray, occurrences: np.ndarray) -> None:
    """Count how often each row occurs."""
    for row in rows:
        if row >= 0:
            occurrences[row] += 1


@kernel
def _renumber(rows: np.ndarray, numbers: np.ndarray) -> None:
    """rows[i] = numbers[rows[i]], except where the feature is absent."""
    for at in range(len(rows)):
        if rows[at] >= 0:
            rows[at] = numbers[rows[at]]


def _initial_state(
    occurrences: np.ndarray, dense_count: int, count: int, training: Training
) -> np.ndarray:
    hashed = len(occurrences)
    state = np.zeros((hashed + dense_count + 1, 4), np.float32)
    state[:, _SQUARES] = 1.0
    state[:, _RATE] = training.rate or (0.5 if count >= _LARGE_SET else 0.3)
    state[:hashed, _PENALTY] = training.l2 / occurrences
    state[hashed:-1, _PENALTY] = training.dense_l2 / max(count, 1)
    state[hashed:-1, _RATE] = training.dense_rate
    return state


@lean_kernel
def _epoch(
    parameters: _Parameters,
    examples: _Examples,
    order: np.ndarray,
    epoch: int,
    epochs: int,
    gradient: np.ndarray,
) -> None:
    """One `_descend` on each row of each example, in `order`, as pass `epoch` of `epochs`."""
    weights, state = parameters.weights, parameters.state
    rows, dense = examples.rows, examples.dense
    count, bias = len(order), len(weights) - 1
    for step in range(count):
        for slot in range(0, rows.shape[1] + 16, 16):
            prefetch(rows, order[min(step + 3, count - 1)] * rows.shape[1] + slot)
        upcoming = order[min(step + 1, count - 1)]
        for slot in range(rows.shape[1]):
            prefetch_row(weights, rows[upcoming, slot])
            prefetch(state, rows[upcoming, slot] * state.shape[1])
        example = order[step]
        add_example(weights, rows, dense, example, gradient, 0)
        square = _loss_gradient(gradient, parameters.label_count, examples, example)
        if square < _NEGLIGIBLE_SQUARED_GRADIENT:
            continue
        decay = np.float32(1 - (epoch + step / count) / epochs)
        for slot in range(rows.shape[1]):
            row = rows[example, slot]
            if row >= 0:
                _descend(weights, state, row, np.float32(1), gradient, square, decay)
        for column in range(dense.shape[1] + 1):
            value = dense[example, column] if column < dense.shape[1] else np.float32(1)
            _descend(weights, state, bias - dense.shape[1] + column, value, gradient, square, decay)


@inline_kernel
def _loss_gradient(
    scores: np.ndarray, label_count: int, examples: _Examples, example: int
) -> np.float32:
    """Replace scores by `weight * (softmax(scores) - target)`, and return its squared norm."""
    odds = len(scores) < LANES  # against a label whose score is always 0
    best = np.float32(0) if odds else scores[0]
    for label in range(label_count):
        best = max(best, scores[label])
    total = np.exp(-best) if odds else np.float32(0)
    for label in range(label_count):
        shifted = scores[label] - best
        scores[label] = math.exp(shifted) if shifted > _NEGLIGIBLE_SCORE else 0
        total += scores[label]
    if len(examples.labels):
        scores[examples.labels[example]] -= total
    else:
        for label in range(label_count):
            scores[label] -= total * examples.distributions[example, label]
    scale = examples.weights[example] / total
    square = np.float32(0)
    for label in range(label_count):
        scores[label] *= scale
        square += scores[label] * scores[label]
    return square


@inline_kernel
def _descend(
    weights: np.ndarray,
    state: np.ndarray,
    row: int,
    value: np.float32,
    gradient: np.ndarray,
    square: np.float32,
    decay: np.float32,
) -> None:
    """One proximal step: `w = (w - rate * value * gradient) / (1 + rate * penalty)`.

    The rate is `decay` * the row's own rate / sqrt(its summed squared gradients).
    """
    state[row, _SQUARES] += value * value * square
    rate = decay * state[row, _RATE] / np.sqrt(state[row, _SQUARES])
    keep = np.float32(1) / (np.float32(1) + rate * state[row, _PENALTY])
    width = weights.shape[1]
    blend_row(weights, row * width, keep, gradient, 0, -keep * rate * value, width)
