"""`clausewise roles distil`."""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import Check, Lang, NewModel, ParserFolder, Seed, Threads
from clausewise.cli.roles.training import Cached, check_target, save
from clausewise.settings.methods import Distilling, Seeded


def distil(
    model: Annotated[Path, typer.Argument(help="The teacher: any labeller's folder.")],
    text: Annotated[list[Path], typer.Argument(help="One or more files of raw text or trees.")],
    output: NewModel,
    words: Annotated[
        int, typer.Option(min=1, help="Use at most so many words, sampled from all the text.")
    ] = Distilling.words,
    parser: ParserFolder = None,
    lang: Lang = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
    cache: Cached = True,
) -> None:
    """Train a fast labeller, which needs no PyTorch, on a slow one's labels for some text."""
    check_target(output)
    student = cw.distil(
        model,
        text,
        words,
        seed,
        parser=parser,
        lang=lang,
        threads=threads,
        check=check,
        cache=cache,
    )
    save(student, output)
