"""The clause pairs of a bitext, each with its AEP, as JSON data."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from clausewise.aep.decisions import CLAUSE_DECISIONS, PHRASE, Decision
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.aep.extraction.examples import AepExamples, extract
from clausewise.aep.extraction.pairing import LinkedClauses
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.treebank import Treebank


def clause_pairs(bitext: Bitext) -> Iterator[dict[str, Any]]:
    """A record for each German clause that has an AEP. `docs/methods/aep.md` lists its keys."""
    german, english = ClauseTable.build(bitext.source), EnglishTable.build(bitext.target)
    examples = extract(LinkedClauses(german, english, bitext.links), em=True, larger=True)
    by_unit = np.argsort(english.unit_of_word, kind="stable")
    unit_starts = offsets_of(np.bincount(english.unit_of_word + 1, minlength=len(english.head) + 1))

    def of_units(first: int, end: int) -> np.ndarray:
        return np.sort(by_unit[unit_starts[first + 1] : unit_starts[end + 1]])

    for clause, (first, end) in enumerate(pairwise(german.modifier_offsets.tolist())):
        if not examples.kept[clause]:
            continue
        pair, partner = int(german.sentence[clause]), examples.pairing.clause[clause]
        parts = german.offsets[clause], german.offsets[clause + 1] - 1
        modifiers = []
        for modifier, part in enumerate(german.modifiers[first:end].tolist(), first):
            unit = int(examples.pairing.unit[part])
            words = np.arange(german.start[part], german.end[part])
            modifiers.append(
                {
                    "source": _phrase(bitext.source, pair, words),
                    "target": _phrase(bitext.target, pair, of_units(unit, unit + 1))
                    if unit >= 0
                    else None,
                    "position": examples.decisions[Decision.MOD][modifier],
                    "preposition": examples.decisions[Decision.PREP][modifier].strip("-") or None,
                }
            )
        yield {
            "pair": pair + 1,
            "source": _phrase(
                bitext.source, pair, np.arange(german.start[parts[0]], german.end[parts[1]])
            ),
            "target": _phrase(
                bitext.target, pair, of_units(*english.offsets[partner : partner + 2])
            ),
            "aep": _decisions(examples, clause)
            | {"INFL": english.trees.form[english.head[english.offsets[partner]]]},
            "modifiers": modifiers,
        }


def _phrase(trees: Treebank, row: int, words: np.ndarray) -> dict[str, Any]:
    """Some words of a sentence: their text, and their numbers as CoNLL-U has them."""
    numbers = words - trees.offsets[row] + 1
    return {"text": " ".join(trees.form.take(words).strings()), "words": numbers.tolist()}


def _decisions(examples: AepExamples, clause: int) -> dict[str, str | int | None]:
    """The decisions about the whole clause. A subject or object may be a modifier's number."""
    values = {decision: examples.decisions[decision][clause] for decision in CLAUSE_DECISIONS}
    return {
        decision.name: int(examples.arguments[decision][clause]) + 1
        if decision in examples.arguments and value == PHRASE
        else value or None
        for decision, value in values.items()
    }
