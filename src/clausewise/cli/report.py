"""The workflow's steps that write figures and pages."""

import json
from pathlib import Path
from typing import Annotated

import typer

Manifest = Annotated[
    str, typer.Argument(help="The fields of clausewise.report.page.run.Run, as JSON.")
]
Output = Annotated[Path, typer.Option("--output", "-o")]


def report(manifest: Manifest, output: Output) -> None:
    """Write a run's report as one HTML page."""
    from clausewise.report.page.html import write_page
    from clausewise.report.page.run import Run

    write_page(Run.from_manifest(json.loads(manifest)), output)


def results_page(manifest: Manifest, output: Output) -> None:
    """Write a run's findings and tables as one Markdown page."""
    from clausewise.report.page.markdown import write_results_page
    from clausewise.report.page.run import Run

    write_results_page(Run.from_manifest(json.loads(manifest)), output)


def learning_curves(
    scores: Annotated[Path, typer.Argument(help="A table like role_scores.tsv.")],
    figures: Annotated[list[Path], typer.Argument(help="Files to write: .svg, .pdf or .png.")],
    synthetic: Annotated[bool, typer.Option(help="Label the figure as synthetic.")] = False,
) -> None:
    """Draw role accuracy by the size of the labelled sample."""
    from clausewise.report.page.curves import write_figure
    from clausewise.report.table import read_tsv

    write_figure(read_tsv(scores), figures, synthetic)


def register(app: typer.Typer, steps: typer.Typer) -> None:
    for command in (report, results_page, learning_curves):
        steps.command()(command)
