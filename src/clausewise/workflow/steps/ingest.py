"""A user's corpora, checked and cleaned for the workflow, with a summary of what was dropped."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from clausewise.corpus.bitext import OTHER_SIDE, read_joined_lines
from clausewise.corpus.checks.bitext import check_bitext, check_english_first, check_in_step
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.formats.io import (
    read_roles,
    read_text,
    read_trees_or_text,
)
from clausewise.corpus.formats.slices import Side, select_side, side_text, sliced_files
from clausewise.corpus.formats.text import word_count
from clausewise.corpus.links import Links, read_links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import write_json, write_lines
from clausewise.runtime.threads import thread_map
from clausewise.settings.run import BitextFiles, BitextReading, RoleReading


@dataclass
class Summary:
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


@dataclass
class ParallelText:
    """A bitext as the user gave it, English first."""

    english: Side
    other: Side
    links: Links | None = None
    ambiguous: list[int] = field(default_factory=list)

    @classmethod
    def from_two_files(cls, english: Path, other: Path, links: Path | None) -> "ParallelText":
        first, second = thread_map(read_trees_or_text, (english, other), 2)
        check_bitext(english, first, other, second)
        if links is None:
            return cls(first, second)
        if not isinstance(first, Treebank) or not isinstance(second, Treebank):
            cause = "links need CoNLL-U on both sides, since parsing raw text changes its words"
            raise InputError(links, None, cause)
        return cls(first, second, read_links(links, first, second))

    @classmethod
    def from_one_file(cls, path: Path, english_first: bool, training: bool) -> "ParallelText":
        ambiguous: list[int] = []
        first, second = read_joined_lines(path, ambiguous if training else None)
        check_bitext(OTHER_SIDE, first, path, second)
        english, other = (first, second) if english_first else (second, first)
        return cls(english, other, ambiguous=ambiguous)

    def select(self, pairs: np.ndarray) -> "ParallelText":
        return ParallelText(
            select_side(self.english, pairs),
            select_side(self.other, pairs),
            None if self.links is None else self.links.select(pairs),
            np.flatnonzero(np.isin(pairs, self.ambiguous)).tolist(),
        )

    def usable_pairs(self, max_words: int) -> tuple[np.ndarray, dict[str, int]]:
        """The pairs that training can use, and how many it cannot for each cause."""
        english, other = _lengths(self.english), _lengths(self.other)
        causes = {
            "not exactly two sides": np.isin(np.arange(len(english)), self.ambiguous),
            "both sides empty": np.maximum(english, other) == 0,
            "one side empty": np.minimum(english, other) == 0,
            f"over {max_words} words": np.maximum(english, other) > max_words,
        }
        usable = np.ones(len(english), np.bool_)
        dropped = {}
        for cause, applies in causes.items():
            dropped[cause] = int((usable & applies).sum())
            usable &= ~applies
        return np.flatnonzero(usable), {cause: count for cause, count in dropped.items() if count}


def read_bitext_part(
    files: BitextFiles, settings: BitextReading, folder: Path, reference: Path | None
) -> ParallelText:
    """One part of a bitext, checked. Its English is written to `reference`, if that is given."""
    named = {key: Path(file) for key, file in vars(files).items() if file}
    sides = [named[key] for key in ("english", "other") if key in named]
    lines = [named[key] for key in ("both", "links", "reference") if key in named]
    with sliced_files(sides, lines, slice(settings.start, settings.stop), folder) as copies:
        cut = {key: copies[path] for key, path in named.items()}
        if files.both:
            training = settings.max_words is not None
            given = ParallelText.from_one_file(cut["both"], settings.english_first, training)
            place = "first" if settings.english_first else "second"
            names = f"{files.both}, {place} column (see `english_first`)", "its other column"
        else:
            given = ParallelText.from_two_files(cut["english"], cut["other"], cut.get("links"))
            names = str(files.english), str(files.other)
        check_english_first(names[0], given.english, names[1], given.other)
        if reference:
            text = side_text(given.english)
            if files.reference:
                english, text = text, read_text(cut["reference"])
                check_in_step(names[0], english, files.reference, text)
            write_lines(reference, text)
    return given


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
