"""Parsing raw text, and training and scoring parsers."""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.syntax.settings import ParserSettings

Output = Annotated[Path, typer.Option("--output", "-o", help="A file, or - for standard output.")]
ModelOutput = Annotated[Path, typer.Option("--output", "-o", help="The parser's folder.")]
Language = Annotated[str | None, typer.Option(help="Use Stanza's models for this language code.")]
Model = Annotated[Path | None, typer.Option(help="Use the trained parser in this folder.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Default: all available cores.")]
Seed = Annotated[int, typer.Option(min=0)]

Check = Annotated[
    bool, typer.Option(help="Refuse input in another language or scheme than a model knows.")
]
TEACHER_LINES = 20_000


def parse(
    text: Annotated[Path, typer.Argument(help="Raw text, or trees to parse again; - is stdin.")],
    lang: Language = None,
    model: Model = None,
    output: Output = Path("-"),
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Write one CoNLL-U tree for each line of text.

    Given trees, parse their words again and keep any roles.
    """
    from clausewise.library.corpora import write_batches
    from clausewise.library.parsing import parse_batches

    write_batches(output, parse_batches(text, lang, model, threads, check))


def train(
    treebanks: Annotated[list[Path], typer.Argument(help="CoNLL-U or CoNLL-2009.")],
    output: ModelOutput,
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
    settings = ParserSettings(
        max_passes=max_passes, max_training_words=max_training_words, seed=seed
    )
    cw.train_parser(treebanks, output, text or [], leave_out or [], settings)


def teach(
    texts: Annotated[list[Path], typer.Argument(help="Raw text.")],
    lang: Language = None,
    model: Model = None,
    lines: Annotated[int, typer.Option(min=1, help="The size of the sample.")] = TEACHER_LINES,
    output: Output = Path("-"),
    seed: Seed = ParserSettings.seed,
) -> None:
    """Parse a sample of text, as a treebank for `parser train`."""
    cw.teach_parser(texts, lang, model, lines, seed).write(output)


def score(
    gold: Annotated[Path, typer.Argument(help="Gold trees.")],
    lang: Language = None,
    model: Model = None,
) -> None:
    """Score a parser on gold words, and its tokeniser on their text."""
    for name, value in cw.score_parser(gold, lang, model).items():
        print(f"{name}\t{value:.{0 if 'second' in name else 2}f}")


def fetch_stanza(language: str, output: ModelOutput) -> None:
    """Download Stanza's models, and write a parser folder that stands for them."""
    from clausewise.syntax.loading import save_parser
    from clausewise.syntax.stanza_parser import StanzaParser

    parser = StanzaParser(language)
    parser.load()
    save_parser(output, parser)


def split_text(
    text: Path, lines: Annotated[int, typer.Option(min=1)], output: Annotated[Path, typer.Option()]
) -> None:
    """Cut a text into shards."""
    from clausewise.corpus.formats.io import read_raw_text
    from clausewise.syntax.corpora import write_shards

    write_shards(output, read_raw_text(text), lines)


def parse_shard(model: Path, shard: Path, output: Output = Path("-")) -> None:
    """Parse one shard as raw text, whatever its lines look like."""
    from clausewise.corpus.formats.io import read_raw_text, write_roles
    from clausewise.library.parsing import ParserChoice

    write_roles(output, ParserChoice(model, threads=1).parse(shard, read_raw_text(shard)))


def join_shards(shards: list[Path], output: Output = Path("-")) -> None:
    """Join parsed shards in the order given."""
    from clausewise.corpus.formats.io import read_treebank, write_treebank
    from clausewise.corpus.treebank import Treebank

    write_treebank(output, Treebank.concatenate([read_treebank(shard) for shard in shards]))


def register(app: typer.Typer, steps: typer.Typer) -> None:
    app.command()(parse)
    parsers = typer.Typer(help="Train and score the fast parser.", no_args_is_help=True)
    for command in (train, teach, score):
        parsers.command()(command)
    app.add_typer(parsers, name="parser")
    for step in (fetch_stanza, split_text, parse_shard, join_shards):
        steps.command()(step)
