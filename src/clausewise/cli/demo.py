"""`clausewise demo`."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to write the corpus.", file_okay=False)],
    seed: Annotated[int, typer.Option(help="The same seed gives the same corpus.")] = 1,
) -> None:
    """Write a synthetic German-English corpus with trees, roles and word links."""
    from clausewise.demo.generate import write_demo

    write_demo(folder, seed)


def register(app: typer.Typer, steps: typer.Typer) -> None:
    app.command()(demo)
