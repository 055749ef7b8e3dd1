"""Translating a file of trees or raw text, a batch at a time."""

from collections.abc import Iterator

from clausewise.corpus.io import stream_input
from clausewise.files import StrPath
from clausewise.translation.result import Result
from clausewise.translation.translator import Translator


def translate_file(
    translator: Translator,
    path: StrPath,
    system: str,
    parser_folder: StrPath | None = None,
    language: str | None = None,
    threads: int = 1,
    explain: bool = True,
) -> Iterator[Result]:
    """Raw text goes through the parser that is named, or else through the translator's own."""
    translator.system(system)
    parser = None
    for batch in stream_input(path):
        if isinstance(batch, list):
            from clausewise.syntax.loading import open_parser

            parser = parser or open_parser(parser_folder, language, translator.parts.get("parser"))
            trees = parser.parse(batch, threads)
        else:
            trees = batch.trees
        yield from translator.translate(trees, system, threads, explain)
