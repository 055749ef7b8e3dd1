"""The best distinct translations in a search graph, with their feature values.

Every path but the best is an earlier path with one arc swapped for a rival, so a heap of such
swaps lists the paths in order.
"""

from typing import NamedTuple

import numpy as np

from clausewise.phrases.decoder.coverage import orientation, overtaking
from clausewise.phrases.decoder.heap import Heap, new_heap, pop, push
from clausewise.phrases.decoder.options import STREAMS, Options
from clausewise.phrases.decoder.problem import (
    DISTORTION,
    KINDS,
    NEXT_ORIENTATION,
    NONE,
    OPTION_FEATURES,
    PRECEDENCE,
    PREVIOUS_ORIENTATION,
    Problem,
)
from clausewise.phrases.decoder.search import ROOT, output_hash
from clausewise.phrases.table.extraction import MONOTONE
from clausewise.runtime.kernels import int64, lean_kernel, lean_step

# Paths tried for each translation wanted, since many spell the same words.
TRIES = 8
_SWAP = np.dtype([(name, np.int64) for name in ("earlier_path", "step", "rival")])


class Derivations(NamedTuple):
    """The phrases and feature values of each translation."""

    options: np.ndarray  # [translation, step], padded with NONE
    features: np.ndarray


class _Paths(NamedTuple):
    arcs: np.ndarray  # [path, step], last phrase first
    swaps: np.ndarray
    heap: Heap
    outputs: np.ndarray  # the hash of each distinct translation so far


def best_derivations(
    problem: Problem, options: Options, arcs: np.ndarray, last: int, wanted: int
) -> Derivations:
    """The best `wanted` derivations that end in the arc `last` and differ in their words."""
    steps, tries = len(problem.zone_ends) + 1, wanted * TRIES
    paths = _Paths(
        np.empty((tries, steps), np.int64),
        np.empty(tries * steps + 1, _SWAP),
        new_heap(tries * steps + 2),
        np.empty(wanted, np.int64),
    )
    found = Derivations(
        np.full((wanted, steps), NONE, np.int64),
        np.zeros((wanted, OPTION_FEATURES + options.features.shape[1])),
    )
    count = 0 if last == NONE else _enumerate(problem, options, arcs, paths, found, last)
    return Derivations(found.options[:count], found.features[:count])


@lean_kernel
def _enumerate(
    problem: Problem,
    options: Options,
    arcs: np.ndarray,
    paths: _Paths,
    found: Derivations,
    last: int,
) -> int:
    """Fill `found`, and count its rows. A swap scores score(path) - score(arc) + score(rival)."""
    swaps, heap, count = paths.swaps, paths.heap, int64(0)
    swaps[0].earlier_path, swaps[0].step, swaps[0].rival = 0, 0, last
    waiting = free = push(heap, int64(0), arcs[last].score, int64(0))
    for path in range(len(paths.arcs)):
        if waiting == 0 or count == len(paths.outputs):
            break
        score, swap = heap.priorities[0], swaps[heap.items[0]]
        waiting = pop(heap, waiting)
        step, arc = swap.step, swap.rival
        for shared in range(step):
            paths.arcs[path, shared] = paths.arcs[swap.earlier_path, shared]
        while arc != ROOT:
            paths.arcs[path, step], rival = arc, arcs[arc].next_rival
            if rival != NONE:
                swaps[free].earlier_path, swaps[free].step, swaps[free].rival = path, step, rival
                waiting = push(heap, waiting, score - (arcs[arc].score - arcs[rival].score), free)
                free += 1
            step, arc = step + 1, arcs[arc].previous
        if _is_new(options, arcs, paths, path, step, count):
            before = arcs[ROOT]
            for index in range(step):
                after = arcs[paths.arcs[path, step - 1 - index]]
                found.options[count, index] = after.option
                _add_features(problem, options, before, after, found.features[count])
                before = after
            count += 1
    return count


@lean_step
def _is_new(
    options: Options, arcs: np.ndarray, paths: _Paths, path: int, steps: int, count: int
) -> bool:
    """Whether a path's words differ from those of the `count` translations so far."""
    output, earlier = int64(0), 0
    for step in range(steps - 1, -1, -1):
        span = options.spans[arcs[paths.arcs[path, step]].option]
        output = output_hash(output, options.tokens, span)
    paths.outputs[count] = output
    while paths.outputs[earlier] != output:
        earlier += 1
    return earlier == count


@lean_step
def _add_features(
    problem: Problem, options: Options, before: np.record, arc: np.record, features: np.ndarray
) -> None:
    """Add what the arc contributes when it follows the arc `before`."""
    span, orientations = options.spans[arc.option], options.orientations
    for stream in range(STREAMS):
        features[stream] += arc.log_probabilities[stream]
    for column in range(options.features.shape[1]):
        features[OPTION_FEATURES + column] += options.features[arc.option, column]
    features[DISTORTION] -= abs(span.start - before.last_end)
    gap, mask, kind = before.gap, before.mask, orientation(before, span)
    features[PRECEDENCE] += overtaking(problem.precedence, gap, mask, span.start, span.end)
    features[PREVIOUS_ORIENTATION + kind] += orientations[arc.option, kind]
    if before.option != NONE:
        features[NEXT_ORIENTATION + kind] += orientations[before.option, KINDS + kind]
    if arc.gap == len(problem.zone_ends):
        features[NEXT_ORIENTATION + MONOTONE] += orientations[arc.option, KINDS + MONOTONE]
