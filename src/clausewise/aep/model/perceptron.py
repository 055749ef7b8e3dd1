"""The slides' linear model: beam search over decision sequences, and the averaged perceptron.

A clause's steps are STEM to INFL, then MOD and PREP for each modifier. A step's value is the
number of a value of its decision, or POINTER + i where SUBJECT or OBJECT is modifier i. Its
label is the same number, but PHRASE for every pointer. A path is a value for each step.
"""

from typing import NamedTuple

import numpy as np

from clausewise.aep import decisions
from clausewise.aep.decisions import Decision, Position
from clausewise.clauses.order_search import MAX_PARTS
from clausewise.learning.hashing import mix
from clausewise.runtime.kernels import int64, lean_kernel, lean_step
from clausewise.runtime.simd import prefetch

# Kernels index arrays with these, so they are plain integers.
SPINE, SUBJECT, OBJECT = int(Decision.SPINE), int(Decision.SUBJECT), int(Decision.OBJECT)
WH, MOD, PREP = int(Decision.WH), int(Decision.MOD), int(Decision.PREP)
NULL, DELETED = int(Position.NULL), int(Position.DELETED)
PHRASE = decisions.FIRST_VALUES[Decision.SUBJECT].index(decisions.PHRASE)
POINTER = 1 << 24
MAX_STEPS = MOD + 2 * MAX_PARTS
# The table of weights starts with a block for each decision: ranks, count bins and prior bins.
_COUNT_ROWS, _PRIOR_ROWS, _BLOCK_ROWS = 32, 192, 256
RESERVED_ROWS = _BLOCK_ROWS * len(Decision)
_LAST_RANK, _RARITIES, _LAST_MAGNITUDE = 15, 16, 5
# A wrong value gains this much in training, so that the right one must win by a margin.
MARGIN = 8.0

_OPTION = np.dtype([(name, np.int64) for name in ("label", "count", "rank", "bin", "is_open")])
_EXTENSION = np.dtype([("score", np.float64), ("parent", np.int32), ("value", np.int32)])


class SearchSpace(NamedTuple):
    """All that the search needs of a model, but its weights."""

    template_offsets: np.ndarray  # for each decision
    seeds: np.ndarray  # for each template, the hash that it starts from
    members: np.ndarray  # the registers that each template reads, padded with -1
    menu_offsets: np.ndarray
    menu_entries: np.ndarray  # `Menus.records`, of one decision after another
    spine_slots: np.ndarray  # bit SUBJECT, OBJECT or WH is set where a spine has that slot
    prior_tables: np.ndarray  # `AepPrior.tables`
    prior_bins: np.ndarray


class Instances(NamedTuple):
    """German clauses, as the search reads them."""

    step_offsets: np.ndarray
    modifier_offsets: np.ndarray
    clause_atoms: np.ndarray
    modifier_atoms: np.ndarray
    deletable: np.ndarray  # for each modifier
    menus: np.ndarray  # for each step
    gold: np.ndarray  # for each step; -1 where it is unknown


class _Instance(NamedTuple):
    """One clause's rows of Instances."""

    atoms: np.ndarray
    modifier_atoms: np.ndarray
    deletable: np.ndarray
    menus: np.ndarray
    gold: np.ndarray


class Beam(NamedTuple):
    """The search's work space: the live paths, best first, and what it takes to extend them."""

    paths: np.ndarray
    scores: np.ndarray
    extensions: np.ndarray  # the best next steps so far, each from a parent among the paths
    next_paths: np.ndarray
    registers: np.ndarray  # the decisions, then the atoms of clause, modifier and subject
    hashes: np.ndarray  # of the step's features
    options: np.ndarray  # the entries of the step's menu
    taught: np.ndarray  # the steps whose gold value the search can reach

    @classmethod
    def allocate(cls, width: int, space: SearchSpace, instances: Instances) -> "Beam":
        atoms = instances.clause_atoms.shape[1] + 2 * instances.modifier_atoms.shape[1]
        return cls(
            paths=np.zeros((width, MAX_STEPS), np.int32),
            scores=np.zeros(width),
            extensions=np.zeros(width, _EXTENSION),
            next_paths=np.zeros((width, MAX_STEPS), np.int32),
            registers=np.zeros(len(Decision) + atoms, np.uint64),
            hashes=np.zeros(len(space.seeds), np.uint64),
            options=np.zeros(np.diff(space.menu_offsets).max(), _OPTION),
            taught=np.zeros(MAX_STEPS, np.bool_),
        )


class AveragedWeights(NamedTuple):
    """A perceptron's weights. After t examples their average is `weights - timed / (t + 1)`."""

    weights: np.ndarray
    timed: np.ndarray  # the sum of each change to a weight, times the number of its example


@lean_step
def _instance(instances: Instances, clause: int) -> _Instance:
    """Views of one clause's rows."""
    steps = slice(instances.step_offsets[clause], instances.step_offsets[clause + 1])
    modifiers = slice(instances.modifier_offsets[clause], instances.modifier_offsets[clause + 1])
    return _Instance(
        instances.clause_atoms[clause],
        instances.modifier_atoms[modifiers],
        instances.deletable[modifiers],
        instances.menus[steps],
        instances.gold[steps],
    )


@lean_step
def _decision(step: int) -> int:
    """The decision that a step takes."""
    return step if step < MOD else MOD + (step - MOD) % 2


@lean_step
def _label(value: int) -> int:
    """What menus and features see of a value."""
    return PHRASE if value >= POINTER else value


@lean_step
def _modifier(step: int, value: int) -> int:
    """The modifier that a step places or points to, or -1."""
    return (step - MOD) // 2 if step >= MOD else max(value - POINTER, -1)


@lean_step
def _hash_features(
    space: SearchSpace, clause: _Instance, beam: Beam, path: np.ndarray, step: int, modifier: int
) -> int:
    """Hash a step's templates after `path`, and return how many. A row is a hash + the label."""
    registers, decision = beam.registers, _decision(step)
    for earlier in range(MOD):
        registers[earlier] = _label(int64(path[earlier])) if earlier < step else NULL
    latest_mod = step - 1 if decision == PREP else step - 2
    registers[MOD] = path[latest_mod] if latest_mod >= MOD else NULL
    for atom in range(len(clause.atoms)):
        registers[PREP + 1 + atom] = clause.atoms[atom]
    at = PREP + 1 + len(clause.atoms)
    subject = path[SUBJECT] - POINTER if step > SUBJECT else -1
    for chosen in (int64(modifier), int64(subject)):
        for atom in range(clause.modifier_atoms.shape[1]):
            registers[at] = clause.modifier_atoms[chosen, atom] if chosen >= 0 else np.uint64(0)
            at += 1
    first, stop = space.template_offsets[decision], space.template_offsets[decision + 1]
    for template in range(first, stop):
        state = space.seeds[template]
        for member in range(space.members.shape[1]):
            if space.members[template, member] >= 0:
                state = mix(state, registers[space.members[template, member]])
        beam.hashes[template - first] = state >> np.uint64(20)
    return stop - first


@lean_step
def _reserved_rows(
    space: SearchSpace, beam: Beam, decision: int, entry: int
) -> tuple[int, int, int]:
    """The rows for an option's rank, its count's bin, and its prior's bin given the registers."""
    option, table = beam.options[entry], space.prior_tables[decision]
    first = min(int64(beam.registers[table.first]), table.first_size - 1)
    second = min(int64(beam.registers[table.second]), table.second_size - 1)
    context = first * table.second_size + second
    prior = space.prior_bins[table.start + context * table.size + min(option.label, table.size - 1)]
    block = _BLOCK_ROWS * decision
    return block + option.rank, block + _COUNT_ROWS + option.bin, block + _PRIOR_ROWS + prior


@lean_step
def _open_menu(space: SearchSpace, clause: _Instance, beam: Beam, step: int) -> int:
    """Fill `beam.options` from a step's menu, and return how many there are.

    A training example is left out of the counts, as a test clause would be. A count's bin joins
    the magnitude of the menu's total, log(total + 1), and the rarity, 2 * log(total / count).
    """
    menu, gold = clause.menus[step], _label(int64(clause.gold[step]))
    entries = space.menu_entries[space.menu_offsets[menu] : space.menu_offsets[menu + 1]]
    options, total = beam.options[: len(entries)], 0
    for at in range(len(entries)):
        entry, option = entries[at], options[at]
        option.label, option.count = entry.value, max(entry.count - (entry.value == gold), 0)
        option.is_open = option.count > 0 or entry.is_offered > 0
        total += option.count
    magnitude = min(int(np.log(total + 1)), _LAST_MAGNITUDE)
    for option in options:
        rank, rarity = 0, _RARITIES - 1
        for other in range(len(options)):
            rank += options[other].count > option.count
        if option.count:
            rarity = min(int(2 * np.log(total / option.count)), _RARITIES - 2)
        option.rank, option.bin = min(rank, _LAST_RANK), _RARITIES * magnitude + rarity
    return len(options)


@lean_step
def _entry(beam: Beam, size: int, value: int) -> int:
    """The place of a value among the open options, or -1."""
    for entry in range(size):
        if beam.options[entry].label == _label(value):
            return entry if beam.options[entry].is_open else -1
    return -1


@lean_step
def _allows(space: SearchSpace, clause: _Instance, path: np.ndarray, step: int, value: int) -> bool:
    """Whether a value may follow `path`: it must fit the spine, and a modifier has one place."""
    decision = _decision(step)
    if SUBJECT <= decision <= WH:
        if decision == OBJECT and value >= POINTER and value == path[SUBJECT]:
            return False
        return (value != NULL) == (space.spine_slots[path[SPINE]] >> decision & 1 == 1)
    if decision == MOD:
        modifier = _modifier(step, value)
        if path[SUBJECT] == POINTER + modifier or path[OBJECT] == POINTER + modifier:
            return value == NULL
        return clause.deletable[modifier] if value == DELETED else value != NULL
    return True


@lean_step
def _offer(best: np.ndarray, kept: int, score: float, parent: int, value: int) -> int:
    """Insert an extension among the `kept` best, in order of score; return how many are kept."""
    if kept == len(best) and score <= best[kept - 1].score:
        return kept
    slot = min(kept, len(best) - 1)
    while slot > 0 and best[slot - 1].score < score:
        best[slot] = best[slot - 1]
        slot -= 1
    best[slot].score, best[slot].parent, best[slot].value = score, parent, value
    return min(kept + 1, len(best))


@lean_step
def _extend(
    space: SearchSpace,
    clause: _Instance,
    beam: Beam,
    weights: np.ndarray,
    step: int,
    size: int,
    live: int,
) -> int:
    """Extend the `live` paths by the `size` options, keep the best, and return how many they are.

    score(path + value) = score(path) + the weights of the step's features + any margin.
    """
    decision, mask, kept = _decision(step), len(weights) - 1, int64(0)
    for parent in range(live):
        path, count, hashed = beam.paths[parent], 0, -2  # the modifier that the hashes are for
        for entry in range(size):
            label = beam.options[entry].label
            points = SUBJECT <= decision <= OBJECT and label == PHRASE
            for choice in range(len(clause.deletable) if points else 1):
                value = POINTER + choice if points else label
                if not (beam.options[entry].is_open and _allows(space, clause, path, step, value)):
                    continue
                score = beam.scores[parent] + (MARGIN if 0 <= clause.gold[step] != value else 0.0)
                if size > 1 or points:
                    if hashed != _modifier(step, value):
                        hashed = _modifier(step, value)
                        count = _hash_features(space, clause, beam, path, step, hashed)
                        for at in range(count):
                            prefetch(weights, int64(beam.hashes[at]) & mask)
                    for at in range(count):
                        score += weights[(int64(beam.hashes[at]) + label) & mask]
                    for row in _reserved_rows(space, beam, decision, entry):
                        score += weights[row]
                kept = _offer(beam.extensions, kept, score, parent, value)
    for slot in range(kept):
        for earlier in range(step):
            beam.next_paths[slot, earlier] = beam.paths[beam.extensions[slot].parent, earlier]
    for slot in range(kept):
        for earlier in range(step):
            beam.paths[slot, earlier] = beam.next_paths[slot, earlier]
        beam.paths[slot, step] = beam.extensions[slot].value
        beam.scores[slot] = beam.extensions[slot].score
    return kept


@lean_kernel
def search(
    space: SearchSpace,
    instances: Instances,
    beam: Beam,
    weights: np.ndarray,
    paths: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Beam search. A clause's best paths go to `paths[rank, steps]` and `scores[rank, clause]`."""
    for number in range(len(instances.clause_atoms)):
        clause = _instance(instances, number)
        if len(clause.menus) > MAX_STEPS:
            continue
        live, beam.scores[0] = int64(1), 0.0
        for step in range(len(clause.menus)):
            size = _open_menu(space, clause, beam, step)
            live = _extend(space, clause, beam, weights, step, size, live)
        for rank in range(min(live, len(paths))):
            scores[rank, number] = beam.scores[rank]
            for step in range(len(clause.menus)):
                paths[rank, instances.step_offsets[number] + step] = beam.paths[rank, step]


@lean_step
def _update(
    space: SearchSpace, clause: _Instance, beam: Beam, sums: AveragedWeights, steps: int, time: int
) -> None:
    """weights += features(gold path) - features(best path), from the step where they part."""
    parted, mask = False, len(sums.weights) - 1
    for step in range(steps):
        parted = parted or beam.paths[0, step] != max(clause.gold[step], 0)
        if not parted or not beam.taught[step]:
            continue
        size = _open_menu(space, clause, beam, step)
        for path, change in ((clause.gold, 1), (beam.paths[0], -1)):
            value = int64(path[step])
            count = _hash_features(space, clause, beam, path, step, _modifier(step, value))
            for at in range(count):
                row = (int64(beam.hashes[at]) + _label(value)) & mask
                sums.weights[row] += change
                sums.timed[row] += change * time
            for row in _reserved_rows(space, beam, _decision(step), _entry(beam, size, value)):
                sums.weights[row] += change
                sums.timed[row] += change * time


@lean_kernel
def train_pass(
    space: SearchSpace,
    instances: Instances,
    beam: Beam,
    sums: AveragedWeights,
    order: np.ndarray,
    time: int,
) -> None:
    """One pass of the perceptron over the clauses in `order`, after `time` earlier examples.

    Where the gold path falls off the beam the update comes early (Collins and Roark 2004), and
    the search goes on from the gold path, so that later decisions are learnt too.
    """
    for number in order:
        time += 1
        clause = _instance(instances, number)
        gold = clause.gold
        live, gold_slot, beam.scores[0] = int64(1), 0, 0.0
        for step in range(len(gold)):
            size, value = _open_menu(space, clause, beam, step), int64(gold[step])
            is_listed = _entry(beam, size, value) >= 0
            beam.taught[step] = is_listed and _allows(space, clause, gold, step, value)
            if not beam.taught[step]:
                for slot in range(live):
                    beam.paths[slot, step] = max(value, 0)
                continue
            live = _extend(space, clause, beam, sums.weights, step, size, live)
            parent, gold_slot = gold_slot, -1
            for slot in range(live):
                if beam.extensions[slot].parent == parent and beam.paths[slot, step] == value:
                    gold_slot = slot
            if gold_slot < 0:
                _update(space, clause, beam, sums, step + 1, time)
                for earlier in range(step + 1):
                    beam.paths[0, earlier] = max(gold[earlier], 0)
                live, gold_slot, beam.scores[0] = int64(1), 0, 0.0
        if gold_slot > 0:
            _update(space, clause, beam, sums, len(gold), time)
