"""Role correspondences and confusions, cut to a size that can be read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from clausewise.report.names import ROLE_SYSTEMS, role_system_name
from clausewise.report.page.run import Record
from clausewise.report.table import Table

MAX_ROLES = 12
MAX_CONFUSIONS = 3
OTHER = "(other)"

Counts = Sequence[tuple[str, str, float]]


class HeatMap(NamedTuple):
    title: str
    columns: list[str]
    rows: list[tuple[str, float, list[float]]]
    """A source role, its count, and its share in each column."""


def _commonest(totals: Counter[str]) -> list[str]:
    return [
        role for role, total in totals.most_common(MAX_ROLES) if total >= 0.005 * totals.total()
    ]


def heat_map(correspondence: Record) -> HeatMap:
    """The heat map of the commonest roles, ordered so that the mapping runs down a diagonal."""
    frame = pd.DataFrame(correspondence["counts"], columns=["source", "target", "count"])
    counts = frame.pivot_table("count", "source", "target", "sum", fill_value=0)
    counts = counts.loc[_commonest(Counter(counts.sum(axis="columns").to_dict()))]
    totals = counts.sum(axis="columns")
    shares = counts.div(totals, axis="index")
    # Every row keeps its favourite, however rare that is overall.
    kept = dict.fromkeys([*_commonest(Counter(counts.sum().to_dict())), *shares.idxmax(axis=1)])
    columns = sorted(kept, key=lambda role: counts[role].argmax())
    shown = shares[columns].copy()
    if (rest := 1 - shown.sum(axis="columns")).max() >= 0.005:
        shown[OTHER] = rest
    predicates = correspondence["source_predicate"], correspondence["target_predicate"]
    title = " ↔ ".join(predicates) if predicates[0] else "all predicates"
    rows = [(role, totals[role], cells) for role, *cells in shown.itertuples()]
    return HeatMap(title, list(shown.columns), rows)


def role_table(confusions: dict[str, Counts]) -> Table:
    """Each role's accuracy under each system, and what best, or else JOINT, mistakes it for."""
    systems = [system for system in ROLE_SYSTEMS if system in confusions]
    guesses: dict[str, dict[str, Counter[str]]] = {}
    for system in systems:
        for gold, predicted, count in confusions[system]:
            guesses.setdefault(gold, {}).setdefault(system, Counter())[predicted] += int(count)
    inspected = "best" if "best" in systems else "joint" if "joint" in systems else systems[0]
    rows = []
    for role, by_system in guesses.items():
        own = by_system[inspected]
        mistakes = [(name, count) for name, count in own.most_common() if name != role]
        rows.append(
            {"role": role, "arguments": own.total()}
            | {role_system_name(s): 100 * c[role] / c.total() for s, c in by_system.items()}
            | {
                f"{role_system_name(inspected)} mistakes it for": ", ".join(
                    f"{name} ({count:,})" for name, count in mistakes[:MAX_CONFUSIONS]
                )
            }
        )
    frame = pd.DataFrame(rows).sort_values("arguments", ascending=False, kind="stable")
    note = "Percent of each role's held-out arguments that get it, for one sample."
    return Table("Each role's accuracy and commonest confusions", frame, [note], decimals=0)
