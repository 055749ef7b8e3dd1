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
    words_from_lemmas: bool = False,
) -> None:
    """Check a role corpus and store it as Parquet."""
    from clausewise.corpus.formats.io import write_roles
    from clausewise.workflow.steps import ingest

    corpus, dropped = ingest.read_role_part(
        files,
        "gold" if syntax == Analysis.gold else "predicted",
        predicate_tags,
        train_arguments,
        part,
    )
    if not len(corpus.arguments):
        cause = f"no arguments are left for `{part}` after `predicate_tags` and `train_arguments`"
        raise InputError(files[0], None, cause)
    write_roles(output, ingest.with_lemmas_as_words(corpus) if words_from_lemmas else corpus)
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
    from clausewise.corpus.checks.bitext import check_english_first, check_parallel
    from clausewise.corpus.formats.io import read_raw_text
    from clausewise.corpus.formats.slices import sliced_files
    from clausewise.corpus.links import write_links
    from clausewise.files import write_lines
    from clausewise.workflow.steps import ingest

    is_joined = len(files) == 1
    lines = [path for path in (*(files if is_joined else ()), links, reference) if path]
    with sliced_files([] if is_joined else files, lines, slice(start, stop), summary.parent) as cut:
        first, last = cut[files[0]], cut[files[-1]]
        if is_joined:
            given = ingest.ParallelText.from_one_file(first, english_first, max_words > 0)
            place = "first" if english_first else "second"
            names = f"{files[0]}, {place} column (see `english_first`)", "its other column"
        else:
            given = ingest.ParallelText.from_two_files(first, last, links and cut[links])
            names = str(files[0]), str(files[1])
        check_english_first(names[0], given.english, names[1], given.other)
        if reference_output:
            text = read_raw_text(cut[reference]) if reference else ingest.side_text(given.english)
            check_parallel(files[0], given.english, reference or files[0], text)
            write_lines(reference_output, text)
    bitext, dropped = given, dict[str, int]()
    if max_words:
        usable, dropped = given.usable_pairs(max_words)
        bitext = given.select(usable) if dropped else given
    if not len(bitext.english):
        raise InputError(files[0], None, "has no usable sentence pairs")
    if links_output and bitext.links is not None:
        write_links(links_output, bitext.links)
    ingest.write_side(english, bitext.english)
    ingest.write_side(other, bitext.other)
    counts = len(given.english), len(bitext.english)
    ingest.Summary(name, "sentence pairs", *counts, dropped).write(summary)


def check_corpora(
    config: Annotated[str, typer.Argument(help="The run's config, as JSON.")],
) -> None:
    """Compare a run's corpora with each other, for leaks, swapped sides and other schemes."""
    import json

    from clausewise.workflow import checks
    from clausewise.workflow.paths import RunPaths

    checks.check_corpora(RunPaths(json.loads(config)))


def import_text(files: list[Path], output: Annotated[Path, typer.Option()]) -> None:
    """Check treebanks, or one monolingual text, and store them as Parquet or as clean lines."""
    from clausewise.corpus.formats.io import read_raw_text, read_treebank, write_treebank
    from clausewise.corpus.treebank import Treebank
    from clausewise.files import write_lines

    if output.suffix == ".parquet":
        write_treebank(output, Treebank.concatenate([read_treebank(f, "gold") for f in files]))
    else:
        write_lines(output, (line for f in files for line in read_raw_text(f) if line.strip()))


def sentence_text(trees: Path, output: Annotated[Path, typer.Option()]) -> None:
    """Write the text of each tree on a line."""
    from clausewise.corpus.formats.io import read_treebank
    from clausewise.files import write_lines

    write_lines(output, (sentence.text() for sentence in read_treebank(trees)))


def download(
    url: str,
    output: Annotated[Path, typer.Option(help="The file, or the folder for an archive's members.")],
    member: list[str] | None = None,
    checksum: Annotated[str | None, typer.Option(help="As sha256:HEX or md5:HEX.")] = None,
) -> None:
    """Download a corpus."""
    from clausewise.corpus.formats.download import download_corpus

    download_corpus(url, output, member or [], checksum)


def register(app: typer.Typer, steps: typer.Typer) -> None:
    for command in (
        import_roles,
        import_bitext,
        check_corpora,
        import_text,
        sentence_text,
        download,
    ):
        steps.command()(command)
