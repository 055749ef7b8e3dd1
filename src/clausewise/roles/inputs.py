"""The user's files, checked before any long work starts."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clausewise.corpus.bitext import Bitext, check_parallel
from clausewise.corpus.io import read_roles, read_trees_or_text, stream_input
from clausewise.corpus.links import read_links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.roles.labeller import Given, Labeller
from clausewise.roles.mapping import StatedMapping, read_mapping
from clausewise.roles.scorers import used_labels
from clausewise.store import Bundle

if TYPE_CHECKING:
    from clausewise.syntax.base import Parser

# If the bitext has the relation of fewer of the corpus's words, their schemes differ.
_SHARED_RELATIONS = 0.5


class ParserChoice:
    """A trained parser's folder, a language for Stanza, or a model's own; opened when needed."""

    def __init__(
        self,
        folder: StrPath | None = None,
        language: str | None = None,
        stored: Bundle | None = None,
    ) -> None:
        self._choice = (folder, language, stored)
        self.given = any(part is not None for part in self._choice)

    @cached_property
    def _parser(self) -> "Parser":
        from clausewise.syntax.loading import open_parser

        return open_parser(*self._choice)

    def to_bundle(self) -> Bundle | None:
        return self._parser.to_bundle() if self.given else None

    def require(self, path: StrPath, options: str) -> None:
        if not self.given:
            raise InputError(path, None, f"is raw text, which needs a parser: give {options}")

    def parse(self, lines: list[str], threads: int) -> Treebank:
        return self._parser.parse(lines, threads)


def read_labelled(path: StrPath) -> RoleCorpus:
    corpus = read_roles(path)
    if not len(corpus.arguments):
        raise InputError(path, None, "has no labelled arguments; see docs/formats.md for layouts")
    return corpus


def read_source(path: StrPath) -> RoleCorpus | Labeller:
    return Labeller.load(path) if Path(path).is_dir() else read_labelled(path)


def read_stated_mapping(
    path: StrPath | None, source: RoleCorpus | Labeller, corpus: RoleCorpus
) -> StatedMapping:
    if path is None:
        return StatedMapping()
    known = (
        source.roles.scorer.labels if isinstance(source, Labeller) else used_labels(source.roles)
    )
    return read_mapping(path, known, used_labels(corpus.roles))


def stream_trees(
    path: StrPath, parser: ParserChoice, given: Given = "nothing", threads: int = 1
) -> Iterator[RoleCorpus]:
    """Batches to label, parsed first if the file is raw text."""
    for number, batch in enumerate(stream_input(path)):
        marked = isinstance(batch, RoleCorpus) and (
            len(getattr(batch, given, ())) or not len(batch)
        )
        if number == 0 and given != "nothing" and not marked:
            raise InputError(path, None, f"marks no {given}; use `--given nothing`")
        if isinstance(batch, RoleCorpus):
            yield batch
        else:
            parser.require(path, "--parser or --lang")
            yield RoleCorpus.unlabelled(parser.parse(batch, threads))


def read_parallel(
    paths: tuple[StrPath, StrPath],
    parsers: tuple[ParserChoice, ParserChoice],
    links: StrPath | None,
    corpus: RoleCorpus,
    threads: int = 1,
) -> Bitext:
    """Trees or raw text on each side, the second in the language of `corpus`.

    Without `links`, the two are aligned here.
    """
    sides = [read_trees_or_text(path) for path in paths]
    check_parallel(paths[0], sides[0], paths[1], sides[1])
    options = ("--source-parser or --source-lang", "--parser or --lang")
    for path, side, parser, option in zip(paths, sides, parsers, options, strict=True):
        if not len(side):
            raise InputError(path, None, "has no sentences")
        if isinstance(side, list):
            if links is not None:
                cause = "is raw text, whose words the links cannot refer to; give CoNLL-U"
                raise InputError(path, None, cause)
            parser.require(path, option)
    source, target = (
        parser.parse(side, threads) if isinstance(side, list) else side
        for side, parser in zip(sides, parsers, strict=True)
    )
    check_sides(corpus, source, target, paths)
    if links is not None:
        return Bitext(source, target, read_links(links, source, target))
    from clausewise.alignment.aligner import align

    found = align(source.tokens(), target.tokens(), method="intersection", threads=threads)
    return Bitext(source, target, found)


def check_sides(
    corpus: RoleCorpus, source: Treebank, target: Treebank, paths: tuple[StrPath, StrPath]
) -> None:
    """Refuse a bitext that is the wrong way round, or parsed in another scheme than the corpus."""
    forms = set(corpus.trees.form.compacted().vocabulary)
    shares = [side.form.matches(forms).sum() / max(len(side.head), 1) for side in (source, target)]
    if shares[0] > 1.5 * shares[1]:
        cause = (
            f"is closer to the role corpus's language than {paths[1]}; the source side goes first"
        )
        raise InputError(paths[0], None, cause)
    relations = set(target.deprel.compacted().vocabulary)
    if np.mean(corpus.trees.deprel.matches(relations)) < _SHARED_RELATIONS:
        cause = "its dependency relations are not the role corpus's; parse both with one parser"
        raise InputError(paths[1], None, cause)
