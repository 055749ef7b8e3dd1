"""`clausewise align`, and the workflow's alignment steps."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from clausewise.errors import ClausewiseError

Source = Annotated[
    Path, typer.Argument(help="Tokenised text or CoNLL-U; alone, both sides with a tab or |||.")
]
Target = Annotated[Path | None, typer.Argument(help="The other side, line for line.")]
Model = Annotated[
    Literal["hmm", "diagonal"] | None,
    typer.Option(help="What to train; diagonal is fast_align's model.  [default: hmm]"),
]
Trained = Annotated[Path | None, typer.Option(help="Use this saved aligner; train nothing.")]
Program = Annotated[str | None, typer.Option(help="Run this fast_align program instead.")]
Threads = Annotated[int | None, typer.Option(min=1, help="[default: all cores]")]


def register(app: typer.Typer, steps: typer.Typer) -> None:
    app.command()(align)
    steps.command("train-aligner")(train)
    steps.command("link-words")(link_words)
    steps.command("import-links")(import_links)


def align(
    source: Source,
    target: Target = None,
    output: Annotated[Path, typer.Option("-o", "--output", help="The i-j links.")] = Path("-"),
    method: Annotated[
        Literal["grow-diag-final-and", "intersection"],
        typer.Option(help="How to join the two directions."),
    ] = "grow-diag-final-and",
    model: Model = None,
    save: Annotated[Path | None, typer.Option(help="Keep the trained aligner here.")] = None,
    aligner: Trained = None,
    fast_align: Program = None,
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
    )
    write_links(output, links)


def train(source: Path, target: Path, folder: Path, model: Model = None, threads: int = 1) -> None:
    """Train a word aligner."""
    from clausewise.alignment.aligner import train_aligner
    from clausewise.corpus.bitext import read_parallel_tokens

    train_aligner(*read_parallel_tokens(source, target), model or "hmm", threads).save(folder)


def link_words(
    source: Path,
    target: Path,
    intersection: Path,
    grown: Path,
    aligner: Trained = None,
    fast_align: Program = None,
    threads: int = 1,
) -> None:
    """Write the intersection and grow-diag-final-and of an aligner's two directions."""
    from clausewise.alignment.aligner import load_aligner
    from clausewise.alignment.external import run_fast_align
    from clausewise.corpus.bitext import read_parallel_tokens
    from clausewise.corpus.links import write_links

    sides = read_parallel_tokens(source, target, threads)
    if aligner and not fast_align:
        choices = load_aligner(aligner).align(*sides, threads, (source, target))
    elif fast_align and not aligner:
        choices = run_fast_align(fast_align, *sides, threads)
    else:
        raise ClausewiseError("give either --aligner or --fast-align")
    write_links(intersection, choices.symmetrised("intersection"))
    write_links(grown, choices.symmetrised("grow-diag-final-and"))


def import_links(source: Path, target: Path, links: Path, outputs: list[Path]) -> None:
    """Check the user's own links against the two sides, and copy them."""
    from clausewise.corpus.bitext import read_parallel_tokens
    from clausewise.corpus.links import read_links, write_links

    checked = read_links(links, *read_parallel_tokens(source, target))
    for output in outputs:
        write_links(output, checked)
