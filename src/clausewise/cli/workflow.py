"""Running the workflow from an installed package."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from clausewise.errors import InputError


class Start(StrEnum):
    template = "template"
    open = "open"
    paper = "paper"
    benchmark = "benchmark"


def run(context: typer.Context) -> None:
    """Run the workflow here. Every argument goes to Snakemake; with none, it runs the demo."""
    from clausewise.workflow.launch import run_snakemake

    run_snakemake(context.args)


def init(
    path: Annotated[Path, typer.Argument(help="The config to write.")] = Path("config.yaml"),
    start: Annotated[
        Start, typer.Option("--from", help="Copy one of the shipped configs.")
    ] = Start.template,
) -> None:
    """Write a commented config to start from."""
    from clausewise.files import read_lines, write_lines
    from clausewise.progress import note
    from clausewise.workflow.launch import workflow_folder

    if path.exists():
        raise InputError(path, None, "exists already; name another file")
    write_lines(path, read_lines(workflow_folder() / "config" / f"{start}.yaml"))
    note(f"Wrote {path}. Name your corpora in it, then: clausewise run --configfile {path}")


def register(app: typer.Typer, steps: typer.Typer) -> None:
    passes_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=passes_on | {"allow_interspersed_args": False})(run)
    app.command()(init)
