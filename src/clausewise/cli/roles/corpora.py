"""`clausewise roles check` and `convert`."""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import STANDARD, Check, Lang, Output, ParserFolder, Threads
from clausewise.cli.roles.options import Corpus
from clausewise.corpus.formats.suffixes import Target
from clausewise.settings.methods import Syntax

To = Annotated[
    Target | None, typer.Option(help="The layout to write. The output's suffix may name it too.")
]
Treebank = Annotated[
    Path | None,
    typer.Option(help="The words of a stand-off or masked corpus, unless they lie beside it."),
]


def check(corpus: Corpus, treebank: Treebank = None) -> None:
    """List a corpus's faults and likely typing errors by line, and count its roles."""
    report = cw.check(corpus, treebank=treebank)
    print(report)
    raise typer.Exit(int(report.has_errors))


def convert(
    corpus: Corpus,
    to: To = None,
    output: Output = STANDARD,
    treebank: Treebank = None,
    syntax: Annotated[Syntax, typer.Option(help="Which of CoNLL-2009's trees.")] = "predicted",
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Write a corpus in another layout, with new trees if a parser is named."""
    cw.convert(
        corpus,
        output,
        to,
        treebank=treebank,
        syntax=syntax,
        parser=parser,
        lang=lang,
        threads=threads,
        check=check,
    )
