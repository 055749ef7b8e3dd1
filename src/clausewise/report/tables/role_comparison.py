"""Comparisons of role systems on the same samples: mean, spread and significance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from clausewise.evaluation.permutation import crossed_test
from clausewise.report.cells import PValue, Quantity
from clausewise.report.table import Table
from clausewise.roles.experiments.measurements import Condition, Measurement

SIGNIFICANT = 0.005  # the paper's level

Systems = dict[str, list[Measurement]]
"""Each system's measurements on one test set, in the order of their samples."""


def score_rows(measurements: Iterable[Measurement]) -> pd.DataFrame:
    columns = [*Condition._fields, "system", "test", "accuracy"]
    rows = [(*one.condition, one.system, one.test, one.accuracy) for one in measurements]
    return pd.DataFrame(sorted(rows), columns=columns)


def by_test_set(measurements: Iterable[Measurement]) -> dict[str, Systems]:
    """Group one setup and size under the paper's row names, as `en-cs` and `en-cs*`."""
    rows: dict[str, Systems] = defaultdict(lambda: defaultdict(list))
    for one in sorted(measurements, key=_row_order):
        name = f"{one.condition.source}-{one.condition.target}{'*' * (one.test == 'ood')}"
        rows[name][one.system].append(one)
    return {name: dict(systems) for name, systems in rows.items()}


def _row_order(one: Measurement) -> tuple[bool, str, str, bool, int]:
    source, target, _, _, sample = one.condition
    return source != "en", source, target, one.test != "ood", sample


def mean_and_spread(values: Sequence[float], signed: bool = False) -> Quantity:
    """The mean and the sample standard deviation."""
    spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return Quantity(float(np.mean(values)), spread=spread, signed=signed)


def gains(system: Sequence[Measurement], baseline: Sequence[Measurement]) -> list[float]:
    return [new.accuracy - old.accuracy for new, old in zip(system, baseline, strict=True)]


def paired_p_value(system: Sequence[Measurement], baseline: Sequence[Measurement]) -> float:
    """The p-value of a gain in accuracy, over both training samples and test sentences."""
    sentence = np.unique(system[0].sentences, return_inverse=True)[1]
    differences = [
        np.bincount(sentence, new.correct.astype(int) - old.correct)
        for new, old in zip(system, baseline, strict=True)
    ]
    return crossed_test(np.array(differences, int))


def p_value_note(tested: Iterable[Measurement]) -> str:
    if len({one.condition.sample for one in tested}) == 1:
        test = (
            "p is from a two-sided paired permutation test over test sentences. There is one "
            "training sample, so p does not say whether a gain would recur with another."
        )
    else:
        test = (
            "p is two-sided, and allows for other training samples and other test sentences. It "
            "adds the two errors of the mean gain as the Behrens-Fisher test does: Student's t for "
            "the samples, and a normal for the sentences. It is never below the p of a paired "
            "permutation test over sentences. With few samples, only a steady gain has a small p."
        )
    return f"{test} A gain is bold where p < {SIGNIFICANT}."


def spread_of_accuracy(system: Sequence[Measurement]) -> Quantity:
    return mean_and_spread([one.accuracy for one in system])


def comparison(new: Sequence[Measurement], old: Sequence[Measurement]) -> tuple[Quantity, PValue]:
    """The cells of a gain and of its p-value."""
    return mean_and_spread(gains(new, old), signed=True), PValue(paired_p_value(new, old))


def comparison_table(title: str, rows: list[dict[str, Any]], notes: list[str]) -> Table:
    """A table in which each gain is bold if the p-value that follows it is significant."""
    bold = {
        (position, column)
        for position, row in enumerate(rows)
        for (column, gain), (_, test) in pairwise(row.items())
        if isinstance(test, PValue) and test.p < SIGNIFICANT and gain.value > 0
    }
    return Table(title, pd.DataFrame(rows), notes, bold)
