"""The sheet for human evaluation, and the table of what came back."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import combinations, count
from pathlib import Path

import pandas as pd

from clausewise.evaluation.human_agreement import Judgements, agreement, count_votes, majority
from clausewise.evaluation.human_sheet import HEADER, Item, Key, read_keys, sheet_items, write_keys
from clausewise.files import open_output
from clausewise.report.escaping import to_spreadsheet
from clausewise.report.table import Table


def write_sheet(items: Sequence[Item], key: Key, path: Path, key_file: Path) -> Path:
    """Write a sheet and add its key to the key file, which goes on reading earlier sheets.

    A sheet that someone has changed is never replaced: a new one gets the next free number.
    """
    text = io.StringIO()
    rows = [HEADER, *([*map(to_spreadsheet, item), ""] for item in items)]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    sheet = text.getvalue().encode("utf-8-sig")
    key = replace(key, checksum=sha256(sheet).hexdigest())
    earlier = read_keys(key_file) if key_file.is_file() and key_file.stat().st_size else []
    write_keys(key_file, [key, *(other for other in earlier if other != key)])
    blank = {one.checksum for one in (key, *earlier)}
    for number in count(1):
        place = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        is_blank = place.is_file() and sha256(place.read_bytes()).hexdigest() in blank
        if is_blank or not (sheet_items(place) if number == 1 else place.exists()):
            with open_output(place) as stream:
                stream.write(sheet)
            break
        if sheet_items(place) == key.in_column_a.keys():
            break
    return place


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
