"""Beam search with cube pruning (Huang and Chiang 2007), scoring lazily.

Stack c holds the hypotheses that have translated c words. Those with the same coverage and last
position form a group, and a group with a free span makes a grid of hypotheses by options, both
best first. One heap explores all grids of a stack in the order of an estimate that needs no
language model. Only the cells that it pops are scored, and each becomes an arc of the graph.
"""

from typing import NamedTuple

import numpy as np

from clausewise.phrases.decoder.coverage import cover, future_cost, is_free, orientation, overtaking
from clausewise.phrases.decoder.heap import Heap, new_heap, pop, push, sink
from clausewise.phrases.decoder.options import OUTPUT_WORD, STREAMS
from clausewise.phrases.decoder.problem import (
    DISTORTION,
    KINDS,
    NONE,
    PRECEDENCE,
    Problem,
    Scorers,
    expect_option,
    score_phrase,
)
from clausewise.phrases.lm.language_model import BEGIN, END, NATURAL_LOG_UNIT, NO_CONTEXT, advance
from clausewise.runtime.kernels import int64, lean_kernel, lean_step

# Arcs that agree in coverage, `last_end` and `states` recombine. The best is the hypothesis, and
# the others hang from it by `next_rival`, best first.
ARC = np.dtype(
    [(link, np.int64) for link in ("previous", "option", "next_rival", "next_in_group")]
    + [(name, np.int64) for name in ("gap", "mask", "last_start", "last_end", "output_hash")]
    + [("states", np.int64, STREAMS), ("log_probabilities", np.float64, STREAMS)]
    + [("score", np.float64), ("future_cost", np.float64)]
)
# A cell of a grid. `step` is the score that the whole grid shares. `row_score` adds to it all that
# depends on the hypothesis, towards which the span has the orientation `kind`.
_CELL = np.dtype(
    [(name, np.int64) for name in ("hypothesis", "option", "in_first_column", "kind")]
    + [("gap", np.int64), ("mask", np.int64)]
    + [(name, np.float64) for name in ("step", "row_score", "future_cost")]
)
ROOT = 0


class _Workspace(NamedTuple):
    arcs: np.ndarray
    heap: Heap
    cells: np.ndarray
    slots: np.ndarray  # a hash table of arcs
    groups: np.ndarray  # the best hypothesis of each group, stack after stack
    first_group: np.ndarray


def search(
    problem: Problem, scorers: Scorers, pop_limit: int, beam: float
) -> tuple[np.ndarray, int]:
    """The graph's arcs, and its last hypothesis (NONE if the options cannot cover the input).

    A stack scores at most `pop_limit` cells, and none estimated at `beam` below its best.
    """
    size = len(problem.zone_ends)
    grids = pop_limit * (problem.distortion_limit + 1) * problem.best_option.shape[1]
    arcs, cells = np.empty(size * pop_limit + 1, ARC), np.empty(grids + 2 * pop_limit, _CELL)
    slots = np.empty(1 << (2 * pop_limit).bit_length(), np.int64)
    groups, first_group = np.empty(len(arcs), np.int64), np.zeros(size + 2, np.int64)
    arcs[ROOT] = 0
    root = arcs[ROOT]
    root["previous"] = root["option"] = root["next_rival"] = root["next_in_group"] = NONE
    root["states"] = NO_CONTEXT if problem.fragment else BEGIN
    groups[0], first_group[1] = ROOT, 1
    work = _Workspace(arcs, new_heap(len(cells) + 1), cells, slots, groups, first_group)
    return arcs, _search(problem, scorers, work, pop_limit, beam)


@lean_kernel
def _search(
    problem: Problem, scorers: Scorers, work: _Workspace, pop_limit: int, beam: float
) -> int:
    """Fill the stacks in turn: pop the best cell, make it an arc, and queue its neighbours."""
    arcs, heap, size = work.arcs, work.heap, len(problem.zone_ends)
    arc = int64(ROOT + 1)
    for covered in range(1, size + 1):
        for slot in range(len(work.slots)):
            work.slots[slot] = NONE
        waiting = free = _open_grids(problem, scorers.weights, work, covered)
        best = -np.inf
        for _ in range(pop_limit):
            if not waiting or heap.priorities[0] <= best - beam:
                break
            popped = heap.items[0]
            cell = work.cells[popped]
            _extend(problem, scorers, arcs, cell, arcs[arc])
            best = max(best, arcs[arc].score + cell.future_cost)
            _recombine(arcs, work.slots, arc)
            arc += 1
            below = arcs[cell.hypothesis].next_in_group if cell.in_first_column else NONE
            if below != NONE:
                work.cells[free] = cell
            if problem.ranked[cell.option].next_best == NONE:
                waiting = pop(heap, waiting)
            else:
                cell.option, cell.in_first_column = problem.ranked[cell.option].next_best, False
                expect_option(problem, scorers, arcs[cell.hypothesis].states, cell.option)
                sink(heap, waiting, _priority(problem, cell), popped)
            if below != NONE:
                _start_row(problem, arcs, work.cells[free], below)
                expect_option(problem, scorers, arcs[below].states, work.cells[free].option)
                waiting = push(heap, waiting, _priority(problem, work.cells[free]), free)
                free += 1
        _form_groups(work, covered, best - beam)
    last = work.first_group[size]
    return work.groups[last] if last < work.first_group[size + 1] else NONE


@lean_step
def _open_grids(problem: Problem, weights: np.ndarray, work: _Workspace, covered: int) -> int:
    """Queue the corner of every grid that leads to this stack, and return their number.

    A phrase may skip words only if the jump back to the first of them stays within the limit.
    """
    limit, count = problem.distortion_limit, int64(0)
    for length in range(1, min(problem.best_option.shape[1], covered + 1)):
        stack = covered - length
        for group in range(work.first_group[stack], work.first_group[stack + 1]):
            head = work.arcs[work.groups[group]]
            gap, mask, last_end = head.gap, head.mask, head.last_end
            last_start = min(gap + max(limit - length, 0), problem.zone_ends[gap] - length)
            for start in range(gap, last_start + 1):
                option = problem.best_option[start, length]
                end, jump = start + length, abs(start - last_end)
                if option == NONE or not is_free(gap, mask, start, end):
                    continue
                if start > gap and jump > limit:
                    continue
                cell = work.cells[count]
                cell.gap, cell.mask = cover(gap, mask, start, end)
                cell.future_cost, jumps = future_cost(problem.future, cell.gap, cell.mask, end)
                precedence = overtaking(problem.precedence, gap, mask, start, end)
                if cell.future_cost + precedence == -np.inf:
                    continue
                if cell.gap < len(problem.zone_ends):
                    cell.future_cost -= weights[DISTORTION] * jumps
                cell.step = weights[PRECEDENCE] * precedence - weights[DISTORTION] * jump
                cell.option, cell.in_first_column = option, True
                _start_row(problem, work.arcs, cell, work.groups[group])
                count = push(work.heap, count, _priority(problem, cell), count)
    return count


@lean_step
def _start_row(problem: Problem, arcs: np.ndarray, cell: np.record, number: int) -> None:
    """Move a cell to a hypothesis: its score + the grid's step + its last phrase's reordering."""
    hypothesis = arcs[number]
    cell.hypothesis, cell.kind = number, orientation(hypothesis, problem.spans[cell.option])
    cell.row_score = hypothesis.score + cell.step
    if number != ROOT:
        cell.row_score += problem.ranked[hypothesis.option].reordering[KINDS + cell.kind]


@lean_step
def _priority(problem: Problem, cell: np.record) -> float:
    """A cell's estimated score: its row's + its option's reordering and estimate + future cost."""
    option = problem.ranked[cell.option]
    return cell.row_score + option.reordering[cell.kind] + option.estimate + cell.future_cost


@lean_step
def _extend(
    problem: Problem, scorers: Scorers, arcs: np.ndarray, cell: np.record, arc: np.record
) -> None:
    """Score a cell in full, and write it as an arc. All complete translations recombine."""
    hypothesis, span = arcs[cell.hypothesis], problem.spans[cell.option]
    complete, option = cell.gap == len(problem.zone_ends), problem.ranked[cell.option]
    score = cell.row_score + option.reordering[cell.kind] + option.own_score
    for stream in range(STREAMS):
        arc.states[stream], arc.log_probabilities[stream] = 0, 0.0
    for stream in scorers.in_use:
        model = scorers.models[stream]
        value, state = score_phrase(model, stream, hypothesis.states[stream], problem.tokens, span)
        if not complete:
            arc.states[stream] = state
        elif not problem.fragment:
            value += advance(model, int64(state), int64(END))[0] * NATURAL_LOG_UNIT
        arc.log_probabilities[stream] = value
        score += scorers.weights[stream] * value
    arc.score, arc.future_cost, arc.gap, arc.mask = score, cell.future_cost, cell.gap, cell.mask
    arc.previous, arc.option, arc.next_rival = cell.hypothesis, cell.option, NONE
    arc.last_start, arc.last_end = span.start, 0 if complete else span.end
    arc.output_hash = output_hash(hypothesis.output_hash, problem.tokens, span)


@lean_step
def _mix(digest: int, value: int) -> int:
    """A hash extended by one value."""
    digest = (digest + value + 1) * 0x2545F4914F6CDD1D
    return digest ^ (digest >> 29 & 0x7FFFFFFFF)


@lean_step
def output_hash(digest: int, tokens: np.ndarray, span: np.record) -> int:
    """The hash of a translation's words, extended by those of one option."""
    for token in range(span.first_token, span.end_token):
        digest = _mix(digest, int64(tokens[token, OUTPUT_WORD]))
    return digest


@lean_step
def _find_slot(arcs: np.ndarray, slots: np.ndarray, arc: np.record, streams: int) -> int:
    """The slot of arcs with this coverage, last end and first `streams` states, or a free one."""
    digest = (arc.gap * 1000003 + arc.mask) * 1000003 + arc.last_end
    for stream in range(streams):
        digest = digest * 1000003 + arc.states[stream]
    slot = _mix(digest, int64(0)) & (len(slots) - 1)
    while slots[slot] != NONE:
        other = arcs[slots[slot]]
        difference = other.gap ^ arc.gap | other.mask ^ arc.mask | other.last_end ^ arc.last_end
        for stream in range(streams):
            difference |= other.states[stream] ^ arc.states[stream]
        if difference == 0:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@lean_step
def _recombine(arcs: np.ndarray, slots: np.ndarray, number: int) -> None:
    """Put an arc among its rivals. Of two with the same output, only the better stays."""
    arc = arcs[number]
    slot = _find_slot(arcs, slots, arc, int64(STREAMS))
    better, rival = NONE, slots[slot]
    while rival != NONE and arcs[rival].score >= arc.score:
        if arcs[rival].output_hash == arc.output_hash:
            return
        better, rival = rival, arcs[rival].next_rival
    if better == NONE:
        slots[slot] = number
    else:
        arcs[better].next_rival = number
    arc.next_rival, better = rival, number
    while rival != NONE:
        if arcs[rival].output_hash == arc.output_hash:
            arcs[better].next_rival = arcs[rival].next_rival
            return
        better, rival = rival, arcs[rival].next_rival


@lean_step
def _form_groups(work: _Workspace, covered: int, threshold: float) -> None:
    """Chain the stack's hypotheses that reach the threshold into groups, best first."""
    arcs, waiting = work.arcs, int64(0)
    for slot in range(len(work.slots)):
        arc, work.slots[slot] = work.slots[slot], NONE
        if arc != NONE and arcs[arc].score + arcs[arc].future_cost >= threshold:
            waiting = push(work.heap, waiting, arcs[arc].score, arc)
    group = work.first_group[covered]
    while waiting:
        arc = work.heap.items[0]
        waiting = pop(work.heap, waiting)
        slot = _find_slot(arcs, work.slots, arcs[arc], int64(0))
        if work.slots[slot] == NONE:
            work.groups[group] = arc
            group += 1
        else:
            arcs[work.slots[slot]].next_in_group = arc
        work.slots[slot], arcs[arc].next_in_group = arc, NONE
    work.first_group[covered + 1] = group
