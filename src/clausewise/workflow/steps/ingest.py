"""A user's corpora, checked and cleaned for the workflow, with a summary of what was dropped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from clausewise.corpus.bitext import ParallelText, read_parallel_text
from clausewise.corpus.checks.bitext import check_english_side, check_in_step, check_parallel
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.formats.conversion import joined
from clausewise.corpus.formats.io import read_roles, read_text
from clausewise.corpus.formats.parallel.languages import LanguageChoice
from clausewise.corpus.formats.parallel.reading import BothSides, read_both_sides
from clausewise.corpus.formats.slices import sliced_files
from clausewise.corpus.links import Links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.sides import Side, side_text
from clausewise.corpus.usable import usable_pairs
from clausewise.errors import InputError
from clausewise.files import write_json, write_lines
from clausewise.settings.run import ENGLISH, BitextFiles, BitextReading, RoleReading


@dataclass
class Summary:
    """How much of a corpus was read and kept, and why the rest was dropped."""

    corpus: str
    unit: str
    read: int
    kept: int
    dropped: dict[str, int] = field(default_factory=dict)

    def write(self, path: Path) -> None:
        write_json(path, asdict(self))


def read_bitext_part(
    files: BitextFiles, settings: BitextReading, folder: Path, reference: Path | None
) -> tuple[ParallelText[Side], dict[str, int]]:
    """One part of a bitext with English first, and how many pairs were dropped for each cause.

    Its English is written to `reference`, if that is given.
    """
    ambiguous: Sequence[int] = ()
    dropped = {}
    if files.both:
        sides = read_one_file(files.both, settings)
        given, text = _checked_sides(sides, settings, files.reference)
        ambiguous = sides.ambiguous
        if sides.skipped and len(given) == sides.total:
            dropped["one language missing"] = sides.skipped
    else:
        given, text = _read_two_files(files, settings, folder)
    if reference:
        write_lines(reference, text or side_text(given.source))
    if not settings.max_words:
        return given, dropped
    usable, unusable = usable_pairs(given, ambiguous, settings.max_words)
    return usable, dropped | unusable


def read_one_file(file: str, settings: BitextReading) -> BothSides:
    """A slice of a file with both sides, English first."""
    codes = None if settings.first == ENGLISH else (settings.first, str(settings.language))
    named, option = settings.languages or codes, "languages: [{}, {}]"
    choice = LanguageChoice(named, settings.language, option, optional=not settings.languages)
    wanted = slice(settings.start, settings.stop)
    sides = read_both_sides(file, choice, wanted, lenient=bool(settings.max_words))
    return sides if settings.english_first or sides.names_languages else sides.flipped()


_WithReference = tuple[ParallelText[Side], list[str] | None]


def _checked_sides(
    sides: BothSides, settings: BitextReading, reference: str | None
) -> _WithReference:
    sides.check()
    name, other = (f"{sides.path}, {_side_name(sides, settings, side)}" for side in (0, 1))
    check_english_side(
        (settings.first, settings.language), (name, sides.source), (other, sides.target)
    )
    text = None
    if reference:
        text = read_text(reference)
        check_parallel(sides.path, range(sides.total), reference, text)
        text = text[settings.start : settings.stop]
        check_in_step(name, sides.source, reference, text)
    return ParallelText[Side](sides.source, sides.target, Links.none(len(sides.source))), text


def _side_name(sides: BothSides, settings: BitextReading, side: int) -> str:
    if sides.names_languages:
        return f"its side in `{(settings.first, settings.language)[side]}`"
    place = "first" if settings.english_first != side else "second"
    return f"{place} column (see `english_first` or `source_first`)"


def _read_two_files(files: BitextFiles, settings: BitextReading, folder: Path) -> _WithReference:
    named = {key: Path(file) for key, file in vars(files).items() if file}
    sides = [named["english"], named["other"]]
    lines = [named[key] for key in ("links", "reference") if key in named]
    with sliced_files(sides, lines, slice(settings.start, settings.stop), folder) as copies:
        cut = {key: copies[path] for key, path in named.items()}
        given = read_parallel_text(cut["english"], cut["other"], cut.get("links"))
        codes = settings.first, settings.language
        check_english_side(codes, (sides[0], given.source), (sides[1], given.target))
        if not files.reference:
            return given, None
        text = read_text(cut["reference"])
        check_in_step(sides[0], side_text(given.source), files.reference, text)
        return given, text


def read_role_part(
    paths: list[Path], part: str, settings: RoleReading, treebanks: Mapping[Path, Path]
) -> tuple[RoleCorpus, int]:
    """One part of a role corpus, and how many predicates `predicate_tags` cost it."""
    parts = [read_roles(path, settings.syntax, True, treebanks.get(path)) for path in paths]
    for path, read in zip(paths, parts, strict=True):
        if not len(read.arguments):
            raise InputError(path, None, "has no semantic roles in any layout that we read")
    given = joined([read.select(annotated_sentences(read)) for read in parts])
    tags = given.trees.upos.take(given.predicates)
    corpus = given.select_predicates(tags.satisfies(re.compile(settings.predicate_tags).match))
    dropped = len(given.predicates) - len(corpus.predicates)
    if settings.words_from_lemmas:
        corpus = replace(corpus, trees=replace(corpus.trees, form=corpus.trees.lemma))
    if settings.train_arguments and part != "ood":
        return split_by_arguments(corpus, settings.train_arguments)[part], 0
    return corpus, dropped


def split_by_arguments(corpus: RoleCorpus, train_arguments: int) -> dict[str, RoleCorpus]:
    """The 2013 paper's split (section 3.2): training data first, and the rest in two halves."""
    before = corpus.argument_offsets[corpus.predicate_offsets[:-1]]
    middle = (train_arguments + len(corpus.arguments)) / 2
    part = (before >= train_arguments).astype(int) + (before >= max(middle, train_arguments))
    return {name: corpus.select(part == i) for i, name in enumerate(["train", "dev", "test"])}
