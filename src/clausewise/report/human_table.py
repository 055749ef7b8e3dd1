"""The sheet for human evaluation, and the table of what came back."""

import csv
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import pandas as pd

from clausewise.evaluation.human_agreement import Judgements, agreement, count_votes, majority
from clausewise.evaluation.human_sheet import HEADER, Item
from clausewise.files import atomic_path
from clausewise.report.escaping import to_spreadsheet
from clausewise.report.table import Table


def write_sheet(items: Sequence[Item], path: Path) -> None:
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL)
        writer.writerows([HEADER, *([*map(to_spreadsheet, item), ""] for item in items)])


def judgement_table(systems: Sequence[str], judges: Mapping[str, Judgements]) -> Table:
    rows = list(judges.items())
    notes = ["p: two-sided sign test, without ties. Unanswered items are left out."]
    if len(judges) > 1:
        rows.append(("majority", majority(judges.values())))
        notes.append("majority: each sentence goes to the system that more judges preferred.")
    for first, second in combinations(judges, 2):
        if found := agreement(judges[first], judges[second]):
            kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
            notes.append(
                f"{first} and {second} agree on {found.share:.0%} of {found.items} sentences;"
                f" Cohen's kappa is {kappa}."
            )
    votes = [(name, count_votes(judgements.values())) for name, judgements in rows]
    frame = pd.DataFrame(
        [(name, vote.tied, vote.worse, vote.better, vote.p) for name, vote in votes],
        columns=["judge", "equal quality", *(f"{system} better" for system in systems), "p"],
    )
    return Table("Human evaluation of sentences where the systems differ", frame, notes, decimals=4)
