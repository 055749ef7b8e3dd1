"""A user's corpora, checked and cleaned for the workflow, with a summary of what was dropped."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from clausewise.corpus.bitext import OTHER_SIDE, ParallelText, read_joined_lines, read_parallel_text
from clausewise.corpus.checks.bitext import check_bitext, check_english_first, check_in_step
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.formats.io import read_roles, read_text
from clausewise.corpus.formats.slices import sliced_files
from clausewise.corpus.formats.text import word_count
from clausewise.corpus.links import Links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.sides import Side, side_text
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import write_json, write_lines
from clausewise.settings.run import BitextFiles, BitextReading, RoleReading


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


def _lengths(side: Side) -> np.ndarray:
    if isinstance(side, Treebank):
        return side.lengths
    return np.array([word_count(line) for line in side], np.int64)


def usable_pairs(
    text: ParallelText[Side], ambiguous: list[int], max_words: int
) -> tuple[np.ndarray, dict[str, int]]:
    """The pairs that training can use, and how many it cannot for each cause."""
    shorter, longer = np.sort([_lengths(text.source), _lengths(text.target)], axis=0)
    causes = {
        "not exactly two sides": np.isin(np.arange(len(text)), ambiguous),
        "both sides empty": longer == 0,
        "one side empty": shorter == 0,
        f"over {max_words} words": longer > max_words,
    }
    usable = np.ones(len(text), np.bool_)
    dropped = {}
    for cause, applies in causes.items():
        dropped[cause] = int((usable & applies).sum())
        usable &= ~applies
    return np.flatnonzero(usable), {cause: count for cause, count in dropped.items() if count}


def read_bitext_part(
    files: BitextFiles, settings: BitextReading, folder: Path, reference: Path | None
) -> tuple[ParallelText[Side], dict[str, int]]:
    """One part of a bitext with English first, and how many pairs were dropped for each cause.

    Its English is written to `reference`, if that is given.
    """
    named = {key: Path(file) for key, file in vars(files).items() if file}
    sides = [named[key] for key in ("english", "other") if key in named]
    lines = [named[key] for key in ("both", "links", "reference") if key in named]
    ambiguous: list[int] = []
    with sliced_files(sides, lines, slice(settings.start, settings.stop), folder) as copies:
        cut = {key: copies[path] for key, path in named.items()}
        if files.both:
            is_training = settings.max_words is not None
            first, second = read_joined_lines(cut["both"], ambiguous if is_training else None)
            check_bitext(OTHER_SIDE, first, cut["both"], second)
            given = ParallelText[Side](first, second, Links.none(len(first)))
            given = given if settings.english_first else given.flipped()
            place = "first" if settings.english_first else "second"
            names = f"{files.both}, {place} column (see `english_first`)", "its other column"
        else:
            given = read_parallel_text(cut["english"], cut["other"], cut.get("links"))
            names = str(files.english), str(files.other)
        check_english_first(names[0], given.source, names[1], given.target)
        if reference:
            text = side_text(given.source)
            if files.reference:
                english, text = text, read_text(cut["reference"])
                check_in_step(names[0], english, files.reference, text)
            write_lines(reference, text)
    if not settings.max_words:
        return given, {}
    usable, dropped = usable_pairs(given, ambiguous, settings.max_words)
    return given.select(usable) if dropped else given, dropped


def read_role_part(paths: list[Path], part: str, settings: RoleReading) -> tuple[RoleCorpus, int]:
    """One part of a role corpus, and how many predicates `predicate_tags` cost it."""
    parts = [read_roles(path, settings.syntax) for path in paths]
    for path, read in zip(paths, parts, strict=True):
        if not len(read.arguments):
            raise InputError(path, None, "has no semantic roles in any layout that we read")
    given = RoleCorpus.concatenate([read.select(annotated_sentences(read)) for read in parts])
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
