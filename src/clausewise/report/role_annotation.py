"""How many labels `roles suggest` saves over random choice, in simulation."""

from collections.abc import Sequence

import pandas as pd

from clausewise.report.table import Table
from clausewise.roles.measurements import Measurement
from clausewise.roles.simulation import cost_of_reaching


def savings_table(measurements: Sequence[Measurement]) -> Table:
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
