"""`clausewise align`."""

from pathlib import Path
from typing import Annotated

import typer

from clausewise.cli.options import STANDARD, Output, Threads
from clausewise.settings.methods import (
    DEFAULT_SYMMETRISATION,
    Alignment,
    AlignmentModel,
    Symmetrisation,
)

Source = Annotated[
    Path,
    typer.Argument(
        help="Tokenised text or CoNLL-U. Alone: both sides with a tab or |||, TMX, or an OPUS zip."
    ),
]
Target = Annotated[Path | None, typer.Argument(help="The other side, line for line.")]
Languages = Annotated[
    tuple[str, str] | None,
    typer.Option(
        metavar="SOURCE TARGET",
        help="The languages to take from a TMX file or an OPUS zip.  [default: en and the other]",
    ),
]


def align(
    source: Source,
    target: Target = None,
    output: Output = STANDARD,
    method: Annotated[
        Symmetrisation, typer.Option(help="How to join the two directions.")
    ] = DEFAULT_SYMMETRISATION,
    model: Annotated[
        AlignmentModel | None,
        typer.Option(
            help=f"What to train; diagonal is fast_align's.  [default: {Alignment.model}]"
        ),
    ] = None,
    save: Annotated[Path | None, typer.Option(help="Keep the trained aligner here.")] = None,
    aligner: Annotated[
        Path | None, typer.Option(help="Use this saved aligner; train nothing.")
    ] = None,
    fast_align: Annotated[
        str | None, typer.Option(help="Run this fast_align program instead.")
    ] = None,
    languages: Languages = None,
    threads: Threads = None,
) -> None:
    """Link the words of sentence pairs, with one line of links for each pair."""
    from clausewise.corpus.links import write_links
    from clausewise.library import alignment

    links = alignment.align(
        source,
        target,
        method,
        threads,
        model=model,
        save=save,
        aligner=aligner,
        fast_align=fast_align,
        languages=languages,
    )
    write_links(output, links)
