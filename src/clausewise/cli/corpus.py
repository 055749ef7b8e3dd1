"""Workflow steps that bring corpora in."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from clausewise.errors import InputError


class Analysis(StrEnum):
    predicted = "predicted"
    gold = "gold"


def import_roles(
    files: list[Path],
    output: Annotated[Path, typer.Option()],
    summary: Annotated[Path, typer.Option()],
    name: Annotated[str, typer.Option(help="What the summary calls this corpus.")],
    syntax: Analysis = Analysis.predicted,
    predicate_tags: str = "",
    train_arguments: Annotated[int, typer.Option(help="Split the files, and take --part.")] = 0,
    part: str = "train",
) -> None:
    """Check a role corpus and store it as Parquet."""
    from clausewise.corpus import ingest
    from clausewise.corpus.io import write_roles

    given = ingest.read_labelled(files, "gold" if syntax == Analysis.gold else "predicted")
    corpus = ingest.keep_predicates_tagged(given, predicate_tags)
    if train_arguments:
        corpus = ingest.split_by_arguments(corpus, train_arguments)[part]
        dropped = 0
    else:
        dropped = len(given.predicates) - len(corpus.predicates)
    if not len(corpus.arguments):
        cause = f"no arguments are left for `{part}` after `predicate_tags` and `train_arguments`"
        raise InputError(files[0], None, cause)
    write_roles(output, corpus)
    kept = len(corpus.predicates)
    causes = {"other part of speech": dropped} if dropped else {}
    ingest.Summary(name, "predicates", kept + dropped, kept, causes).write(summary)


def import_bitext(
    files: Annotated[list[Path], typer.Argument(help="English, then the other side; or one file.")],
    english: Annotated[Path, typer.Option()],
    other: Annotated[Path, typer.Option()],
    summary: Annotated[Path, typer.Option()],
    name: Annotated[str, typer.Option(help="What the summary calls this corpus.")],
    english_first: bool = True,
    links: Path | None = None,
    links_output: Path | None = None,
    reference: Path | None = None,
    reference_output: Path | None = None,
    start: int | None = None,
    stop: int | None = None,
    max_words: Annotated[int, typer.Option(help="For training text: drop unusable pairs.")] = 0,
) -> None:
    """Check a bitext, and store each side as Parquet or as clean lines."""
    import numpy as np

    from clausewise.corpus import ingest
    from clausewise.corpus.bitext import check_parallel
    from clausewise.corpus.io import read_raw_text
    from clausewise.corpus.links import write_links
    from clausewise.files import write_lines

    if len(files) == 1:
        given = ingest.ParallelText.from_one_file(files[0], english_first, max_words > 0)
    else:
        given = ingest.ParallelText.from_two_files(files[0], files[1], links)
    wanted = np.arange(len(given.english))[start:stop]
    bitext = given if len(wanted) == len(given.english) else given.select(wanted)
    dropped: dict[str, int] = {}
    if max_words:
        usable, dropped = bitext.usable_pairs(max_words)
        bitext = bitext.select(usable) if dropped else bitext
    if not len(bitext.english):
        raise InputError(files[0], None, "has no usable sentence pairs")
    if reference_output:
        text = read_raw_text(reference) if reference else ingest.side_text(given.english)
        check_parallel(files[0], given.english, reference or files[0], text)
        write_lines(reference_output, text[start:stop])
    if links_output and bitext.links is not None:
        write_links(links_output, bitext.links)
    ingest.write_side(english, bitext.english)
    ingest.write_side(other, bitext.other)
    ingest.Summary(name, "sentence pairs", len(wanted), len(bitext.english), dropped).write(summary)


def import_text(files: list[Path], output: Annotated[Path, typer.Option()]) -> None:
    """Check treebanks, or one monolingual text, and store them as Parquet or as clean lines."""
    from clausewise.corpus.io import read_raw_text, read_treebank, write_treebank
    from clausewise.corpus.treebank import Treebank
    from clausewise.files import write_lines

    if output.suffix == ".parquet":
        write_treebank(output, Treebank.concatenate([read_treebank(f, "gold") for f in files]))
    else:
        write_lines(output, (line for f in files for line in read_raw_text(f) if line.strip()))


def sentence_text(trees: Path, output: Annotated[Path, typer.Option()]) -> None:
    """Write the text of each tree on a line."""
    from clausewise.corpus.io import read_treebank
    from clausewise.files import write_lines

    write_lines(output, (sentence.text() for sentence in read_treebank(trees)))


def download(
    url: str,
    output: Annotated[Path, typer.Option(help="The file, or the folder for an archive's members.")],
    member: list[str] | None = None,
    checksum: Annotated[str | None, typer.Option(help="As sha256:HEX or md5:HEX.")] = None,
) -> None:
    """Download a corpus."""
    from clausewise.corpus.download import download_corpus

    download_corpus(url, output, member or [], checksum)


def register(app: typer.Typer, steps: typer.Typer) -> None:
    for command in (import_roles, import_bitext, import_text, sentence_text, download):
        steps.command()(command)
