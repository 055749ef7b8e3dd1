"""`clausewise roles train` and `bootstrap`."""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import (
    Check,
    Lang,
    NewModel,
    ParserFolder,
    Seed,
    Threads,
)
from clausewise.cli.roles.options import Corpus, Partial
from clausewise.settings.methods import JointInference, RoleMethod, RoleTraining, Seeded


def train(
    corpus: Corpus,
    output: NewModel,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Train a labeller on a corpus alone. A parser parses it again, and is kept in the model."""
    _check_target(output)
    model = cw.train(corpus, partial, seed, parser=parser, lang=lang, threads=threads, check=check)
    model.save(output)
    print(model.summary())


def bootstrap(
    corpus: Corpus,
    source: Annotated[Path, typer.Option(help="The source language's corpus, or its model.")],
    bitext: Annotated[
        tuple[Path, Path], typer.Option(metavar="SOURCE TARGET", help="Trees, or raw text.")
    ],
    output: NewModel,
    links: Annotated[
        Path | None, typer.Option(help="i-j links, source first. By default they are computed.")
    ] = None,
    method: Annotated[
        RoleMethod,
        typer.Option(help="`best-encoder` needs the `encoder` extra. `paper` is the 2013 COMB."),
    ] = RoleTraining.method,
    encoder: Annotated[
        str | None,
        typer.Option(help="For `best-encoder`: a Hugging Face model or folder, instead of XLM-R."),
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(help="Known lines of `[LEMMA] SOURCE_ROLE -> TARGET_ROLE...`.")
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, help="Rounds of the paper's method.")
    ] = JointInference.rounds,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    source_parser: Annotated[Path | None, typer.Option(help="For a raw source side.")] = None,
    source_lang: Annotated[str | None, typer.Option(help="Or: its language, for Stanza.")] = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Train a labeller on a small corpus, with the help of another language and a bitext."""
    _check_target(output)
    model = cw.bootstrap(
        *(corpus, source, bitext, links, method, mapping, partial, seed, threads),
        encoder=encoder,
        joint=JointInference(rounds=rounds),
        parser=parser,
        lang=lang,
        source_parser=source_parser,
        source_lang=source_lang,
        check=check,
    )
    model.save(output)
    print(model.summary())


def _check_target(output: Path) -> None:
    from clausewise.roles.labeller.pipeline import MODEL_KIND
    from clausewise.store import check_model_target

    check_model_target(output, MODEL_KIND)
