"""A small network that gives the log odds that two words swap places, and its gradient.

A word is the sum of its features' vectors. A gated running mean in each direction adds its context
(a quasi-recurrent layer; Bradbury et al. 2017). A pair is judged by one hidden layer, from its two
words, the heads of the two sister phrases that hold them, and their distance and kinship.
"""

from typing import NamedTuple

import numpy as np

from clausewise.runtime.kernels import kernel, lean_kernel, lean_step

REACH = 64  # words this far apart never swap
# The columns of a pair: four words, each read through its own projection, and two rows of `kinds`.
EARLIER, LATER, EARLIER_HEAD, LATER_HEAD, DISTANCE, KINSHIP = range(6)
PLACES = 4
# What is asked of a pair: whether its words swap, and whether they cease to be neighbours.
SWAP, BREAK = range(2)
_DISTANCES, _DEPTHS = 12, 4
KINDS = _DISTANCES + _DEPTHS * _DEPTHS


class Weights(NamedTuple):
    """The network's weights, for vectors of one `size`."""

    vectors: np.ndarray  # [features, size]
    gates: np.ndarray  # [size, 4 * size]: a gate and a value for each direction
    projections: np.ndarray  # [3 * size, PLACES * size]
    kinds: np.ndarray  # [KINDS, size]
    output: np.ndarray  # [2, size]: for SWAP and BREAK

    @staticmethod
    def shapes(features: int, size: int) -> list[tuple[int, int]]:
        return [
            (features, size),
            (size, 4 * size),
            (3 * size, PLACES * size),
            (KINDS, size),
            (2, size),
        ]


class Activations(NamedTuple):
    """What the network computes for each word."""

    gates: np.ndarray
    states: np.ndarray  # the word's own vector, and its context from the left and from the right
    projected: np.ndarray


def encode(weights: Weights, features: np.ndarray, offsets: np.ndarray) -> Activations:
    """The activations of some sentences' words. A feature is a row of `vectors`, or -1."""
    size = weights.vectors.shape[1]
    states = np.zeros((len(features), 3 * size), np.float32)
    _embed(weights.vectors, features, states)
    gates = np.tanh(states[:, :size] @ weights.gates)
    _recur(gates, offsets, states)
    return Activations(gates, states, states @ weights.projections)


def gradients(
    weights: Weights,
    words: Activations,
    offsets: np.ndarray,
    pairs: np.ndarray,
    targets: np.ndarray,
) -> Weights:
    """The gradient of the pairs' log loss. In place of `vectors` it has that of each word's sum.

    `targets` has a column for SWAP and one for BREAK, with NaN where there is nothing to learn.
    """
    size = weights.vectors.shape[1]
    by_projected = np.zeros_like(words.projected)
    by_kinds, by_output = np.zeros_like(weights.kinds), np.zeros_like(weights.output)
    sums = by_projected, by_kinds, by_output
    _pair_gradients(weights, words.projected, pairs, targets, sums, np.empty((2, size), np.float32))
    by_states = by_projected @ weights.projections.T
    by_gates = np.empty_like(words.gates)
    _recur_gradients(words, offsets, by_states, by_gates)
    return Weights(
        by_states[:, :size] + by_gates @ weights.gates.T,
        words.states[:, :size].T @ by_gates,
        words.states.T @ by_projected,
        by_kinds,
        by_output,
    )


@lean_kernel
def _embed(vectors: np.ndarray, features: np.ndarray, states: np.ndarray) -> None:
    """Add the vectors of each word's features to the start of its state."""
    for word in range(len(features)):
        state = states[word]
        for feature in features[word]:
            if feature >= 0:
                vector = vectors[feature]
                for unit in range(len(vector)):
                    state[unit] += vector[unit]


@lean_kernel
def _recur(gates: np.ndarray, offsets: np.ndarray, states: np.ndarray) -> None:
    """context = value + keep * (the neighbour's context - value), where keep = (1 + gate) / 2."""
    size, half = gates.shape[1] // 4, np.float32(0.5)
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1] - 1
        for side in range(2):
            at, step = (1 + side) * size, 1 - 2 * side
            for count in range(last - first + 1):
                word = last - count if side else first + count
                gate, value = gates[word, 2 * side * size :], gates[word, (2 * side + 1) * size :]
                context, before = states[word, at:], states[word - step if count else word, at:]
                for unit in range(size):
                    keep = half + half * gate[unit]
                    context[unit] = value[unit] + keep * (before[unit] - value[unit])


@lean_kernel
def _recur_gradients(
    words: Activations, offsets: np.ndarray, by_states: np.ndarray, by_gates: np.ndarray
) -> None:
    """Undo `_recur` and the tanh before it, passing each context's gradient to its neighbour."""
    gates, states = words.gates, words.states
    size, half, one = gates.shape[1] // 4, np.float32(0.5), np.float32(1)
    for sentence in range(len(offsets) - 1):
        first, last = offsets[sentence], offsets[sentence + 1] - 1
        for side in range(2):
            at, step = (1 + side) * size, 1 - 2 * side
            gate_at, value_at = 2 * side * size, (2 * side + 1) * size
            for count in range(last - first, -1, -1):
                word = last - count if side else first + count
                neighbour, present = (word - step, one) if count else (word, one - one)
                gate, value = gates[word, gate_at:], gates[word, value_at:]
                by_gate, by_value = by_gates[word, gate_at:], by_gates[word, value_at:]
                before, by_context = states[neighbour, at:], by_states[word, at:]
                for unit in range(size):
                    change = half * (present * before[unit] - value[unit])
                    by_gate[unit] = by_context[unit] * change * (one - gate[unit] * gate[unit])
                for unit in range(size):
                    share = half - half * gate[unit]
                    by_value[unit] = by_context[unit] * share * (one - value[unit] * value[unit])
                by_before = by_states[neighbour, at:]
                for unit in range(size if count else 0):
                    by_before[unit] += by_context[unit] * (half + half * gate[unit])


@kernel
def describe_pairs(parent: np.ndarray, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """A row for each pair of words. Both climb the tree until they are sisters, or one governs."""
    depth = np.zeros(len(parent), np.int64)
    for word in range(len(parent)):
        above = parent[word]
        while above >= 0:
            depth[word], above = depth[word] + 1, parent[above]
    pairs = np.empty((len(earlier), KINSHIP + 1), np.int32)
    for number in range(len(earlier)):
        first = left = earlier[number]
        second = right = later[number]
        while parent[left] != parent[right] and parent[left] != right and parent[right] != left:
            if depth[left] > depth[right]:
                left = parent[left]
            else:
                right = parent[right]
        below_left = 0 if parent[right] == left else min(depth[first] - depth[left] + 1, 3)
        below_right = 0 if parent[left] == right else min(depth[second] - depth[right] + 1, 3)
        gap, pair = second - first, pairs[number]
        pair[EARLIER], pair[LATER], pair[EARLIER_HEAD], pair[LATER_HEAD] = (
            first,
            second,
            left,
            right,
        )
        pair[DISTANCE] = gap - 1 if gap < 7 else min(5 + (gap - 3) // 4, _DISTANCES - 1)
        pair[KINSHIP] = _DISTANCES + below_left * _DEPTHS + below_right
    return pairs


@lean_step
def _hidden(weights: Weights, projected: np.ndarray, pair: np.ndarray, hidden: np.ndarray) -> None:
    """hidden = max(0, the sum of the pair's six vectors)."""
    size = len(hidden)
    first, second = projected[pair[EARLIER]], projected[pair[LATER], size:]
    left, right = projected[pair[EARLIER_HEAD], 2 * size :], projected[pair[LATER_HEAD], 3 * size :]
    distance, kinship = weights.kinds[pair[DISTANCE]], weights.kinds[pair[KINSHIP]]
    for unit in range(size):
        total = first[unit] + second[unit] + left[unit] + right[unit]
        hidden[unit] = max(total + distance[unit] + kinship[unit], np.float32(0))


@lean_kernel(fastmath={"reassoc"})
def _dot(first: np.ndarray, second: np.ndarray) -> np.float32:
    """The sum of products, in whichever order is fastest."""
    total = np.float32(0)
    for unit in range(len(first)):
        total += first[unit] * second[unit]
    return total


@lean_step
def _add(target: np.ndarray, source: np.ndarray) -> None:
    """Add `source` to the start of `target`."""
    for unit in range(len(source)):
        target[unit] += source[unit]


@kernel
def log_odds(weights: Weights, projected: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """[pairs, 2]: output · hidden."""
    odds, hidden = (
        np.empty((len(pairs), 2), np.float32),
        np.empty(weights.kinds.shape[1], np.float32),
    )
    _judge(weights, projected, pairs, hidden, odds)
    return odds


@lean_step
def _judge(
    weights: Weights, projected: np.ndarray, pairs: np.ndarray, hidden: np.ndarray, odds: np.ndarray
) -> None:
    """The loop of `log_odds`, which counts no references."""
    for number in range(len(pairs)):
        _hidden(weights, projected, pairs[number], hidden)
        for task in range(2):
            odds[number, task] = _dot(hidden, weights.output[task])


@lean_kernel
def _pair_gradients(
    weights: Weights,
    projected: np.ndarray,
    pairs: np.ndarray,
    targets: np.ndarray,
    sums: tuple[np.ndarray, np.ndarray, np.ndarray],
    space: np.ndarray,
) -> None:
    """Add up the gradient of each pair, whose error is its probability less its target."""
    hidden, by_hidden, size = space[0], space[1], space.shape[1]
    by_projected, by_kinds, by_output = sums
    for number in range(len(pairs)):
        pair = pairs[number]
        _hidden(weights, projected, pair, hidden)
        for unit in range(size):
            by_hidden[unit] = 0
        for task in range(2):
            output, by_own = weights.output[task], by_output[task]
            if not np.isnan(targets[number, task]):
                error = np.float32(1 / (1 + np.exp(-_dot(hidden, output))) - targets[number, task])
                for unit in range(size):
                    by_own[unit] += error * hidden[unit]
                    by_hidden[unit] += error * output[unit] * np.float32(hidden[unit] > 0)
        for place in range(PLACES):
            _add(by_projected[pair[place], place * size :], by_hidden)
        _add(by_kinds[pair[DISTANCE]], by_hidden)
        _add(by_kinds[pair[KINSHIP]], by_hidden)
