"""`clausewise parse` and `clausewise parser ...`"""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import (
    STANDARD,
    Check,
    Lang,
    NewModel,
    Output,
    ParserFolder,
    Seed,
    SplitSentences,
    Threads,
)
from clausewise.settings.methods import ParserSettings, Teaching


def parse(
    text: Annotated[Path, typer.Argument(help="Raw text, or trees to parse again; - is stdin.")],
    model: ParserFolder = None,
    lang: Lang = None,
    output: Output = STANDARD,
    split_sentences: SplitSentences = False,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Write one CoNLL-U tree for each line of text, or for each of its sentences.

    Given trees, parse their words again and keep any roles.
    """
    from clausewise.library.corpora import write_batches
    from clausewise.library.parsing import parse_batches

    write_batches(output, parse_batches(text, lang, model, threads, check, split_sentences))


def train(
    treebanks: Annotated[list[Path], typer.Argument(help="CoNLL-U or CoNLL-2009.")],
    output: NewModel,
    text: Annotated[
        list[Path] | None, typer.Option(help="Raw text for word vectors. Repeatable.")
    ] = None,
    leave_out: Annotated[
        list[Path] | None, typer.Option(help="Trees whose sentences must stay unseen. Repeatable.")
    ] = None,
    max_passes: Annotated[int, typer.Option(min=1)] = ParserSettings.max_passes,
    max_training_words: Annotated[int, typer.Option(min=1)] = ParserSettings.max_training_words,
    seed: Seed = ParserSettings.seed,
) -> None:
    """Train the fast parser on treebanks."""
    settings = ParserSettings(seed, max_passes, max_training_words)
    cw.train_parser(treebanks, output, text or [], leave_out or [], settings)


def teach(
    texts: Annotated[list[Path], typer.Argument(help="Raw text.")],
    model: ParserFolder = None,
    lang: Lang = None,
    lines: Annotated[int, typer.Option(min=1, help="The sample's size.")] = Teaching.teacher_lines,
    output: Output = STANDARD,
    seed: Seed = Teaching.seed,
) -> None:
    """Parse a sample of text, as a treebank for `parser train`."""
    cw.teach_parser(texts, lang, model, lines, seed).write(output)


def score(
    gold: Annotated[Path, typer.Argument(help="Gold trees.")],
    model: ParserFolder = None,
    lang: Lang = None,
) -> None:
    """Score a parser on gold words, and its tokeniser on their text."""
    for name, value in cw.score_parser(gold, lang, model).items():
        print(f"{name}\t{value:.{0 if 'second' in name else 2}f}")
