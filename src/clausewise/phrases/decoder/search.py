"""Beam search with cube pruning (Huang and Chiang 2007), scoring lazily.

Stack c holds the hypotheses that have translated c words. Those with the same coverage and last
position form a group, and a group with a free span makes a grid of hypotheses by options, both
best first. One heap explores all grids of a stack in the order of an estimate that needs no
language model. Only the cells that it pops are scored, and each becomes an arc of the graph.
"""

from typing import NamedTuple

import numpy as np

from clausewise.phrases.decoder.coverage import (
    cover,
    is_free,
    orientation,
    outlook,
    precedence_score,
)
from clausewise.phrases.decoder.heap import Heap, new_heap, pop, push
from clausewise.phrases.decoder.options import END_TOKEN, FIRST_TOKEN, OUTPUT_WORD, START, STREAMS
from clausewise.phrases.decoder.problem import (
    DISTORTION,
    ESTIMATE,
    KINDS,
    NONE,
    OWN_SCORE,
    PRECEDENCE,
    REORDERING,
    Models,
    Problem,
    score_phrase,
    score_word,
)
from clausewise.phrases.lm import language_model
from clausewise.phrases.lm.language_model import BEGIN, NATURAL_LOG_UNIT, NO_CONTEXT
from clausewise.runtime.kernels import int64, lean_kernel, lean_step

# Integer columns of an arc. Arcs that agree from GAP on recombine; the best is the hypothesis,
# and the others hang from it by NEXT_RIVAL, best first.
PREVIOUS, OPTION, LAST_START, OUTPUT_HASH, NEXT_RIVAL, NEXT_IN_GROUP = range(6)
GAP, MASK, LAST_END, STATE = range(6, 10)
# Real columns of an arc, after each language model's log probability of its words.
SCORE, OUTLOOK = STREAMS, STREAMS + 1
# Columns of a grid cell. Its STEP is the score that the whole grid shares.
_HYPOTHESIS, _OPTION, _IN_FIRST_COLUMN, _GAP, _MASK = range(5)
_STEP, _OUTLOOK = range(2)
ROOT = 0


class Graph(NamedTuple):
    arcs: np.ndarray
    values: np.ndarray


class _Workspace(NamedTuple):
    heap: Heap
    cells: np.ndarray
    cell_values: np.ndarray
    slots: np.ndarray  # a hash table of arcs
    groups: np.ndarray  # the best hypothesis of each group, stack after stack
    first_group: np.ndarray


def search(problem: Problem, models: Models, pop_limit: int, beam: float) -> tuple[Graph, int]:
    """The search graph, and its last hypothesis (NONE if the options cannot cover the input).

    A stack scores at most `pop_limit` cells, and none estimated at `beam` below its best.
    """
    size = len(problem.zone_ends)
    arcs = size * pop_limit + 1
    grids = pop_limit * (problem.distortion_limit + 1) * problem.best_option.shape[1]
    cells = grids + 2 * pop_limit
    graph = Graph(np.empty((arcs, STATE + STREAMS), np.int64), np.empty((arcs, OUTLOOK + 1)))
    workspace = _Workspace(
        new_heap(cells + 1),
        np.empty((cells, 5), np.int64),
        np.empty((cells, 2)),
        np.empty(1 << (2 * pop_limit).bit_length(), np.int64),
        np.empty(arcs, np.int64),
        np.zeros(size + 2, np.int64),
    )
    graph.arcs[ROOT], graph.values[ROOT] = 0, 0
    graph.arcs[ROOT, [PREVIOUS, OPTION, NEXT_RIVAL, NEXT_IN_GROUP]] = NONE
    graph.arcs[ROOT, STATE:] = NO_CONTEXT if problem.fragment else BEGIN
    workspace.groups[0], workspace.first_group[1] = ROOT, 1
    return graph, _search(problem, models, graph, workspace, pop_limit, beam)


@lean_kernel
def _search(
    problem: Problem, models: Models, graph: Graph, work: _Workspace, pop_limit: int, beam: float
) -> int:
    size = len(problem.zone_ends)
    arc = int64(ROOT + 1)
    for covered in range(1, size + 1):
        for slot in range(len(work.slots)):
            work.slots[slot] = NONE
        waiting = cells = _open_grids(problem, models.weights, graph, work, covered)
        last_arc, best = arc + pop_limit, -np.inf
        while waiting and arc < last_arc and work.heap.priorities[0] > best - beam:
            cell = work.heap.items[0]
            waiting = pop(work.heap, waiting)
            _extend(problem, models, graph, work, cell, arc)
            best = max(best, graph.values[arc, SCORE] + graph.values[arc, OUTLOOK])
            _recombine(graph, work.slots, arc)
            arc += 1
            hypothesis, option = work.cells[cell, _HYPOTHESIS], work.cells[cell, _OPTION]
            if work.cells[cell, _IN_FIRST_COLUMN] and graph.arcs[hypothesis, NEXT_IN_GROUP] != NONE:
                for column in range(work.cells.shape[1]):
                    work.cells[cells, column] = work.cells[cell, column]
                for column in range(work.cell_values.shape[1]):
                    work.cell_values[cells, column] = work.cell_values[cell, column]
                work.cells[cells, _HYPOTHESIS] = graph.arcs[hypothesis, NEXT_IN_GROUP]
                waiting = push(work.heap, waiting, _priority(problem, graph, work, cells), cells)
                cells += 1
            if problem.next_option[option] != NONE:
                work.cells[cell, _OPTION] = problem.next_option[option]
                work.cells[cell, _IN_FIRST_COLUMN] = False
                waiting = push(work.heap, waiting, _priority(problem, graph, work, cell), cell)
        _form_groups(graph, work, covered, best - beam)
    last = work.first_group[size]
    return work.groups[last] if last < work.first_group[size + 1] else NONE


@lean_step
def _open_grids(
    problem: Problem, weights: np.ndarray, graph: Graph, work: _Workspace, covered: int
) -> int:
    """Queue the corner of every grid that leads to this stack, and return their number.

    A phrase may skip words only if the jump back to the first of them stays within the limit.
    """
    arcs, limit, cell = graph.arcs, problem.distortion_limit, int64(0)
    for length in range(1, min(problem.best_option.shape[1], covered + 1)):
        stack = covered - length
        for group in range(work.first_group[stack], work.first_group[stack + 1]):
            head = work.groups[group]
            gap, mask, last_end = arcs[head, GAP], arcs[head, MASK], arcs[head, LAST_END]
            last_start = min(gap + max(limit - length, 0), problem.zone_ends[gap] - length)
            for start in range(gap, last_start + 1):
                option, end, jump = (
                    problem.best_option[start, length],
                    start + length,
                    abs(start - last_end),
                )
                if option == NONE or not is_free(gap, mask, start, end):
                    continue
                if start > gap and jump > limit:
                    continue
                new_gap, new_mask = cover(gap, mask, start, end)
                future, jumps = outlook(problem.future, new_gap, new_mask, end)
                if future == -np.inf:
                    continue
                overtaking = precedence_score(problem.precedence, gap, mask, start, end)
                step = weights[PRECEDENCE] * overtaking - weights[DISTORTION] * jump
                work.cells[cell, _HYPOTHESIS], work.cells[cell, _OPTION] = head, option
                work.cells[cell, _IN_FIRST_COLUMN] = True
                work.cells[cell, _GAP], work.cells[cell, _MASK] = new_gap, new_mask
                work.cell_values[cell, _STEP] = step
                if new_gap < len(problem.zone_ends):
                    future -= weights[DISTORTION] * jumps
                work.cell_values[cell, _OUTLOOK] = future
                cell = push(work.heap, cell, _priority(problem, graph, work, cell), cell)
    return cell


@lean_step
def turn(arcs: np.ndarray, spans: np.ndarray, hypothesis: int, option: int) -> int:
    """The orientation of an option after a hypothesis."""
    return orientation(
        arcs[hypothesis, GAP],
        arcs[hypothesis, MASK],
        arcs[hypothesis, LAST_START],
        arcs[hypothesis, LAST_END],
        int64(spans[option, START]),
        int64(spans[option, START + 1]),
    )


@lean_step
def _score_before_words(problem: Problem, graph: Graph, work: _Workspace, cell: int) -> float:
    hypothesis, option = work.cells[cell, _HYPOTHESIS], work.cells[cell, _OPTION]
    kind = turn(graph.arcs, problem.spans, hypothesis, option)
    score = graph.values[hypothesis, SCORE] + work.cell_values[cell, _STEP]
    if hypothesis != ROOT:
        score += problem.scores[graph.arcs[hypothesis, OPTION], REORDERING + KINDS + kind]
    return score + problem.scores[option, REORDERING + kind]


@lean_step
def _priority(problem: Problem, graph: Graph, work: _Workspace, cell: int) -> float:
    estimate = problem.scores[work.cells[cell, _OPTION], ESTIMATE]
    return (
        _score_before_words(problem, graph, work, cell)
        + estimate
        + work.cell_values[cell, _OUTLOOK]
    )


@lean_step
def _extend(
    problem: Problem, models: Models, graph: Graph, work: _Workspace, cell: int, arc: int
) -> None:
    """Score a cell in full, and write it as an arc. All complete translations recombine."""
    arcs, values = graph
    hypothesis, option = work.cells[cell, _HYPOTHESIS], work.cells[cell, _OPTION]
    first, end = problem.spans[option, FIRST_TOKEN], problem.spans[option, END_TOKEN]
    complete = work.cells[cell, _GAP] == len(problem.zone_ends)
    score = _score_before_words(problem, graph, work, cell) + problem.scores[option, OWN_SCORE]
    for stream in range(STREAMS):
        arcs[arc, STATE + stream], values[arc, stream] = 0, 0.0
    for stream in models.in_use:
        state = arcs[hypothesis, STATE + stream]
        value, state = score_phrase(models, stream, state, problem.tokens, first, end)
        if not complete:
            arcs[arc, STATE + stream] = state
        elif not problem.fragment:
            ending = score_word(models, stream, state, int64(language_model.END))
            value += ending[0] * NATURAL_LOG_UNIT
        values[arc, stream] = value
        score += models.weights[stream] * value
    values[arc, SCORE], values[arc, OUTLOOK] = score, work.cell_values[cell, _OUTLOOK]
    arcs[arc, PREVIOUS], arcs[arc, OPTION], arcs[arc, NEXT_RIVAL] = hypothesis, option, NONE
    arcs[arc, GAP], arcs[arc, MASK] = work.cells[cell, _GAP], work.cells[cell, _MASK]
    arcs[arc, LAST_START] = problem.spans[option, START]
    arcs[arc, LAST_END] = 0 if complete else problem.spans[option, START + 1]
    output = arcs[hypothesis, OUTPUT_HASH]
    for token in range(first, end):
        output = mix(output, int64(problem.tokens[token, OUTPUT_WORD]))
    arcs[arc, OUTPUT_HASH] = output


@lean_step
def mix(digest: int, value: int) -> int:
    digest = (digest + value + 1) * 0x2545F4914F6CDD1D
    return digest ^ (digest >> 29 & 0x7FFFFFFFF)


@lean_step
def _find_slot(arcs: np.ndarray, slots: np.ndarray, arc: int, end_column: int) -> int:
    """The slot of the arcs that agree with this one from GAP to `end_column`, or a free one."""
    digest = int64(0)
    for column in range(GAP, end_column):
        digest = digest * 1000003 + arcs[arc, column]
    slot = mix(digest, int64(0)) & (len(slots) - 1)
    while slots[slot] != NONE:
        difference = 0
        for column in range(GAP, end_column):
            difference |= arcs[slots[slot], column] ^ arcs[arc, column]
        if difference == 0:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@lean_step
def _recombine(graph: Graph, slots: np.ndarray, arc: int) -> None:
    """Put the arc among its rivals. Of two with the same output, only the better stays."""
    arcs, values = graph
    slot = _find_slot(arcs, slots, arc, int64(STATE + STREAMS))
    better, rival = NONE, slots[slot]
    while rival != NONE and values[rival, SCORE] >= values[arc, SCORE]:
        if arcs[rival, OUTPUT_HASH] == arcs[arc, OUTPUT_HASH]:
            return
        better, rival = rival, arcs[rival, NEXT_RIVAL]
    if better == NONE:
        slots[slot] = arc
    else:
        arcs[better, NEXT_RIVAL] = arc
    arcs[arc, NEXT_RIVAL], better = rival, arc
    while rival != NONE:
        if arcs[rival, OUTPUT_HASH] == arcs[arc, OUTPUT_HASH]:
            arcs[better, NEXT_RIVAL] = arcs[rival, NEXT_RIVAL]
            return
        better, rival = rival, arcs[rival, NEXT_RIVAL]


@lean_step
def _form_groups(graph: Graph, work: _Workspace, covered: int, threshold: float) -> None:
    """Chain the stack's hypotheses into groups, best first."""
    arcs, values = graph
    waiting = int64(0)
    for slot in range(len(work.slots)):
        arc, work.slots[slot] = work.slots[slot], NONE
        if arc != NONE and values[arc, SCORE] + values[arc, OUTLOOK] >= threshold:
            waiting = push(work.heap, waiting, values[arc, SCORE], arc)
    group = work.first_group[covered]
    while waiting:
        arc = work.heap.items[0]
        waiting = pop(work.heap, waiting)
        slot = _find_slot(arcs, work.slots, arc, int64(STATE))
        if work.slots[slot] == NONE:
            work.groups[group] = arc
            group += 1
        else:
            arcs[work.slots[slot], NEXT_IN_GROUP] = arc
        work.slots[slot], arcs[arc, NEXT_IN_GROUP] = arc, NONE
    work.first_group[covered + 1] = group
