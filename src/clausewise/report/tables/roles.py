"""Tables 1 to 4 of the 2013 paper beside its figures, and the table of labels saved."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clausewise.report.table import Table
from clausewise.report.tables.role_comparison import (
    Systems,
    by_test_set,
    comparison,
    p_value_note,
    spread_of_accuracy,
)
from clausewise.report.tables.role_published import PUBLISHED
from clausewise.roles.experiments.measurements import Measurement
from clausewise.roles.experiments.simulation import cost_of_reaching


class Plan(NamedTuple):
    """One of the paper's tables. The last of `systems` is compared with each of `baselines`."""

    title: str
    systems: tuple[str, ...]
    baselines: tuple[str, ...]
    note: str


PLANS = {
    "table1": Plan(
        "Table 1. Projection setup",
        ("init", "self", "joint"),
        ("self",),
        "SELF is trained on the bitext's aligned arguments as INIT labels them, JOINT on the same "
        "arguments after joint inference. Neither is trained on the labelled sample.",
    ),
    "table2": Plan(
        "Table 2. Automatic labels combined with the initial training set",
        ("init", "joint", "comb"),
        ("joint", "init"),
        "COMB is trained on JOINT's data together with copies of the labelled sample.",
    ),
    "table3": Plan(
        "Table 3. Symmetric setup",
        ("init", "self", "joint"),
        ("self",),
        "Both languages start from a sample of this size, and joint inference changes both sides.",
    ),
    "table4": Plan(
        "Table 4. Oracle correspondence model",
        ("init", "self", "oracle"),
        ("self", "init"),
        "ORACLE is JOINT with a correspondence model learnt from the full-data models' labels. "
        "FULL is the target language's full-data model.",
    ),
}


def paper_table(name: str, measurements: Sequence[Measurement]) -> Table:
    plan = PLANS[name]
    rows: list[dict[str, Any]] = []
    bold = set()
    for row_name, systems in by_test_set(measurements).items():
        if plan.systems[-1] in systems:
            cells, significant = _cells(plan, systems)
            bold |= {(len(rows), column) for column in significant}
            if name == "table4":
                cells["FULL"] = systems["full"][0].accuracy
            rows.append({"pair": row_name, **cells, **_published(name, row_name)})
    frame = pd.DataFrame(rows)
    notes = [plan.note, *_notes([one for one in measurements if one.system == plan.systems[-1]])]
    return Table(plan.title, frame, notes, bold)


def _cells(plan: Plan, systems: Systems) -> tuple[dict[str, Any], list[str]]:
    """A row's own figures, and the columns of its significant gains."""
    cells: dict[str, Any] = {s.upper(): spread_of_accuracy(systems[s]) for s in plan.systems}
    tested, significant = systems[plan.systems[-1]], []
    for baseline in plan.baselines:
        gain, p = f"Δ {baseline.upper()}", f"p ({baseline.upper()})"
        cells[gain], cells[p], is_gain = comparison(tested, systems[baseline])
        significant += [gain] * is_gain
    if "converged" in tested[0].details:
        cells["converged %"] = np.mean([one.details["converged"] for one in tested])
    return cells, significant


def _published(name: str, row_name: str) -> dict[str, float | None]:
    plan = PLANS[name]
    columns = [*plan.systems, *(f"Δ {baseline}" for baseline in plan.baselines)]
    figures = PUBLISHED[name].get(row_name, (None,) * len(columns))
    return {
        f"published {column.upper()}": figure
        for column, figure in zip(columns, figures, strict=True)
    }


def _notes(tested: Sequence[Measurement]) -> list[str]:
    samples = max(one.condition.sample for one in tested)
    part = "development" if any(one.test == "dev" for one in tested) else "test"
    notes = [
        f"Accuracy in percent on the {part} sets' given arguments: mean ± standard deviation over "
        f"{samples} sample{'s' * (samples > 1)} of {tested[0].condition.size:,} labelled "
        "arguments. A row is named source-target, and * marks the out-of-domain set.",
        p_value_note(tested),
    ]
    if counts := [int(one.details["predicate_pairs"]) for one in tested if one.details]:
        span = f"{min(counts):,}" + (f" to {max(counts):,}" if max(counts) > min(counts) else "")
        notes.append(
            f"The bitexts gave {span} predicate pairs. Converged is the share of those with "
            "aligned arguments on which dual decomposition reached agreement."
        )
    notes.append(
        "Published figures are from Kozhevnikov and Titov (2013), for one sample of CoNLL-2009, "
        "with 50,000 predicate pairs from Europarl or MultiUN, MATE's trees and GIZA++'s links. "
        "On other corpora, compare the differences between systems, not their levels."
    )
    return notes


def savings_table(measurements: Sequence[Measurement]) -> Table:
    """The table of how many labels `roles suggest` saves over random choice, in simulation."""
    points = pd.DataFrame(
        {"language": one.condition.target, "system": one.system, "round": one.condition.size}
        | {"accuracy": one.accuracy, **one.details}
        for one in measurements
        if one.test != "ood"
    )
    curves = points.groupby(["language", "system", "round"]).mean()
    rows = [
        {"language": language, **_savings(curves.loc[language])}
        for language in curves.index.unique("language")
    ]
    samples = max(one.condition.sample for one in measurements)
    note = (
        f"The monolingual labeller's accuracy on given arguments, mean of {samples} samples. Each "
        "round adds sentences of the training corpus with their labels, chosen from its trees "
        "alone. The saving is in labels added until suggestion reaches the accuracy at which "
        "random choice ends; the last column counts words read instead. Empty means never reached."
    )
    return Table("Labels saved by suggestion", pd.DataFrame(rows), [note], decimals=1)


def _savings(curves: pd.DataFrame) -> dict[str, float]:
    random, suggested = curves.loc["random"], curves.loc["suggested"]
    start, goal = random.iloc[0], random.iloc[-1]
    cells = {
        "labels at start": round(start["labels"]),
        "labels at end": round(goal["labels"]),
        "accuracy at start": start["accuracy"],
        "random": goal["accuracy"],
        "suggested": suggested.iloc[-1]["accuracy"],
    }
    for unit in ("labels", "words"):
        curve = suggested["accuracy"].tolist()
        needed = cost_of_reaching(goal["accuracy"], suggested[unit].tolist(), curve)
        cells[f"{unit} saved %"] = 100 * (goal[unit] - needed) / max(goal[unit] - start[unit], 1)
    return cells
