"""What `translate --explain` shows of each clause: its modifiers, decisions and English tree."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from clausewise.aep.generation.planning import (
    AepReading,
    Arrangement,
    Gap,
    SentencePlan,
)
from clausewise.aep.generation.realisation import Tree, fill, leaves
from clausewise.aep.generation.systems import piece_starts
from clausewise.clauses.parts import Role
from clausewise.corpus.sentence import Sentence
from clausewise.phrases.inputs import Translation

ClauseRecord = dict[str, Any]


def explain(translation: Translation) -> list[ClauseRecord]:
    """The clauses of a translation by one of the AEP systems, in German order, as JSON data."""
    plan: SentencePlan = translation.source.note
    starts = piece_starts(plan)
    english: list[list[str]] = [[] for _ in plan.pieces]
    for segment in translation.segments:
        english[bisect_right(starts, segment.start) - 1] += segment.words
    modifiers = [[""] * len(arrangement.modifiers) for arrangement in plan.arrangements]
    gaps: list[dict[int, str]] = [{} for _ in plan.arrangements]
    for piece, words in zip(plan.pieces, english, strict=True):
        if piece.clause < 0:
            continue
        if isinstance(piece, Gap):
            gaps[piece.clause][piece.number] = " ".join(words)
        elif piece.modifier >= 0:
            earlier = modifiers[piece.clause][piece.modifier]
            modifiers[piece.clause][piece.modifier] = " ".join([earlier, *words]).strip()
    records = [
        (a.clause.start, describe(plan.sentence, a, _chosen_reading(a, chosen), translated))
        for a, chosen, translated in zip(plan.arrangements, gaps, modifiers, strict=True)
    ]
    return [record for _, record in sorted(records, key=lambda entry: entry[0])]


def describe(
    sentence: Sentence, arrangement: Arrangement, reading: AepReading, modifiers: list[str]
) -> ClauseRecord:
    """The record of one reading of a clause, given the text of each modifier."""
    clause, forms = arrangement.clause, sentence.forms
    tree = fill(reading.tree, modifiers)
    verbs = [part for part in clause.parts if Role.AUXILIARY <= part.role <= Role.PARTICLE]
    return {
        "german": " ".join(forms[clause.start : clause.end]),
        "verb": " ".join(forms[part.head] for part in verbs),
        "modifiers": [" ".join(forms[part.start : part.end]) for part in arrangement.modifiers],
        "decisions": [list(decision) for decision in reading.aep.decisions()],
        "tree": tree,
        "english": " ".join(str(leaf) for leaf in leaves(tree) if leaf),
    }


def _chosen_reading(arrangement: Arrangement, gaps: dict[int, str]) -> AepReading:
    """The best reading that has the words which the decoder put in the gaps."""
    return next(
        reading
        for reading in arrangement.readings
        if all(reading.gaps[number] == text for number, text in gaps.items())
    )


def format_explanation(clauses: list[ClauseRecord]) -> Iterator[str]:
    """Lines for a person to read."""
    for clause in clauses:
        yield f"clause: {clause['german']}"
        yield from (f"  [{number}] {text}" for number, text in enumerate(clause["modifiers"], 1))
        yield from (f"  {name + ':':<9}{value}" for name, value in clause["decisions"])
        yield f"  {_bracketed(clause['tree'])}"


def _bracketed(tree: Tree) -> str:
    items = (_bracketed(child) if isinstance(child, list) else child for child in tree)
    return f"({' '.join(filter(None, items))})"
