"""The steps that bring corpora in."""

from pathlib import Path

from clausewise.errors import InputError
from clausewise.files import write_lines
from clausewise.settings.methods import Seeded
from clausewise.settings.run import BitextFiles, BitextReading, Config, Download, RoleReading


def demo_data(folder: Path, settings: Seeded) -> None:
    from clausewise.demo.generate import write_demo

    write_demo(folder, settings.seed)


def download(place: Path, settings: Download) -> None:
    from clausewise.corpus.formats.download import download_corpus

    download_corpus(settings.url, place, list(settings.members), settings.checksum)


def download_propbank() -> None:
    from clausewise.library.english import PROPBANK

    PROPBANK.fetch()


def check_corpora(
    config: Config, receipt: Path | None = None, requested: tuple[str, ...] = ()
) -> None:
    from clausewise.workflow.checks import corpora
    from clausewise.workflow.paths import RunPaths

    paths = RunPaths(config)
    if paths.propbank in paths.user_files() and Path(paths.propbank).exists():
        download_propbank()  # which checks a file that the user has put there
    corpora.check_corpora(paths, requested)
    if receipt:
        write_lines(receipt, [])


def import_roles(
    files: list[Path],
    corpus: Path,
    summary: Path,
    language: str,
    part: str,
    settings: RoleReading,
    treebanks: dict[Path, Path] | None = None,
) -> None:
    from clausewise.corpus.formats.io import write_roles
    from clausewise.workflow.steps import ingest

    read, dropped = ingest.read_role_part(files, part, settings, treebanks or {})
    if not len(read.arguments):
        cause = f"no arguments are left for `{part}` after `predicate_tags` and `train_arguments`"
        raise InputError(files[0], None, cause)
    write_roles(corpus, read)
    kept, causes = len(read.predicates), {"other part of speech": dropped} if dropped else {}
    name = f"{language} roles, {part}"
    ingest.Summary(name, "predicates", kept + dropped, kept, causes).write(summary)


def import_bitext(
    files: BitextFiles,
    english: Path,
    other: Path,
    summary: Path,
    name: str,
    settings: BitextReading,
    links: Path | None = None,
    reference: Path | None = None,
) -> None:
    """Check a bitext, and store each side as Parquet or as clean lines."""
    from clausewise.corpus.formats.io import write_side
    from clausewise.corpus.links import write_links
    from clausewise.workflow.steps import ingest

    bitext, dropped = ingest.read_bitext_part(files, settings, summary.parent, reference)
    if not len(bitext):
        raise InputError(files.english or str(files.both), None, "has no usable sentence pairs")
    if links and files.links:
        write_links(links, bitext.links)
    write_side(english, bitext.source)
    write_side(other, bitext.target)
    counts = len(bitext) + sum(dropped.values()), len(bitext)
    ingest.Summary(name, "sentence pairs", *counts, dropped).write(summary)


def import_text(files: list[Path], text: Path) -> None:
    """Check treebanks, or one monolingual text, and store them as Parquet or as clean lines."""
    from clausewise.corpus.formats.io import read_raw_text, read_treebank, write_treebank
    from clausewise.corpus.treebank import Treebank

    if text.suffix == ".parquet":
        write_treebank(text, Treebank.concatenate([read_treebank(f, "gold") for f in files]))
    else:
        write_lines(text, (line for f in files for line in read_raw_text(f) if line.strip()))


def sentence_text(trees: Path, text: Path) -> None:
    from clausewise.corpus.formats.io import read_text

    write_lines(text, read_text(trees))
