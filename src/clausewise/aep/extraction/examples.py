"""Extracting AEPs from a corpus: read the decisions off each pair of clauses."""

from dataclasses import dataclass

import numpy as np

from clausewise.aep.decisions import CLAUSE_DECISIONS, PHRASE, Position, parse_spine
from clausewise.aep.extraction.english import Slot
from clausewise.aep.extraction.pairing import LinkedClauses, Pairing, pair_by_em, pair_by_heuristic
from clausewise.clauses.order_search import MAX_PARTS
from clausewise.corpus.column import Column

LITERALS = frozenset({"there", "it", "we", "i", "you", "they", "he", "this", "that", "one", "us"})


@dataclass(frozen=True, eq=False)
class Examples:
    """Decisions for every clause of a German table; they hold only where `kept` is true."""

    kept: np.ndarray
    decisions: dict[str, Column]  # STEM to INFL; INFL is a tag
    arguments: dict[str, np.ndarray]  # where SUBJECT or OBJECT is PHRASE, the modifier's index
    positions: np.ndarray  # from here on, one entry for each modifier
    prepositions: Column  # "" where the modifier has none to choose
    units: np.ndarray  # the English unit that it alone translates, or -1
    in_lexicon: np.ndarray  # the clauses whose STEM is known, kept or not
    dropped: dict[str, int]


def extract(linked: LinkedClauses, em: bool = False, larger: bool = False) -> Examples:
    """With `larger`, a stem may take in its object, and modifiers get their prepositions."""
    german, english = linked.german, linked.english
    pairing = pair_by_em(linked) if em else pair_by_heuristic(linked)
    source = _main_sources(linked, pairing)
    # One more row stands for no clause.
    decisions = {
        d.name: _padded(english.fields[d.name]).take(pairing.clause) for d in CLAUSE_DECISIONS
    }
    causes = {**pairing.dropped, "the clause is too long": np.diff(german.offsets) > MAX_PARTS}
    arguments, is_argument = {}, np.zeros(len(german.head), np.bool_)
    for slot in (Slot.SUBJECT, Slot.OBJECT):
        unit = _slot_units(linked, pairing, slot)
        is_phrase = decisions[slot.name].matches({PHRASE})
        part = np.where(is_phrase, source[unit], -1)
        is_argument[part[part >= 0]] = True
        arguments[slot.name] = (
            np.searchsorted(german.modifiers, part) - german.modifier_offsets[:-1]
        )
        unsourced = np.flatnonzero(is_phrase & (part < 0))
        missing = _fill_literals(linked, decisions, slot, unsourced, unit[unsourced], larger)
        causes[f"the English {slot.name.lower()} has no German source"] = missing
    kept, dropped = np.ones(len(german), np.bool_), {}
    for cause, applies in causes.items():
        dropped[cause] = int((applies & kept).sum())
        kept &= ~applies
    linked_stems = _padded(english.fields["STEM"]).take(linked.verb_partner)
    decisions["STEM"] = _replaced(
        decisions["STEM"], np.flatnonzero(~kept), linked_stems.take(np.flatnonzero(~kept))
    )
    modifiers = german.modifiers
    unit = pairing.unit[modifiers]
    unit = np.where(source[unit] == modifiers, unit, -1)
    has_choice = german.trees.upos.take(german.start[modifiers]).matches({"ADP"}) & larger
    return Examples(
        kept,
        decisions,
        arguments,
        np.where(is_argument, Position.NULL, _positions(linked, pairing))[modifiers],
        _padded(english.prepositions()).take(np.where(has_choice, unit, -1)),
        unit,
        kept | (linked.verb_partner >= 0),
        dropped,
    )


def _main_sources(linked: LinkedClauses, pairing: Pairing) -> np.ndarray:
    """The German part with most links to each English unit. A last entry of -1 is for no unit."""
    german = linked.german
    parts = np.flatnonzero(pairing.unit >= 0)
    is_bare = ~german.trees.upos.take(german.start[parts]).matches({"ADP"})
    is_argument = linked.english.slot[pairing.unit[parts]] <= Slot.SUBJECT
    ranking = pairing.strength[parts] + 100 * (is_bare & is_argument)
    parts = parts[np.lexsort((-ranking, pairing.unit[parts]))]
    units, first = np.unique(pairing.unit[parts], return_index=True)
    source = np.full(len(linked.english.head) + 1, -1)
    source[units] = parts[first]
    source[linked.english.offsets[:-1]] = -1
    return source


def _slot_units(linked: LinkedClauses, pairing: Pairing, slot: Slot) -> np.ndarray:
    english = linked.english
    units = np.flatnonzero(english.slot == slot)
    by_clause = np.full(len(english) + 1, -1)
    by_clause[english.clause_of[units]] = units
    return by_clause[pairing.clause]


def _fill_literals(
    linked: LinkedClauses,
    decisions: dict[str, Column],
    slot: Slot,
    clauses: np.ndarray,
    units: np.ndarray,
    larger: bool,
) -> np.ndarray:
    """Explain arguments that no modifier gives; return a mask of the clauses where that fails."""
    german, english = linked.german, linked.english
    words = english.trees.form.take(english.head[units]).compacted().lowered()
    owned = english.unit_of_word[english.unit_of_word >= 0]
    is_one_word = np.bincount(owned, minlength=len(english.head))[units] == 1
    explained = is_one_word & words.matches(LITERALS)
    decisions[slot.name] = _replaced(
        decisions[slot.name], clauses[explained], words.take(explained)
    )
    if larger and slot is Slot.OBJECT:
        verb_parts = german.part_of_word[german.verb[clauses]]
        from_verb = linked.parts.between(verb_parts, units) == linked.parts.english_total[units]
        fused = is_one_word & ~explained & from_verb
        _fuse_objects(decisions, clauses[fused], words.take(fused))
        explained |= fused
    return np.bincount(clauses[~explained], minlength=len(german)) > 0


def _fuse_objects(decisions: dict[str, Column], clauses: np.ndarray, words: Column) -> None:
    """Make the object part of the stem where the German verb gives both: "take place"."""
    stems = decisions["STEM"].take(clauses).strings()
    values = {
        "STEM": Column.from_strings(map(" ".join, zip(stems, words.strings(), strict=True))),
        "SPINE": decisions["SPINE"].take(clauses).compacted().map(_without_object),
        "OBJECT": Column.constant("", len(clauses)),
    }
    for name, column in values.items():
        decisions[name] = _replaced(decisions[name], clauses, column)


def _without_object(spine: str) -> str:
    return str(parse_spine(spine)._replace(has_object=False))


def _positions(linked: LinkedClauses, pairing: Pairing) -> np.ndarray:
    """A modifier that is only a piece of the English subject or object follows it."""
    english = linked.english
    is_there = english.trees.form.take(english.head).matches({"there", "There"})
    slot = np.where(is_there & (english.slot == Slot.SUBJECT), Slot.CORE, english.slot)
    slot = np.append(slot, Slot.CORE)[pairing.unit]
    return np.select(
        [slot == Slot.CORE, slot == Slot.SUBJECT, slot == Slot.OBJECT],
        [Position.DELETED, Position.POST_SUBJECT, Position.POST_VERB],
        slot,
    )


def _padded(column: Column) -> Column:
    return Column.concatenate([column, Column.constant("", 1)])


def _replaced(column: Column, rows: np.ndarray, values: Column) -> Column:
    chosen = np.arange(len(column))
    chosen[rows] = len(column) + np.arange(len(rows))
    return Column.concatenate([column, values]).take(chosen)
