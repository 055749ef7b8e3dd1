"""The options that several `roles` commands share."""

from pathlib import Path
from typing import Annotated

import typer

from clausewise.settings.methods import Given

Corpus = Annotated[Path, typer.Argument(help="Trees with roles, in any supported layout.")]
Model = Annotated[Path, typer.Argument(help="A model's folder.")]
Kept = Annotated[
    Given,
    typer.Option(help="What to keep of the input's own marks. Its senses and roles never count."),
]
Partial = Annotated[
    bool | None,
    typer.Option(
        "--partial/--complete",
        help="Whether only some predicates are labelled. By default the corpus itself tells.",
    ),
]
