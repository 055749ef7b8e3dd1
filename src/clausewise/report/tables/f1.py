"""The tables of argument F1, which is what a user of a labeller gets."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from clausewise.report.cells import Joined, Quantity
from clausewise.report.names import TIERS, language_name
from clausewise.report.table import Table, read_tsv
from clausewise.report.tables.role_comparison import mean_and_spread

_RIGHT = (
    "An argument is right if its predicate, its head word and its role are; senses do not count."
)
_SAMPLES = (
    "A cell is the mean ± the standard deviation over the training samples. The last column counts "
    "those for each system in the row. An empty cell was not measured."
)
_PARTIAL = "Where a corpus labels only some predicates, the arguments of the others are not judged"


class Variant(NamedTuple):
    """One way in which a language's labellers were used and scored."""

    name: str
    rows: pd.DataFrame  # whose `f1` is the variant's own


def read_scores(files: Sequence[Path]) -> pd.DataFrame:
    found = list(map(read_tsv, files))
    return pd.concat([one for one in found if len(one)] or found, ignore_index=True)


def variants(scores: pd.DataFrame, spans: bool = False) -> Iterator[Variant]:
    """The scores of the users' labellers, by language and then by variant."""
    for code, rows in scores[scores["system"].isin(TIERS)].groupby("language", sort=False):
        rows = rows.assign(ood=rows["test"] == "ood")
        for (ood, inventory), own in rows.groupby(["ood", "inventory"]):
            name = language_name(str(code)) + ", other domain" * bool(ood)
            name += ", with a derived frame inventory" * bool(inventory)
            yield Variant(name, own)
            if spans and own["span_f1"].notna().any():
                yield Variant(f"{name}, by exact spans", own.assign(f1=own["span_f1"]))


def f1_table(files: Sequence[Path], size: int) -> Table:
    scores = read_scores(files)
    shown = scores[scores["whole"] | scores["size"].isin([0, size])]
    columns = {"predicates": "{}", "nothing": "{}, nothing given"}
    partial = map(language_name, scores[scores["partial"]]["language"].unique())
    notes = [
        "Argument F1 in percent, with the predicates given, and beside it with nothing given but "
        f"the words. {_RIGHT} {_SAMPLES}",
        "The trees are a parser's, on the corpus's own words. The settings are the same for every "
        "language. With no labels, the labeller learns the source's roles from the bitext.",
    ]
    if scores["inventory"].any():
        notes.append(
            "A derived frame inventory lists each lemma's frames, and each frame's roles, in the "
            "whole training corpus. So its rows draw on more annotation than their labels."
        )
    if scores["span_f1"].notna().any():
        notes.append("By exact spans, an argument must have the gold first and last word instead.")
    if names := ", ".join(partial):
        notes.append(f"{_PARTIAL}: {names}.")
    return Table("Argument F1", _by_size(variants(shown, spans=True), columns), notes)


def curve_table(files: Sequence[Path], size: int) -> Table:
    frame = _by_size(variants(curve_scores(read_scores(files))), {"predicates": "{}"})
    notes = [
        f"Argument F1 in percent, in domain, with the predicates given. {_SAMPLES}",
        "Each sample extends the smaller ones of the same number.",
    ]
    return Table("Argument F1 by the number of labels", frame, notes)


def curve_scores(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[(scores["given"] == "predicates") & (scores["test"] != "ood")]


def identification_table(files: Sequence[Path], size: int) -> Table:
    scores = read_scores(files).query("size == @size and not whole and not inventory")
    pairs = "en-" + scores["language"] + scores["test"].map(lambda test: "*" * (test == "ood"))
    rows = []
    for (given, pair), group in scores.groupby([scores["given"], pairs], sort=False):
        init, best = (group[group["system"] == system] for system in ("init", "best"))
        gain = mean_and_spread(list(best["f1"].to_numpy() - init["f1"].to_numpy()), signed=True)
        cells = {**_identified("INIT", init), **_identified("best", best), "Δ F1": gain}
        rows.append({"given": given, "pair": pair, **cells})
    notes = [
        f"Labelled precision, recall and F1 of arguments, in percent, from {size:,} labelled "
        f"arguments: the mean over the training samples. {_RIGHT} UF1 ignores the role. A * marks "
        "a test set from another domain.",
        f"{_PARTIAL}.",
    ]
    frame = pd.DataFrame(rows).sort_values("given", ascending=False, kind="stable")
    return Table("Role labelling with less given", frame.reset_index(drop=True), notes, decimals=1)


TABLES: dict[str, Callable[[Sequence[Path], int], Table]] = {
    "table_f1": f1_table,
    "table_f1_sizes": curve_table,
    "table_identification": identification_table,
}


def _by_size(shown: Iterator[Variant], columns: dict[str, str]) -> pd.DataFrame:
    """A row for each variant and size. `columns` names a system's column for each thing given."""
    rows = [
        {"corpus": name, "labels": f"all {size:,}" if whole else f"{size:,}"} | _cells(own, columns)
        for name, scores in shown
        for (whole, size), own in scores.groupby(["whole", "size"])
    ]
    frame = pd.DataFrame(rows)
    order = [column.format(tier) for tier in TIERS for column in columns.values()]
    return frame[["corpus", "labels", *(name for name in order if name in frame), "samples"]]


def _cells(scores: pd.DataFrame, columns: dict[str, str]) -> dict[str, Any]:
    cells: dict[str, Any] = {
        columns[str(given)].format(system): Quantity(own.mean(), 1, _spread(own))
        for (system, given), own in scores.groupby(["system", "given"])["f1"]
    }
    samples = scores.groupby("system")["sample"].nunique()
    return cells | {"samples": Joined([int(samples[t]) for t in TIERS if t in samples], " / ")}


def _spread(values: pd.Series) -> float | None:
    return mean_and_spread(list(values)).spread


def _identified(system: str, scores: pd.DataFrame) -> dict[str, float]:
    names = {"unlabelled_f1": "UF1", "precision": "P", "recall": "R", "f1": "F1"}
    return {f"{system} {short}": float(scores[name].mean()) for name, short in names.items()}
