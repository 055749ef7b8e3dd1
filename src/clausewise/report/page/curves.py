"""Learning curves: F1, or accuracy as in the 2013 paper's figure 4, by the number of labels."""

import io
import re
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clausewise.files import atomic_path
from clausewise.report.cells import Quantity
from clausewise.report.names import language_name, role_system_name
from clausewise.report.table import Table
from clausewise.report.tables.f1 import curve_scores, variants

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and on dark.
STYLES = {
    "train": ("#8a8f98", "o"),
    "init": ("#8a8f98", "o"),
    "self": ("#e69f00", "v"),
    "joint": ("#2f8fd8", "s"),
    "comb": ("#56b4e9", "P"),
    "oracle": ("#cc79a7", "X"),
    "best": ("#009e73", "D"),
    "best-encoder": ("#d55e00", "^"),
}
MARKER_GLYPHS = {"o": "●", "v": "▼", "s": "■", "P": "✚", "X": "✖", "D": "◆", "^": "▲"}
INK = "#1b1f24"
PANEL_INCHES = (3.5, 3.1)
_SETTINGS: dict[Any, Any] = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "grid.color"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], INK),
    "font.size": 10,
    "xtick.labelsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "clausewise",
    "text.parse_math": False,
}


class Panel(NamedTuple):
    title: str
    points: pd.DataFrame
    """`mean` and `std` of the samples' scores, by system and size."""
    full: float | None = None
    score: str = "accuracy"

    @property
    def systems(self) -> list[str]:
        return [system for system in STYLES if system in self.points.index.unique("system")]


def panels(scores: pd.DataFrame, out_of_domain: bool = False) -> list[Panel]:
    """The figure's panels: the directions measured at several sizes, or else all directions."""
    rows = scores[(scores["setup"] == "projection") & ((scores["test"] == "ood") == out_of_domain)]
    found = []
    for (source, target), pair in rows.groupby(["source", "target"], sort=False):
        is_full = pair["system"] == "full"
        points = pair[~is_full].groupby(["system", "size"])["accuracy"].agg(["mean", "std"])
        title = f"{language_name(str(source))} → {language_name(str(target))}"
        full = pair[is_full]["accuracy"].mean() if is_full.any() else None
        found.append(Panel(title, points, full))
    found.sort(key=lambda panel: not panel.title.startswith(language_name("en")))
    return [panel for panel in found if len(panel.points.index.unique("size")) > 1] or found


def f1_panels(scores: pd.DataFrame) -> list[Panel]:
    """A panel for each corpus. A logarithmic axis has no place for zero labels."""
    return [
        Panel(name, rows.groupby(["system", "size"])["f1"].agg(["mean", "std"]), score="F1")
        for name, rows in variants(curve_scores(scores[scores["size"] > 0]))
    ]


def _size_labels(sizes: list[int]) -> list[str]:
    """The logarithmic axis's labels. A tick too near the next labelled one goes without."""
    room, labelled = (sizes[-1] / sizes[0]) ** (1 / 5), [sizes[-1]]
    for size in reversed(sizes[:-1]):
        labelled += [size] * (labelled[-1] / size >= room)
    return [f"{size:,}" if size in labelled else "" for size in sizes]


def _draw(axes: Axes, panel: Panel) -> None:
    for system in panel.systems:
        points, (colour, marker) = panel.points.loc[system], STYLES[system]
        mean, spread = points["mean"], points["std"].fillna(0)
        label = role_system_name(system)
        axes.plot(points.index, mean, color=colour, marker=marker, ms=4.5, lw=1.6, label=label)
        axes.fill_between(
            points.index, mean - spread, mean + spread, color=colour, alpha=0.16, lw=0
        )
    if panel.full is not None:
        axes.axhline(panel.full, color=INK, lw=1, ls=(0, (4, 3)), label="FULL")
    sizes = sorted(panel.points.index.unique("size"))
    axes.set_xscale("log")
    axes.set_xticks(sizes, _size_labels(sizes))
    axes.minorticks_off()
    axes.grid(axis="y", alpha=0.12)
    title = panel.title.replace(", ", ",\n", 1)
    axes.set(title=title, xlabel="labelled arguments", ylabel=f"{panel.score} (%)")


def inline_svg(panel: Panel) -> str:
    """One panel for the page, in the page's own font and text colour."""
    with matplotlib.rc_context(_SETTINGS):
        figure, text = Figure(figsize=PANEL_INCHES), io.StringIO()
        figure.subplots_adjust(left=0.16, right=0.95, bottom=0.16, top=0.86)
        _draw(figure.add_subplot(), panel)
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    svg = re.sub(r'<style.*?</style>|font-family: [^;"]*;?|(?<=<g) id="[^"]*"', "", svg)
    return svg.replace(INK, "currentColor")


def write_figure(scores: pd.DataFrame, paths: list[Path], synthetic: bool) -> None:
    """Write all panels as one figure, in each path's format."""
    shown = panels(scores)
    columns = min(2, len(shown))
    rows = -(-len(shown) // columns)
    with matplotlib.rc_context(_SETTINGS):
        size = PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows + 0.7
        figure = Figure(figsize=size, layout="constrained")
        legend: dict[str, Line2D] = {}
        for position, panel in enumerate(shown, 1):
            axes = figure.add_subplot(rows, columns, position)
            _draw(axes, panel)
            legend |= {str(line.get_label()): line for line in axes.get_lines()}
        figure.legend(handles=legend.values(), loc="outside lower center", ncols=4, frameon=False)
        if synthetic:
            figure.suptitle("Synthetic data")
        for path in paths:
            undated = {"CreationDate" if path.suffix == ".pdf" else "Date": None}
            with atomic_path(path) as partial:
                figure.savefig(partial, metadata=undated)


def curve_table(scores: pd.DataFrame) -> Table:
    """The curves' figures, in and out of domain."""
    rows = [
        {"direction": panel.title, "set": name, "arguments": size}
        | {
            role_system_name(str(system)): Quantity(mean, 1, sd)
            for system, mean, sd in points.droplevel("size").itertuples()
        }
        for out_of_domain, name in ((False, "in domain"), (True, "out of domain"))
        for panel in panels(scores, out_of_domain)
        for size, points in panel.points.groupby("size")
    ]
    frame = pd.DataFrame(rows)
    systems = [name for name in map(role_system_name, STYLES) if name in frame]
    note = "Accuracy in percent: mean ± standard deviation over the samples."
    return Table("Figure 4 in numbers", frame[[*frame.columns[:3], *systems]], [note])
