"""The steps that link words. Each writes both ways of joining the two directions."""

from pathlib import Path

from clausewise.alignment import aligner as aligners
from clausewise.alignment.external import run_fast_align
from clausewise.corpus.bitext import read_parallel_tokens
from clausewise.corpus.links import read_links, write_links
from clausewise.settings.methods import Alignment


def train_aligner(
    english: Path, other: Path, aligner: Path, settings: Alignment, threads: int
) -> None:
    sides = read_parallel_tokens(english, other)
    aligners.train_aligner(*sides, settings.model, threads).save(aligner)


def link_words(
    english: Path,
    other: Path,
    aligner: list[Path],
    intersection: Path,
    grown: Path,
    settings: Alignment,
    threads: int,
) -> None:
    """Link with the saved aligner, or with fast_align if none is given."""
    sides = read_parallel_tokens(english, other, threads)
    if aligner:
        choices = aligners.load_aligner(aligner[0]).align(*sides, threads, (english, other))
    else:
        choices = run_fast_align(str(settings.fast_align), *sides, threads)
    write_links(intersection, choices.symmetrised("intersection"))
    write_links(grown, choices.symmetrised("grow-diag-final-and"))


def import_links(english: Path, other: Path, links: Path, intersection: Path, grown: Path) -> None:
    """Check the user's own links against the two sides, and copy them."""
    checked = read_links(links, *read_parallel_tokens(english, other))
    for output in (intersection, grown):
        write_links(output, checked)
