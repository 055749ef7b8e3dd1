"""Forward-backward for the HMM alignment model (Vogel, Ney and Tillmann 1996), in one direction.

The state is the position in the given sentence that the last linked word chose; 0 is the start.
An emitted word either comes from the empty word and keeps the state, or jumps. Each jump of up
to REACH positions has its own probability, and the rest is spread evenly over the sentence, so a
word costs time linear in the sentence's length.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.runtime.kernels import inline_kernel, kernel

REACH = 7
BAND = 2 * REACH + 1  # columns 0 to BAND - 1 are the jumps -REACH to REACH
FAR = BAND  # the column of the jump to anywhere
EMPTY = BAND + 1  # the column of the empty word
MOVES = BAND + 2
_LANES = 16  # rows are padded with zeros to a multiple of this, for whole vector instructions
_NEGLIGIBLE = 1e-3


class Trellis(NamedTuple):
    """Room for one sentence pair. Rows are emitted words; column i + 1 is given word i."""

    emission: NDArray[np.float32]
    moves: NDArray[np.float32]  # [word, MOVES]; one more row holds the jump to the end
    posterior: NDArray[np.float32]
    move_counts: NDArray[np.float32]
    forward: NDArray[np.float32]  # [word + 1, REACH + state]
    scale: NDArray[np.float32]
    backward: NDArray[np.float32]
    arriving: NDArray[np.float32]  # [REACH + state]


def make_trellis(given: int, emitted: int) -> Trellis:
    """Room for sentences of up to these lengths."""
    states = given + 1 + _LANES
    shapes = {
        "emission": (emitted, states),
        "moves": (emitted + 1, MOVES),
        "posterior": (emitted, states),
        "move_counts": (emitted, MOVES),
        "forward": (emitted + 1, states + BAND),
        "scale": (emitted,),
        "backward": (states,),
        "arriving": (states + BAND,),
    }
    return Trellis(**{name: np.zeros(shape, np.float32) for name, shape in shapes.items()})


@inline_kernel
def _padded(given: int) -> int:
    """The number of states, rounded up to whole vectors."""
    return (given // _LANES + 1) * _LANES


@kernel
def _forward(trellis: Trellis, given: int, emitted: int) -> None:
    """The forward probabilities, scaled at each word.

    linked[j, i] = emission[j, i] * sum_k forward[j, k] * jump(i - k), left in `posterior`;
    forward[j + 1, i] = (linked[j, i] + empty * forward[j, i]) * scale[j], which sums to one.
    """
    emission, moves, linked, _, forward, scale, _, _ = trellis
    width = _padded(given)
    for i in range(width + BAND):
        forward[0, i] = i == REACH
    for j in range(emitted):
        for i in range(given + 1, width):
            emission[j, i] = 0
        far, empty = moves[j, FAR] / np.float32(given), moves[j, EMPTY]
        for i in range(width):
            reaching = far
            for move in range(BAND):
                reaching += moves[j, move] * forward[j, i + (2 * REACH - move)]
            linked[j, i] = reaching * emission[j, i]
        total = empty
        for i in range(given + 1):
            total += linked[j, i]
        scale[j] = factor = np.float32(1) / total
        for i in range(width):
            forward[j + 1, REACH + i] = (linked[j, i] + empty * forward[j, REACH + i]) * factor
        for i in range(REACH):
            forward[j + 1, REACH + width + i] = 0


@kernel
def _backward(trellis: Trellis, given: int, emitted: int) -> None:
    """The backward probabilities, and with them the posteriors and the expected jumps.

    arriving[i] = emission[j, i] * backward[i] * scale[j], and then, for the word before,
    backward[k] = sum_i jump(i - k) * arriving[i] + empty * scale[j] * backward[k].
    """
    emission, moves, posterior, _, forward, scale, backward, arriving = trellis
    width = _padded(given)
    ending = np.float32(0)
    for i in range(width):
        backward[i] = moves[emitted, FAR] / np.float32(given)
        if 0 <= given + 1 - i <= REACH:
            backward[i] += moves[emitted, REACH + given + 1 - i]
        ending += backward[i] * forward[emitted, REACH + i]
    for i in range(width):
        backward[i] /= ending
    for i in range(REACH):
        arriving[REACH + width + i] = 0
    for j in range(emitted - 1, -1, -1):
        factor = scale[j]
        for i in range(width):
            arriving[REACH + i] = emission[j, i] * backward[i] * factor
            posterior[j, i] *= backward[i] * factor
        far = np.float32(0)
        for i in range(given + 1):
            far += arriving[REACH + i]
        far *= moves[j, FAR] / np.float32(given)
        trellis.move_counts[j, FAR] = far
        _count_moves(trellis, given, j)
        empty = moves[j, EMPTY] * factor
        for i in range(width):
            leaving = far + empty * backward[i]
            for move in range(BAND):
                leaving += moves[j, move] * arriving[i + move]
            backward[i] = leaving


@inline_kernel
def _count_moves(trellis: Trellis, given: int, j: int) -> None:
    """Word j's expected jumps: count[d] = sum_i forward[j, i - d] * jump(d) * arriving[i]."""
    counts = trellis.move_counts
    for move in range(BAND):
        counts[j, move] = 0
    for i in range(given + 1):
        if trellis.posterior[j, i] > _NEGLIGIBLE:
            arriving = trellis.arriving[REACH + i]
            for move in range(BAND):
                leaving = trellis.forward[j, i + (2 * REACH - move)]
                counts[j, move] += leaving * trellis.moves[j, move] * arriving


@inline_kernel
def infer(trellis: Trellis, given: int, emitted: int) -> None:
    """Fill `posterior` and the jumps of `move_counts` from `emission` and `moves`."""
    _forward(trellis, given, emitted)
    _backward(trellis, given, emitted)
