"""The steps that train parsers and parse."""

from pathlib import Path

from clausewise.corpus.formats.io import read_raw_text, read_treebank, write_roles, write_treebank
from clausewise.corpus.treebank import Treebank
from clausewise.files import write_lines
from clausewise.library import parsing
from clausewise.settings.methods import ParserSettings, Shards, Teaching


def fetch_stanza(language: str, model: Path) -> None:
    """Download Stanza's models, and write a parser folder that stands for them."""
    from clausewise.syntax.loading import save_parser
    from clausewise.syntax.stanza_parser import StanzaParser

    parser = StanzaParser(language)
    parser.load()
    save_parser(model, parser)


def name_spacy(pipeline: str, model: Path) -> None:
    """Write a parser folder that stands for a spaCy pipeline."""
    from clausewise.syntax.loading import load_parser, save_parser

    save_parser(model, load_parser(pipeline))


def teacher_trees(model: Path, texts: list[Path], trees: Path, settings: Teaching) -> None:
    parsing.teach_parser(texts, None, model, settings.teacher_lines, settings.seed).write(trees)


def train_parser(
    trees: Path, texts: list[Path], held_out: list[Path], model: Path, settings: ParserSettings
) -> None:
    parsing.train_parser([trees], model, texts, held_out, settings)


def split_text(text: Path, shards: Path, settings: Shards) -> None:
    """At least one file, named so that the names sort in the order of the text."""
    lines, size = read_raw_text(text), settings.shard_lines
    for number, start in enumerate(range(0, max(1, len(lines)), size)):
        write_lines(shards / f"{number:06}.txt", lines[start : start + size])


def parse_shard(model: Path, text: Path, trees: Path, threads: int) -> None:
    """Parse one shard as raw text, whatever its lines look like."""
    write_roles(
        trees, parsing.ParserChoice(model, threads=threads).parse(text, read_raw_text(text))
    )


def join_shards(shards: list[Path], trees: Path) -> None:
    write_treebank(trees, Treebank.concatenate([read_treebank(shard) for shard in shards]))


def reparse_roles(model: Path, given: Path, corpus: Path, threads: int) -> None:
    parsing.parse(given, model=model, threads=threads).write(corpus)
