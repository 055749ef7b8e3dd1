"""The table of the translations that change the meaning."""

from collections.abc import Mapping

import pandas as pd

from clausewise.evaluation.meaning.errors import Tally
from clausewise.report.table import Table
from clausewise.report.tables.bleu import SYNTHETIC

OUT_OF = "(out of)"
_NOTES = [
    f"Each figure counts sentences, and the row {OUT_OF} counts those in which that error could be"
    " seen. A thing is lost if the source and the reference have it and the translation has not. It"
    " is invented if only the translation has it.",
    "A negation is a word of a short list, so a paraphrase such as unacceptable counts as a loss. A"
    " number is its digits. A name is a capitalised word that the source and the reference share. A"
    " verb or noun of the source is kept by any word that the training text links with its lemma."
    " No column sees a word that is there, but in the wrong place.",
]

Errors = Mapping[str, Mapping[str, Tally]]
"""For each system, its errors of each kind."""


def meaning_table(pairs: Mapping[str, Errors], synthetic: bool = False) -> Table:
    """The errors of each pair's systems. A single pair is not named."""
    rows = []
    for pair, systems in pairs.items():
        named = {"pair": pair} if len(pairs) > 1 else {}
        for system, tallies in systems.items():
            rows.append(named | {"system": system} | {k: len(t.wrong) for k, t in tallies.items()})
        rows.append(named | {"system": OUT_OF} | {k: t.cases for k, t in tallies.items()})
    title = "Meaning errors" + " by pair" * (len(pairs) > 1)
    return Table(title, pd.DataFrame(rows, dtype=object), [SYNTHETIC] * synthetic + _NOTES)
