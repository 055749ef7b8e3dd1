"""The slides' linear model: beam search over decision sequences, and the averaged perceptron.

A clause's steps are STEM to INFL, then MOD and PREP for each modifier. A step's value is the
number of a value of its decision, or POINTER + i where SUBJECT or OBJECT is modifier i.
"""

from typing import NamedTuple

import numpy as np

from clausewise.learning.hashing import mix
from clausewise.runtime.kernels import lean_kernel
from clausewise.runtime.simd import prefetch

STEM, SPINE, VOICE, SUBJECT, OBJECT, WH, MODALS, INFL, MOD, PREP = range(10)
NULL, PHRASE, DELETED = 0, 1, 5
POINTER = 1 << 24
MAX_MODIFIERS = 30
MAX_STEPS = MOD + 2 * MAX_MODIFIERS
_DECISION_ROWS = 256
EXTRA_ROWS = _DECISION_ROWS * (PREP + 1)  # the weights that `_extra_rows` reads
# A wrong value gains this much in training, so that the right one must win by a margin.
MARGIN = 8.0


class Grammar(NamedTuple):
    """All that the search needs of a model, but its weights."""

    template_offsets: np.ndarray  # for each decision
    seeds: np.ndarray
    members: np.ndarray  # the registers that each template reads, padded with -1
    menu_offsets: np.ndarray
    menu_entries: np.ndarray
    spine_slots: np.ndarray  # bit SUBJECT, OBJECT or WH is set where a spine has that slot
    prior_layout: np.ndarray
    prior_bins: np.ndarray


class Problems(NamedTuple):
    """German clauses. Clause c has the steps from MOD * c + 2 * modifier_offsets[c] on."""

    clause_atoms: np.ndarray
    modifier_offsets: np.ndarray
    modifier_atoms: np.ndarray
    deletable: np.ndarray
    menus: np.ndarray  # for each step
    gold: np.ndarray  # for each step; -1 where it is unknown


class Beam(NamedTuple):
    """Work space. Registers hold the decisions, then the atoms of clause, modifier and subject."""

    paths: np.ndarray
    scores: np.ndarray
    next_paths: np.ndarray
    next_scores: np.ndarray
    choices: np.ndarray  # for each next path: the path that it extends, and the value
    registers: np.ndarray
    hashes: np.ndarray
    evidence: np.ndarray  # for each menu entry: its rank, its count's bin, and if it may be chosen
    taught: np.ndarray  # the steps whose gold value the search can reach

    @classmethod
    def allocate(cls, width: int, grammar: Grammar, problems: Problems) -> "Beam":
        atoms = problems.clause_atoms.shape[1] + 2 * problems.modifier_atoms.shape[1]
        return cls(
            np.zeros((width, MAX_STEPS), np.int32),
            np.zeros(width),
            np.zeros((width, MAX_STEPS), np.int32),
            np.zeros(width),
            np.zeros((width, 2), np.int32),
            np.zeros(PREP + 1 + atoms, np.uint64),
            np.zeros(len(grammar.seeds), np.uint64),
            np.zeros((np.diff(grammar.menu_offsets).max(), 3), np.int64),
            np.zeros(MAX_STEPS, np.bool_),
        )


@lean_kernel
def _decision(step: int) -> int:
    return step if step < MOD else MOD + (step - MOD) % 2


@lean_kernel
def _load(
    grammar: Grammar,
    problems: Problems,
    beam: Beam,
    clause: int,
    path: np.ndarray,
    step: int,
    modifier: int,
) -> int:
    """Hash the step's templates after `path`; return how many there are."""
    registers = beam.registers
    for earlier in range(MOD):
        value = path[earlier] if earlier < step else NULL
        registers[earlier] = PHRASE if value >= POINTER else value
    decision = _decision(step)
    latest_mod = step - 1 if decision == PREP else step - 2
    registers[MOD] = path[latest_mod] if latest_mod >= MOD else NULL
    at = PREP + 1
    for atom in range(problems.clause_atoms.shape[1]):
        registers[at + atom] = problems.clause_atoms[clause, atom]
    at += problems.clause_atoms.shape[1]
    subject = path[SUBJECT] - POINTER if step > SUBJECT else -1
    for chosen in (np.int64(modifier), np.int64(subject)):
        row = problems.modifier_offsets[clause] + chosen
        for atom in range(problems.modifier_atoms.shape[1]):
            registers[at + atom] = (
                problems.modifier_atoms[row, atom] if chosen >= 0 else np.uint64(0)
            )
        at += problems.modifier_atoms.shape[1]
    first = grammar.template_offsets[decision]
    count = grammar.template_offsets[decision + 1] - first
    for template in range(count):
        state = grammar.seeds[first + template]
        for member in range(grammar.members.shape[1]):
            register = grammar.members[first + template, member]
            if register >= 0:
                state = mix(state, registers[register])
        beam.hashes[template] = state >> np.uint64(20)
    return count


@lean_kernel
def _extra_rows(
    grammar: Grammar, beam: Beam, decision: int, entry: int, value: int
) -> tuple[int, int, int]:
    """The weights of a value's rank, count and prior lie at the start of the table."""
    layout = grammar.prior_layout
    first = min(np.int64(beam.registers[layout[decision, 2]]), layout[decision, 3] - 1)
    second = min(np.int64(beam.registers[layout[decision, 4]]), layout[decision, 5] - 1)
    size = layout[decision, 1]
    cell = (
        layout[decision, 0] + (first * layout[decision, 5] + second) * size + min(value, size - 1)
    )
    base = _DECISION_ROWS * decision
    return (
        base + beam.evidence[entry, 0],
        base + 32 + beam.evidence[entry, 1],
        base + 192 + grammar.prior_bins[cell],
    )


@lean_kernel
def _weigh_menu(grammar: Grammar, beam: Beam, menu: int, gold: int) -> None:
    """Fill `evidence`. A training example is left out of the counts, as a test clause would be."""
    entries = grammar.menu_entries[grammar.menu_offsets[menu] : grammar.menu_offsets[menu + 1]]
    gold = PHRASE if gold >= POINTER else gold
    total = 0
    for entry in range(len(entries)):
        beam.evidence[entry, 1] = max(entries[entry, 1] - (entries[entry, 0] == gold), 0)
        total += beam.evidence[entry, 1]
    for entry in range(len(entries)):
        rank = 0
        for other in range(len(entries)):
            rank += beam.evidence[other, 1] > beam.evidence[entry, 1]
        beam.evidence[entry, 0] = min(rank, 15)
    for entry in range(len(entries)):
        count = beam.evidence[entry, 1]
        beam.evidence[entry, 2] = count > 0 or entries[entry, 2] > 0
        rarity = min(int(2 * np.log(total / count)), 14) if count else 15
        beam.evidence[entry, 1] = 16 * min(int(np.log(total + 1)), 5) + rarity


@lean_kernel
def _allows(
    grammar: Grammar, problems: Problems, clause: int, path: np.ndarray, step: int, value: int
) -> bool:
    decision = _decision(step)
    if SUBJECT <= decision <= WH:
        if decision == OBJECT and value >= POINTER and value == path[SUBJECT]:
            return False
        return (value != NULL) == (grammar.spine_slots[path[SPINE]] >> decision & 1 == 1)
    if decision == MOD:
        modifier = (step - MOD) // 2
        if path[SUBJECT] == POINTER + modifier or path[OBJECT] == POINTER + modifier:
            return value == NULL
        if value == DELETED:
            return problems.deletable[problems.modifier_offsets[clause] + modifier]
        return value != NULL
    return True


@lean_kernel
def _offer(beam: Beam, kept: int, score: float, parent: int, value: int) -> int:
    """Insert a next path in order of score; return how many are kept."""
    width = len(beam.scores)
    if kept == width and score <= beam.next_scores[width - 1]:
        return kept
    slot = min(kept, width - 1)
    while slot > 0 and beam.next_scores[slot - 1] < score:
        beam.next_scores[slot] = beam.next_scores[slot - 1]
        beam.choices[slot, 0] = beam.choices[slot - 1, 0]
        beam.choices[slot, 1] = beam.choices[slot - 1, 1]
        slot -= 1
    beam.next_scores[slot] = score
    beam.choices[slot, 0], beam.choices[slot, 1] = parent, value
    return min(kept + 1, width)


@lean_kernel
def _extend(
    grammar: Grammar,
    problems: Problems,
    beam: Beam,
    weights: np.ndarray,
    clause: int,
    step: int,
    live: int,
) -> int:
    """Take one step from each live path; return how many paths live on."""
    at = MOD * clause + 2 * problems.modifier_offsets[clause] + step
    menu, gold = problems.menus[at], problems.gold[at]
    first, size = (
        grammar.menu_offsets[menu],
        grammar.menu_offsets[menu + 1] - grammar.menu_offsets[menu],
    )
    modifiers = problems.modifier_offsets[clause + 1] - problems.modifier_offsets[clause]
    decision, mask, kept = _decision(step), len(weights) - 1, 0
    for parent in range(live):
        path = beam.paths[parent]
        count, loaded = 0, -2
        for entry in range(size):
            label = np.int64(grammar.menu_entries[first + entry, 0])
            points = SUBJECT <= decision <= OBJECT and label == PHRASE
            for choice in range(modifiers if points else 1):
                value = POINTER + choice if points else label
                if not beam.evidence[entry, 2] or not _allows(
                    grammar, problems, clause, path, step, value
                ):
                    continue
                score = beam.scores[parent] + (MARGIN if 0 <= gold != value else 0.0)
                if size > 1 or points:
                    modifier = choice if points else (step - MOD) // 2 if step >= MOD else -1
                    if modifier != loaded:
                        count, loaded = (
                            _load(grammar, problems, beam, clause, path, step, modifier),
                            modifier,
                        )
                        for template in range(count):
                            prefetch(weights, np.int64(beam.hashes[template]) & mask)
                    for template in range(count):
                        score += weights[(np.int64(beam.hashes[template]) + label) & mask]
                    for row in _extra_rows(grammar, beam, decision, entry, label):
                        score += weights[row]
                kept = _offer(beam, kept, score, parent, value)
    for slot in range(kept):
        for earlier in range(step):
            beam.next_paths[slot, earlier] = beam.paths[beam.choices[slot, 0], earlier]
    for slot in range(kept):
        for earlier in range(step):
            beam.paths[slot, earlier] = beam.next_paths[slot, earlier]
        beam.paths[slot, step] = beam.choices[slot, 1]
        beam.scores[slot] = beam.next_scores[slot]
    return kept


@lean_kernel
def search(
    grammar: Grammar,
    problems: Problems,
    beam: Beam,
    weights: np.ndarray,
    paths: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Write each clause's best paths to `paths[rank, its steps]` and `scores[rank, clause]`."""
    for clause in range(len(problems.clause_atoms)):
        start = MOD * clause + 2 * problems.modifier_offsets[clause]
        steps = MOD * (clause + 1) + 2 * problems.modifier_offsets[clause + 1] - start
        if steps > MAX_STEPS:
            continue
        live, beam.scores[0] = np.int64(1), 0.0
        for step in range(steps):
            _weigh_menu(grammar, beam, problems.menus[start + step], np.int64(-1))
            live = _extend(grammar, problems, beam, weights, clause, step, live)
        for rank in range(min(int(live), len(paths))):
            scores[rank, clause] = beam.scores[rank]
            for step in range(steps):
                paths[rank, start + step] = beam.paths[rank, step]


@lean_kernel
def _entry(grammar: Grammar, beam: Beam, menu: int, value: int) -> int:
    """The place of a value among those of the weighed menu that may be chosen, or -1."""
    label = PHRASE if value >= POINTER else value
    for entry in range(grammar.menu_offsets[menu + 1] - grammar.menu_offsets[menu]):
        if grammar.menu_entries[grammar.menu_offsets[menu] + entry, 0] == label:
            return entry if beam.evidence[entry, 2] else -1
    return -1


@lean_kernel
def _update(
    grammar: Grammar,
    problems: Problems,
    beam: Beam,
    sums: np.ndarray,
    clause: int,
    steps: int,
    time: int,
) -> None:
    """Towards the gold path and away from the best one, from the step where they part."""
    start = MOD * clause + 2 * problems.modifier_offsets[clause]
    gold, parted, mask = problems.gold[start:], False, sums.shape[1] - 1
    for step in range(steps):
        parted = parted or beam.paths[0, step] != max(gold[step], 0)
        menu = problems.menus[start + step]
        if not parted or not beam.taught[step]:
            continue
        _weigh_menu(grammar, beam, menu, np.int64(gold[step]))
        for path, change in ((gold, 1), (beam.paths[0], -1)):
            value = np.int64(path[step])
            label = PHRASE if value >= POINTER else value
            modifier = (step - MOD) // 2 if step >= MOD else max(value - POINTER, -1)
            for template in range(_load(grammar, problems, beam, clause, path, step, modifier)):
                row = (np.int64(beam.hashes[template]) + label) & mask
                sums[0, row] += change
                sums[1, row] += change * time
            entry = _entry(grammar, beam, menu, value)
            for row in _extra_rows(grammar, beam, _decision(step), entry, label):
                sums[0, row] += change
                sums[1, row] += change * time


@lean_kernel
def train_pass(
    grammar: Grammar,
    problems: Problems,
    beam: Beam,
    sums: np.ndarray,
    weights: np.ndarray,
    clauses: np.ndarray,
    time: int,
) -> None:
    """One pass. `weights` is `sums[0]`, and their average is `sums[0] - sums[1] / time`.

    Where the gold path falls off the beam the update comes early (Collins and Roark 2004), and
    the search goes on from the gold path, so that later decisions are learnt too.
    """
    for clause in clauses:
        time += 1
        start = MOD * clause + 2 * problems.modifier_offsets[clause]
        steps = MOD * (clause + 1) + 2 * problems.modifier_offsets[clause + 1] - start
        gold = problems.gold[start:]
        live, golden, beam.scores[0] = np.int64(1), 0, 0.0
        for step in range(steps):
            menu, value = problems.menus[start + step], np.int64(gold[step])
            _weigh_menu(grammar, beam, menu, value)
            beam.taught[step] = _entry(grammar, beam, menu, value) >= 0 and _allows(
                grammar, problems, clause, gold, step, value
            )
            if not beam.taught[step]:
                for slot in range(live):
                    beam.paths[slot, step] = max(value, 0)
                continue
            live = _extend(grammar, problems, beam, weights, clause, step, live)
            parent, golden = golden, -1
            for slot in range(live):
                if beam.choices[slot, 0] == parent and beam.choices[slot, 1] == value:
                    golden = slot
            if golden < 0:
                _update(grammar, problems, beam, sums, clause, step + 1, time)
                for earlier in range(step + 1):
                    beam.paths[0, earlier] = max(gold[earlier], 0)
                live, golden, beam.scores[0] = np.int64(1), 0, 0.0
        if golden > 0:
            _update(grammar, problems, beam, sums, clause, steps, time)
