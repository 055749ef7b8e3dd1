"""`clausewise run`, `init` and `demo`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import clausewise as cw
from clausewise.cli.options import Seed
from clausewise.progress import note
from clausewise.settings.methods import Seeded


def run(context: typer.Context) -> None:
    """Run the workflow here. Every argument goes to Snakemake; with none, it runs the demo."""
    from clausewise.workflow.launch import run_snakemake

    run_snakemake(context.args)


def init(
    path: Annotated[Path, typer.Argument(help="The config to write.")] = Path("config.yaml"),
    start: Annotated[
        Literal["labeller", "translator", "template", "open", "paper", "benchmark"],
        typer.Option(
            "--from", help="Just a labeller, just a translator, or a config with experiments."
        ),
    ] = "template",
) -> None:
    """Write a commented config to start from."""
    cw.write_config(path, start)
    note(f"Wrote {path}. Name your corpora in it, then: clausewise run --configfile {path}")


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to write the corpus.", file_okay=False)],
    seed: Seed = Seeded.seed,
) -> None:
    """Write a synthetic German-English corpus with trees, roles and word links."""
    cw.write_demo(folder, seed)
