"""Extracting AEPs from a corpus: read the decisions off each pair of clauses."""

from dataclasses import dataclass

import numpy as np

from clausewise.aep.decisions import (
    CLAUSE_DECISIONS,
    FIRST_VALUES,
    PHRASE,
    Decision,
    Position,
    parse_spine,
)
from clausewise.aep.extraction.english import UnitSlot
from clausewise.aep.extraction.pairing import LinkedClauses, Pairing, pair_by_em, pair_by_heuristic
from clausewise.clauses.order_search import MAX_PARTS
from clausewise.corpus.column import Column

LITERALS = frozenset({"there", "it", "we", "i", "you", "they", "he", "this", "that", "one", "us"})


@dataclass(frozen=True, eq=False)
class AepExamples:
    """The AEPs of a German table's clauses. They hold only where `kept` is true."""

    kept: np.ndarray
    kept_modifiers: np.ndarray
    # A row is a clause, or for MOD and PREP a modifier. INFL is a tag, and PREP "" for no choice.
    decisions: dict[Decision, Column]
    arguments: dict[Decision, np.ndarray]  # where SUBJECT or OBJECT is PHRASE, the modifier's index
    in_lexicon: np.ndarray  # the clauses whose STEM is known, kept or not
    dropped: dict[str, int]
    pairing: Pairing

    def kept_rows(self, decision: Decision) -> np.ndarray:
        return self.kept if decision in CLAUSE_DECISIONS else self.kept_modifiers


def extract(linked: LinkedClauses, em: bool = False, larger: bool = False) -> AepExamples:
    """Each German clause's AEP. With `larger`, stems may take in objects, and PREP is decided."""
    german, english = linked.german, linked.english
    pairing = pair_by_em(linked) if em else pair_by_heuristic(linked)
    decisions = {d: _take(column, pairing.clause) for d, column in english.decisions.items()}
    causes = {**pairing.dropped, "the clause is too long": np.diff(german.offsets) > MAX_PARTS}
    arguments, is_argument = {}, np.zeros(len(german.head), np.bool_)
    for slot in (UnitSlot.SUBJECT, UnitSlot.OBJECT):
        decision, unit = Decision[slot.name], _slot_units(linked, pairing, slot)
        is_phrase = decisions[decision].matches({PHRASE})
        part = np.where(is_phrase, pairing.source[unit], -1)
        is_argument[part[part >= 0]] = True
        arguments[decision] = np.searchsorted(german.modifiers, part) - german.modifier_offsets[:-1]
        unsourced = np.flatnonzero(is_phrase & (part < 0))
        missing = _fill_literals(linked, decisions, decision, unsourced, unit[unsourced], larger)
        causes[f"the English {slot.name.lower()} has no German source"] = missing
    kept, dropped = np.ones(len(german), np.bool_), {}
    for cause, applies in causes.items():
        dropped[cause] = int((applies & kept).sum())
        kept &= ~applies
    left = np.flatnonzero(~kept)
    stems = _take(english.decisions[Decision.STEM], linked.verb_partner[left])
    _replace(decisions, Decision.STEM, left, stems)
    modifiers = german.modifiers
    unit = pairing.unit[modifiers]
    unit = np.where(pairing.source[unit] == modifiers, unit, -1)
    has_choice = german.trees.upos.take(german.start[modifiers]).matches({"ADP"}) & larger
    positions = np.where(is_argument, Position.NULL, _positions(linked, pairing))[modifiers]
    decisions[Decision.MOD] = Column(positions, FIRST_VALUES[Decision.MOD])
    decisions[Decision.PREP] = _take(english.prepositions(), np.where(has_choice, unit, -1))
    in_lexicon = kept | (linked.verb_partner >= 0)
    kept_modifiers = kept[german.clause_of[modifiers]]
    return AepExamples(kept, kept_modifiers, decisions, arguments, in_lexicon, dropped, pairing)


def _slot_units(linked: LinkedClauses, pairing: Pairing, slot: UnitSlot) -> np.ndarray:
    english = linked.english
    units = np.flatnonzero(english.slot == slot)
    by_clause = np.full(len(english) + 1, -1)
    by_clause[english.clause_of[units]] = units
    return by_clause[pairing.clause]


def _fill_literals(
    linked: LinkedClauses,
    decisions: dict[Decision, Column],
    argument: Decision,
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
    _replace(decisions, argument, clauses[explained], words.take(explained))
    if larger and argument is Decision.OBJECT:
        verb_parts = german.part_of_word[german.verb[clauses]]
        from_verb = linked.parts.between(verb_parts, units) == linked.parts.english_total[units]
        fused = is_one_word & ~explained & from_verb
        _fuse_objects(decisions, clauses[fused], words.take(fused))
        explained |= fused
    return np.bincount(clauses[~explained], minlength=len(german)) > 0


def _fuse_objects(decisions: dict[Decision, Column], clauses: np.ndarray, words: Column) -> None:
    """Make the object part of the stem where the German verb gives both: "take place"."""
    stems = zip(decisions[Decision.STEM].take(clauses).strings(), words.strings(), strict=True)
    spines = decisions[Decision.SPINE].take(clauses).compacted().map(_without_object)
    _replace(decisions, Decision.STEM, clauses, Column.from_strings(map(" ".join, stems)))
    _replace(decisions, Decision.SPINE, clauses, spines)
    _replace(decisions, Decision.OBJECT, clauses, Column.constant("", len(clauses)))


def _without_object(spine: str) -> str:
    return str(parse_spine(spine)._replace(has_object=False))


def _positions(linked: LinkedClauses, pairing: Pairing) -> np.ndarray:
    """Each part's Position. A mere piece of the English subject or object follows it."""
    english = linked.english
    is_there = english.trees.form.take(english.head).matches({"there", "There"})
    slot = np.where(is_there & (english.slot == UnitSlot.SUBJECT), UnitSlot.CORE, english.slot)
    slot = np.append(slot, UnitSlot.CORE)[pairing.unit]
    return np.select(
        [slot == UnitSlot.CORE, slot == UnitSlot.SUBJECT, slot == UnitSlot.OBJECT],
        [Position.DELETED, Position.POST_SUBJECT, Position.POST_VERB],
        slot,
    )


def _take(column: Column, rows: np.ndarray) -> Column:
    """The column's values at some rows, and "" for row -1."""
    return Column.concatenate([column, Column.constant("", 1)]).take(rows)


def _replace(
    decisions: dict[Decision, Column], decision: Decision, rows: np.ndarray, values: Column
) -> None:
    chosen = np.arange(len(decisions[decision]))
    chosen[rows] = len(chosen) + np.arange(len(rows))
    decisions[decision] = Column.concatenate([decisions[decision], values]).take(chosen)
