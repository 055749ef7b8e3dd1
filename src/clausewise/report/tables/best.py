"""The tables of the role labellers that go beyond the paper."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise.report.table import Table
from clausewise.report.tables.role_comparison import (
    Systems,
    by_test_set,
    comparison,
    comparison_table,
    gains,
    mean_and_spread,
    p_value_note,
    spread_of_accuracy,
)
from clausewise.roles.experiments.measurements import Measurement, read_measurements

_TIERS = ("best", "best-encoder")
_ABLATED = "best-no-"
_GAIN = "Δ is the gain over INIT."
_READING = (
    "Cells are the mean ± the standard deviation over the training samples, which are the same "
    "for every system. A * marks a test set from another domain."
)


def role_table(files: Sequence[Path], size: int) -> Table:
    measurements = _out_of_english(files)
    full = by_test_set(one for one in measurements if one.system == "full")
    rows = [
        {"pair": name, **_against_init(systems), "FULL": full[name]["full"][0].accuracy}
        for name, systems in by_test_set(_of_size(measurements, size)).items()
    ]
    notes = [
        f"Accuracy on given arguments, in percent, from {size:,} labelled arguments. "
        f"{_READING} {_GAIN}",
        p_value_note(_of_size(measurements, size)),
        "INIT and FULL are the paper's labeller, on the sample and on the full data. The default "
        "method, best, sees no other label in the target language, with or without an encoder, and "
        "has the same settings for every language. Its English model is trained on the whole "
        "English training corpus.",
        *_fewer_samples(measurements),
    ]
    table = comparison_table("Role accuracy beyond the paper", rows, notes)
    # The first row may lack a tier, whose columns would then come last.
    table.frame["FULL"] = table.frame.pop("FULL")
    return table


def size_table(files: Sequence[Path], size: int) -> Table:
    measurements = _out_of_english(files)
    sizes = sorted({one.condition.size for one in measurements if one.system == "best"})
    by_size = {count: by_test_set(_of_size(measurements, count)) for count in sizes}
    rows = [
        {"pair": name, "arguments": count, **_against_init(by_size[count][name])}
        for name in by_size[size]
        for count in sizes
        if name in by_size[count]
    ]
    notes = [
        f"Accuracy on given arguments, in percent. {_READING} {_GAIN}",
        p_value_note(_of_size(measurements, size)),
        *_fewer_samples(measurements),
    ]
    return comparison_table("Role accuracy by the number of labels", rows, notes)


def ablation_table(files: Sequence[Path], size: int) -> Table:
    columns = {}
    for name, systems in by_test_set(_of_size(_out_of_english(files), size)).items():
        whole = systems["best"]
        columns[name] = {"best": spread_of_accuracy(whole)} | {
            f"without {system.removeprefix(_ABLATED).replace('-', ' ')}": mean_and_spread(
                gains(ablated, whole), signed=True
            )
            for system, ablated in systems.items()
            if system.startswith(_ABLATED)
        }
    notes = [
        f"The first row is accuracy from {size:,} labelled arguments. The others give its change "
        f"when one ingredient is taken out and nothing is tuned again, so a loss overstates what "
        f"the ingredient adds, and a row may fall below INIT. {_READING}",
        "Stacking: the guesses at the English role and syntax. Rest of frame: the guessed roles "
        "of the other arguments. Word vectors and predicate profiles are counted in the bitext. "
        "Bitext: all of these. Kernel and linear model: the two learners, whose scores are added.",
    ]
    frame = pd.DataFrame(columns).reset_index(names="system")
    return Table("What each ingredient adds to the default role labeller, best", frame, notes)


TABLES: dict[str, Callable[[Sequence[Path], int], Table]] = {
    "table_roles": role_table,
    "table_role_sizes": size_table,
    "table_role_ablations": ablation_table,
}


def _out_of_english(files: Sequence[Path]) -> list[Measurement]:
    return [one for one in read_measurements(files) if one.condition.source == "en"]


def _of_size(measurements: Sequence[Measurement], size: int) -> list[Measurement]:
    return [one for one in measurements if one.condition.size == size]


def _fewer_samples(measurements: Sequence[Measurement]) -> list[str]:
    """A note, if the encoder tier was trained on only some of the samples."""
    best, encoder = (
        max((one.condition.sample for one in measurements if one.system == tier), default=0)
        for tier in _TIERS
    )
    note = f"The columns of best-encoder are from the first {encoder} of the {best} samples."
    return [note] if 0 < encoder < best else []


def _against_init(systems: Systems) -> dict[str, Any]:
    cells: dict[str, Any] = {"INIT": spread_of_accuracy(systems["init"])}
    for tier in (tier for tier in _TIERS if tier in systems):
        cells[tier] = spread_of_accuracy(systems[tier])
        paired = list(zip(systems[tier], systems["init"], strict=False))
        cells[f"Δ {tier}"], cells[f"p {tier}"] = comparison(*zip(*paired, strict=True))
    return cells
