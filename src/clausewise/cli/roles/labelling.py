"""`clausewise roles label` and `suggest`."""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import (
    STANDARD,
    Check,
    Lang,
    Output,
    ParserFolder,
    SplitSentences,
    Threads,
)
from clausewise.cli.roles.corpora import To
from clausewise.cli.roles.options import Kept, Model
from clausewise.corpus.formats.suffixes import chosen_layout


def label(
    model: Model,
    input: Annotated[Path, typer.Argument(help="Trees, or raw text.")],
    given: Kept = "nothing",
    output: Output = STANDARD,
    to: To = None,
    jsonl: Annotated[
        bool,
        typer.Option("--jsonl", help="The same as --to jsonl."),
    ] = False,
    split_sentences: SplitSentences = False,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Label predicates, senses, arguments and roles, in the layout of the input."""
    from clausewise.library.corpora import target_of, write_batches
    from clausewise.library.roles.labelling import label_batches

    batches = label_batches(model, input, given, threads, parser, lang, check, split_sentences)
    write_batches(output, batches, target_of(to, jsonl))


def suggest(
    model: Model,
    pool: Annotated[Path, typer.Argument(help="Unlabelled trees, or raw text.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many sentences.")],
    given: Kept = "nothing",
    output: Output = STANDARD,
    to: To = None,
    split_sentences: SplitSentences = False,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Pick the sentences most worth annotating next, and write them labelled, for correction."""
    chosen_layout(output, to)  # a wrong suffix is refused before the work
    chosen = cw.suggest(
        model,
        pool,
        count,
        given,
        parser=parser,
        lang=lang,
        threads=threads,
        check=check,
        split_sentences=split_sentences,
    )
    chosen.write(output, to=to)
