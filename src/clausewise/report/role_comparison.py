"""Role systems compared on the same samples: mean, spread and significance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from clausewise.evaluation.permutation import permutation_test
from clausewise.roles.measurements import Condition, Measurement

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


def mean_and_spread(values: Sequence[float], signed: bool = False) -> str:
    """The mean and the sample standard deviation, as `61.20 ± 1.05`."""
    mean = f"{np.mean(values):{'+' if signed else ''}.2f}"
    return f"{mean} ± {np.std(values, ddof=1):.2f}" if len(values) > 1 else mean


def gains(system: Sequence[Measurement], baseline: Sequence[Measurement]) -> list[float]:
    return [new.accuracy - old.accuracy for new, old in zip(system, baseline, strict=True)]


def paired_p_value(system: Sequence[Measurement], baseline: Sequence[Measurement]) -> float:
    """The permutation test on test sentences, whose correct arguments are summed over samples."""
    differences = sum(
        new.correct.astype(int) - old.correct for new, old in zip(system, baseline, strict=True)
    )
    return permutation_test(np.bincount(system[0].sentences, differences).astype(int))


def format_p_value(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
