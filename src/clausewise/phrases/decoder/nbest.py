"""The best distinct translations in a search graph, with their feature values.

Every path but the best is an earlier path with one arc swapped for a rival, so a heap of such
swaps lists the paths in order.
"""

from typing import NamedTuple

import numpy as np

from clausewise.phrases.decoder.coverage import precedence_score
from clausewise.phrases.decoder.heap import Heap, new_heap, pop, push
from clausewise.phrases.decoder.options import (
    END,
    END_TOKEN,
    FIRST_TOKEN,
    OUTPUT_WORD,
    START,
    STREAMS,
    Options,
)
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
from clausewise.phrases.decoder.search import (
    GAP,
    LAST_END,
    MASK,
    NEXT_RIVAL,
    OPTION,
    PREVIOUS,
    ROOT,
    SCORE,
    Graph,
    mix,
    turn,
)
from clausewise.phrases.table.extraction import MONOTONE
from clausewise.runtime.kernels import int64, lean_kernel, lean_step

# Paths tried for each translation wanted, since many spell the same words.
TRIES = 8


class Derivations(NamedTuple):
    options: np.ndarray  # [translation, step], padded with NONE
    features: np.ndarray


class _Paths(NamedTuple):
    arcs: np.ndarray  # [path, step], last phrase first, closed by ROOT
    swaps: np.ndarray  # the earlier path, the step, and the rival arc put there
    heap: Heap
    outputs: np.ndarray  # the hash of each distinct translation so far


def best_derivations(
    problem: Problem, options: Options, graph: Graph, last: int, wanted: int
) -> Derivations:
    steps, tries = len(problem.zone_ends) + 1, wanted * TRIES
    paths = _Paths(
        np.empty((tries, steps), np.int64),
        np.empty((tries * steps + 1, 3), np.int64),
        new_heap(tries * steps + 2),
        np.empty(wanted, np.int64),
    )
    found = Derivations(
        np.full((wanted, steps), NONE, np.int64),
        np.zeros((wanted, OPTION_FEATURES + options.features.shape[1])),
    )
    count = 0 if last == NONE else _enumerate(problem, options, graph, paths, found, last)
    return Derivations(found.options[:count], found.features[:count])


@lean_kernel
def _enumerate(
    problem: Problem, options: Options, graph: Graph, paths: _Paths, found: Derivations, last: int
) -> int:
    arcs, values = graph
    swaps, heap = paths.swaps, paths.heap
    swaps[0, 0], swaps[0, 1], swaps[0, 2] = 0, 0, last
    waiting = swap_count = push(heap, int64(0), values[last, SCORE], int64(0))
    count = int64(0)
    for path in range(len(paths.arcs)):
        if waiting == 0 or count == len(paths.outputs):
            break
        score, swap = heap.priorities[0], heap.items[0]
        waiting = pop(heap, waiting)
        step, arc = swaps[swap, 1], swaps[swap, 2]
        for shared in range(step):
            paths.arcs[path, shared] = paths.arcs[swaps[swap, 0], shared]
        while arc != ROOT:
            paths.arcs[path, step] = arc
            rival = arcs[arc, NEXT_RIVAL]
            if rival != NONE:
                swaps[swap_count, 0], swaps[swap_count, 1], swaps[swap_count, 2] = path, step, rival
                loss = values[arc, SCORE] - values[rival, SCORE]
                waiting = push(heap, waiting, score - loss, swap_count)
                swap_count += 1
            step, arc = step + 1, arcs[arc, PREVIOUS]
        if _is_new(options, arcs, paths, path, step, count):
            for index in range(step):
                arc = paths.arcs[path, step - 1 - index]
                before = paths.arcs[path, step - index] if index else ROOT
                found.options[count, index] = arcs[arc, OPTION]
                _add_features(problem, options, graph, before, arc, found.features[count])
            count += 1
    return count


@lean_step
def _is_new(
    options: Options, arcs: np.ndarray, paths: _Paths, path: int, steps: int, count: int
) -> bool:
    output = int64(0)
    for step in range(steps - 1, -1, -1):
        option = arcs[paths.arcs[path, step], OPTION]
        for token in range(options.spans[option, FIRST_TOKEN], options.spans[option, END_TOKEN]):
            output = mix(output, int64(options.tokens[token, OUTPUT_WORD]))
    paths.outputs[count] = output
    earlier = 0
    while paths.outputs[earlier] != output:
        earlier += 1
    return earlier == count


@lean_step
def _add_features(
    problem: Problem, options: Options, graph: Graph, before: int, arc: int, features: np.ndarray
) -> None:
    """Add what the arc contributes when it follows the arc `before`."""
    arcs, values = graph
    option = arcs[arc, OPTION]
    start, end = int64(options.spans[option, START]), int64(options.spans[option, END])
    for stream in range(STREAMS):
        features[stream] += values[arc, stream]
    for column in range(options.features.shape[1]):
        features[OPTION_FEATURES + column] += options.features[option, column]
    features[DISTORTION] -= abs(start - arcs[before, LAST_END])
    gap, mask = arcs[before, GAP], arcs[before, MASK]
    features[PRECEDENCE] += precedence_score(problem.precedence, gap, mask, start, end)
    kind = turn(arcs, options.spans, before, option)
    features[PREVIOUS_ORIENTATION + kind] += options.orientations[option, kind]
    if before != ROOT:
        features[NEXT_ORIENTATION + kind] += options.orientations[
            arcs[before, OPTION], KINDS + kind
        ]
    if arcs[arc, GAP] == len(problem.zone_ends):
        features[NEXT_ORIENTATION + MONOTONE] += options.orientations[option, KINDS + MONOTONE]
