"""Tables 1 to 4 of the 2013 paper beside its figures, and the table of labels saved."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clausewise.report.cells import PValue
from clausewise.report.table import Table
from clausewise.report.tables.role_comparison import (
    Systems,
    by_test_set,
    comparison,
    comparison_table,
    p_value_note,
    spread_of_accuracy,
)
from clausewise.report.tables.role_published import PUBLISHED
from clausewise.roles.experiments.measurements import Measurement
from clausewise.roles.experiments.simulation import cost_of_reaching


class PaperTable(NamedTuple):
    """One of the paper's tables. The last of `systems` is compared with each of `baselines`."""

    title: str
    systems: tuple[str, ...]
    baselines: tuple[str, ...]
    note: str


PAPER_TABLES = {
    "table1": PaperTable(
        "Table 1. Projection setup",
        ("init", "self", "joint"),
        ("self",),
        "SELF is trained on the bitext's aligned arguments as INIT labels them, JOINT on the same "
        "arguments after joint inference. Neither is trained on the labelled sample.",
    ),
    "table2": PaperTable(
        "Table 2. Automatic labels combined with the initial training set",
        ("init", "joint", "comb"),
        ("joint", "init"),
        "COMB is trained on JOINT's data together with copies of the labelled sample.",
    ),
    "table3": PaperTable(
        "Table 3. Symmetric setup",
        ("init", "self", "joint"),
        ("self",),
        "Both languages start from a sample of this size, and joint inference changes both sides.",
    ),
    "table4": PaperTable(
        "Table 4. Oracle correspondence model",
        ("init", "self", "oracle"),
        ("self", "init"),
        "ORACLE is JOINT with a correspondence model learnt from the full-data models' labels. "
        "FULL is the target language's full-data model.",
    ),
}


def paper_table(name: str, measurements: Sequence[Measurement]) -> Table:
    plan = PAPER_TABLES[name]
    rows = [
        _row(name, pair, systems)
        for pair, systems in by_test_set(measurements).items()
        if plan.systems[-1] in systems
    ]
    notes = [plan.note, *_notes([one for one in measurements if one.system == plan.systems[-1]])]
    return comparison_table(plan.title, rows, notes)


def _row(table: str, pair: str, systems: Systems) -> dict[str, Any]:
    """A pair's own figures, and then the paper's."""
    plan = PAPER_TABLES[table]
    cells: dict[str, Any] = {s.upper(): spread_of_accuracy(systems[s]) for s in plan.systems}
    tested = systems[plan.systems[-1]]
    for name in map(str.upper, plan.baselines):
        cells[f"Δ {name}"], cells[f"p ({name})"] = comparison(tested, systems[name.lower()])
    columns = [f"published {name}" for name in cells if not isinstance(cells[name], PValue)]
    published = zip(columns, PUBLISHED[table].get(pair, [None] * len(columns)), strict=True)
    if "converged" in tested[0].details:
        cells["converged %"] = np.mean([one.details["converged"] for one in tested])
    if table == "table4":
        cells["FULL"] = systems["full"][0].accuracy
    return {"pair": pair, **cells, **dict(published)}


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
