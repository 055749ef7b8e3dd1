"""Parsing raw text, and training and scoring parsers."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from clausewise.syntax.settings import ParserSettings

Output = Annotated[Path, typer.Option("--output", "-o", help="A file, or - for standard output.")]
ModelOutput = Annotated[Path, typer.Option("--output", "-o", help="The parser's folder.")]
Language = Annotated[str | None, typer.Option(help="Use Stanza's models for this language code.")]
Model = Annotated[Path | None, typer.Option(help="Use the trained parser in this folder.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Default: all available cores.")]
Seed = Annotated[int, typer.Option(min=0)]

TEACHER_LINES = 20_000


def parse(
    text: Annotated[Path, typer.Argument(help="Raw text, or trees to parse again; - is stdin.")],
    lang: Language = None,
    model: Model = None,
    output: Output = Path("-"),
    threads: Threads = None,
) -> None:
    """Write one CoNLL-U tree for each line of text.

    Given trees, parse their words again and keep any roles.
    """
    from clausewise.compiled import available_cores
    from clausewise.corpus.io import stream_input, stream_output
    from clausewise.errors import ClausewiseError
    from clausewise.progress import track
    from clausewise.syntax.corpora import reparse_roles, with_line_comments
    from clausewise.syntax.loading import open_parser

    if (lang is None) == (model is None):
        raise ClausewiseError("give either --lang CODE for Stanza or --model FOLDER")
    threads = threads or available_cores()
    batches = list(stream_input(text))  # all is checked before the long work starts
    parser, line = open_parser(model, lang), 1
    with stream_output(output) as write:
        for batch in track(batches, "Parsing"):
            if isinstance(batch, list):
                lines = iter(batch)
                for trees in parser.stream(batch, threads):
                    write(with_line_comments(trees, list(islice(lines, len(trees))), line))
                    line += len(trees)
            else:
                write(reparse_roles(parser, batch, threads))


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
    from clausewise.corpus.io import read_raw_text, read_treebank
    from clausewise.corpus.treebank import Treebank
    from clausewise.progress import note
    from clausewise.store import check_model_target
    from clausewise.syntax import corpora
    from clausewise.syntax.loading import MODEL_KIND, save_parser
    from clausewise.syntax.training import train_parser

    check_model_target(output, MODEL_KIND)
    given = Treebank.concatenate([read_treebank(path, "gold") for path in treebanks])
    trees = corpora.leave_out(given, [read_treebank(path) for path in leave_out or []])
    lines = [line for path in text or [] for line in read_raw_text(path)]
    note(
        f"Training on {len(trees):,} trees of {len(trees.head):,} words "
        f"({len(given) - len(trees):,} left out) and {len(lines):,} lines of text."
    )
    settings = ParserSettings(
        max_passes=max_passes, max_training_words=max_training_words, seed=seed
    )
    save_parser(output, train_parser(trees, lines, settings))


def teach(
    texts: Annotated[list[Path], typer.Argument(help="Raw text.")],
    lang: Language = None,
    model: Model = None,
    lines: Annotated[int, typer.Option(min=1, help="The size of the sample.")] = TEACHER_LINES,
    output: Output = Path("-"),
    seed: Seed = ParserSettings.seed,
) -> None:
    """Parse a sample of text, as a treebank for `parser train`."""
    from clausewise.corpus.io import read_raw_text, write_treebank
    from clausewise.syntax.corpora import teacher_trees
    from clausewise.syntax.loading import open_parser

    text = [line for path in texts for line in read_raw_text(path)]
    write_treebank(output, teacher_trees(open_parser(model, lang), text, lines, seed))


def score(
    gold: Annotated[Path, typer.Argument(help="Gold trees.")],
    lang: Language = None,
    model: Model = None,
) -> None:
    """Score a parser on gold words, and its tokeniser on their text."""
    import time

    from clausewise.corpus.io import read_treebank
    from clausewise.evaluation.attachment import attachment_scores, segmentation_f1
    from clausewise.syntax.loading import open_parser

    trees, parser = read_treebank(gold, "gold"), open_parser(model, lang)
    lines = [sentence.text() for sentence in trees]
    parser.parse(lines[:1])  # compiling is not part of the speed
    start = time.process_time()
    parsed = parser.parse(lines)
    seconds = time.process_time() - start
    scores = attachment_scores(trees, parser.reparse(trees))
    for name, value in {**scores, "words F1": segmentation_f1(trees, parsed)}.items():
        print(f"{name}\t{value:.2f}")
    print(f"words per CPU second\t{len(parsed.head) / max(seconds, 1e-6):.0f}")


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
    from clausewise.corpus.io import read_raw_text
    from clausewise.syntax.corpora import write_shards

    write_shards(output, read_raw_text(text), lines)


def parse_shard(model: Path, shard: Path, output: Output = Path("-")) -> None:
    """Parse one shard as raw text, whatever its lines look like."""
    from clausewise.corpus.io import read_raw_text, write_treebank
    from clausewise.syntax.loading import load_parser

    write_treebank(output, load_parser(model).parse(read_raw_text(shard)))


def join_shards(shards: list[Path], output: Output = Path("-")) -> None:
    """Join parsed shards in the order given."""
    from clausewise.corpus.io import read_treebank, write_treebank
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
