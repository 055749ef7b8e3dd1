"""The tables of the role labellers that go beyond the paper."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clausewise.report.table import Table, read_tsv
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
    ]
    return comparison_table("Role labelling beyond the paper", rows, notes)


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
    ]
    return comparison_table("Role labelling by the number of labels", rows, notes)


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


def identification_table(files: Sequence[Path], size: int) -> Table:
    scores = pd.concat([read_tsv(file) for file in files])
    scores["pair"] = "en-" + scores["target"] + np.where(scores["test"] == "ood", "*", "")
    rows = []
    for (given, pair), group in scores.groupby(["given", "pair"], sort=False):
        init, best = (group[group["system"] == system] for system in ("init", "best"))
        gain = mean_and_spread(list(best["f1"].to_numpy() - init["f1"].to_numpy()), signed=True)
        cells = {**_identified("INIT", init), **_identified("best", best), "Δ F1": gain}
        rows.append({"given": given, "pair": pair, **cells})
    notes = [
        f"Labelled precision, recall and F1 of arguments, in percent, from {size:,} labelled "
        "arguments: the mean over the training samples. An argument is right if its predicate, "
        "word and role are; senses do not count. UF1 ignores the role. A * marks a test set from "
        "another domain.",
        "Where a corpus labels only some predicates, the arguments of the others are not judged.",
    ]
    frame = pd.DataFrame(rows).sort_values("given", ascending=False, kind="stable")
    return Table("Role labelling with less given", frame.reset_index(drop=True), notes, decimals=1)


TABLES: dict[str, Callable[[Sequence[Path], int], Table]] = {
    "table_roles": role_table,
    "table_role_sizes": size_table,
    "table_role_ablations": ablation_table,
    "table_identification": identification_table,
}


def _out_of_english(files: Sequence[Path]) -> list[Measurement]:
    return [one for one in read_measurements(files) if one.condition.source == "en"]


def _of_size(measurements: Sequence[Measurement], size: int) -> list[Measurement]:
    return [one for one in measurements if one.condition.size == size]


def _against_init(systems: Systems) -> dict[str, Any]:
    cells: dict[str, Any] = {"INIT": spread_of_accuracy(systems["init"])}
    for tier in (tier for tier in _TIERS if tier in systems):
        cells[tier] = spread_of_accuracy(systems[tier])
        cells[f"Δ {tier}"], cells[f"p {tier}"] = comparison(systems[tier], systems["init"])
    return cells


def _identified(system: str, scores: pd.DataFrame) -> dict[str, float]:
    names = {"unlabelled_f1": "UF1", "precision": "P", "recall": "R", "f1": "F1"}
    return {f"{system} {short}": float(scores[name].mean()) for name, short in names.items()}
