"""The bitext of `bootstrap`: a user's files, checked, parsed and aligned."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import cast

from clausewise.cache import Cache, Work
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.checks.bitext import check_bitext
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import holds_trees
from clausewise.corpus.formats.parallel.languages import LanguageChoice
from clausewise.corpus.formats.parallel.reading import BothSides
from clausewise.corpus.links import Links, check_links, read_links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import Side
from clausewise.corpus.storage import BITEXT
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.attachment import attachment_scores
from clausewise.files import StrPath
from clausewise.library.bitexts import checked_sides
from clausewise.library.parsing import OVERRULE, ParserChoice, sample_of
from clausewise.library.roles.parsers import ParserPlan
from clausewise.library.texts import Batch, Text, load, name_of
from clausewise.progress import note
from clausewise.runtime.threads import thread_map

# Two good parsers agree on about 85% of the words, and one parser with itself on nearly all.
_SAME_PARSER_LAS = 93
_MUCH_CLOSER = 1.5


@dataclass(frozen=True, eq=False)
class GivenBitext:
    """A bitext as the user gave it, source first. It is read only if the cache lacks its links."""

    names: tuple[StrPath, StrPath]
    sides: tuple[Work[Batch], Work[Batch]]
    has_raw_source: bool
    is_one_file: bool = False

    @classmethod
    def of(
        cls,
        bitext: StrPath | Sequence[Text],
        languages: tuple[str, str] | None,
        source: Scheme,
    ) -> "GivenBitext":
        texts = [bitext] if isinstance(bitext, str | PathLike) else list(bitext)
        if len(texts) == 1 and isinstance(path := texts[0], str | PathLike):
            both = Work(_read_one, Path(path), languages, source.words)
            sides = Work(_side_of, both, 0), Work(_side_of, both, 1)
            return cls((path, path), sides, has_raw_source=True, is_one_file=True)
        if len(texts) != 2:
            raise ClausewiseError("a bitext is one file with both sides, or a text for each side")
        if languages:
            raise ClausewiseError("languages can be chosen only from a TMX file or a zip")
        names = name_of(texts[0], "the source side"), name_of(texts[1], "the target side")
        first, second = (
            Work(load, Path(text)) if isinstance(text, str | PathLike) else Work.done(load(text))
            for text in texts
        )
        is_file = isinstance(texts[0], str | PathLike) and Path(texts[0]).is_file()
        is_raw = not holds_trees(names[0]) if is_file else isinstance(first.value, list)
        return cls(names, (first, second), is_raw)

    def to_check(
        self, sample: Work[Bitext], links: StrPath | Links | None, threads: int
    ) -> list[Batch]:
        """Text of both sides, to compare with the corpora: the cache's `sample`, or else all.

        Sides that are read pass the checks that need no corpus.
        """
        if sample.is_kept:
            note("Using the bitext as it was parsed and aligned before")
            kept = sample.value
            return [RoleCorpus.unlabelled(kept.source), RoleCorpus.unlabelled(kept.target)]
        note("Reading the bitext")
        sides = thread_map(lambda side: side.value, self.sides, 1 if self.is_one_file else threads)
        for name, side in zip(self.names, sides, strict=True):
            if not len(side):
                raise InputError(name, None, "has no sentences")
            if isinstance(side, list) and links is not None:
                cause = "is raw text, whose words the links cannot refer to; give CoNLL-U"
                raise InputError(name, None, cause)
        if not self.is_one_file:
            check_bitext(self.names[0], _text_of(sides[0]), self.names[1], _text_of(sides[1]))
        return sides

    def aligned(
        self,
        parsers: Sequence[ParserPlan],
        links: StrPath | Links | None,
        cache: Cache,
        threads: int,
    ) -> Work[Bitext]:
        trees = [
            Work(_trees, side, parser.choice, name=name)
            for name, side, parser in zip(self.names, self.sides, parsers, strict=True)
        ]
        given: Work[Links] | None
        if isinstance(links, str | PathLike):
            given = Work(_read_links, Path(links), *self.sides)
        else:
            given = Work(_checked_links, links, *self.sides) if links is not None else None
        return cache.keep(BITEXT, Work(_aligned, given, *trees, threads=threads))


def check_languages(
    bitext: GivenBitext,
    sides: Sequence[Batch],
    parsers: Sequence[ParserPlan],
    schemes: Sequence[Scheme],
    owners: Sequence[StrPath],
) -> None:
    """Refuse sides that are swapped, or that do not suit their language's corpus or model."""
    names = bitext.names
    for name, side, parser in zip(names, sides, parsers, strict=True):
        if isinstance(side, list) and not parser.given:
            parser.named.require(name, side)
    words = [parser.some_words(side) for parser, side in zip(parsers, sides, strict=True)]
    if parsers[1].named.check and len(words[1]) and _is_closer(schemes[1], *words):
        cause = (
            f"is closer to the role corpus's language than {names[1]}; the source side goes first"
        )
        if bitext.is_one_file:
            cause = f"its source side is closer to the language of {owners[1]} than its target side"
        raise InputError(names[0], None, cause)
    for name, side, parser, scheme, owner, forms in zip(
        names, sides, parsers, schemes, owners, words, strict=True
    ):
        if isinstance(side, RoleCorpus) and not parser.given:
            next(parser.named.suited(name, [side], scheme, str(owner)))
        elif parser.named.check and (mismatch := scheme.language_mismatch(forms)):
            raise mismatch.error(name, str(owner), OVERRULE)


def _is_closer(language: Scheme, first: Column, second: Column) -> bool:
    return language.familiarity(first) > _MUCH_CLOSER * language.familiarity(second)


def _text_of(side: Batch) -> Side:
    return side if isinstance(side, list) else side.trees


def _read_one(
    path: Path, languages: tuple[str, str] | None, source_words: dict[str, float]
) -> BothSides:
    both = checked_sides(path, LanguageChoice(languages), lenient=True)
    first, second = (
        Column.from_strings(" ".join(cast(list[str], sample_of(side))).split())
        for side in (both.source, both.target)
    )
    # Columns do not name their languages, and a user cannot swap them as easily as two files.
    if not both.names_languages and _is_closer(Scheme({}, {}, source_words), second, first):
        note(f"{path} has the source language in its second column.")
        return both.flipped()
    return both


def _side_of(both: BothSides, side: int) -> Batch:
    return (both.source, both.target)[side]


def _trees(text: Batch, choice: ParserChoice, name: StrPath) -> Treebank:
    """The side as its language's parser parses it, if there is one."""
    if isinstance(text, RoleCorpus) and (not choice.given or _is_parsed_by(choice, text)):
        return text.trees
    note(f"Parsing {len(text):,} sentences of {name}")
    return choice.parse(name, text).trees


def _is_parsed_by(choice: ParserChoice, corpus: RoleCorpus) -> bool:
    sample = cast(RoleCorpus, sample_of(corpus)).trees
    if (corpus.trees.head == NO_HEAD).any() or not len(sample.head):
        return False
    scores = attachment_scores(sample, choice.parser.reparse(sample))
    return min(scores["LAS"], scores["UPOS"], scores["lemmas"]) >= _SAME_PARSER_LAS


def _read_links(path: Path, source: RoleCorpus, target: RoleCorpus) -> Links:
    return read_links(path, source.trees, target.trees)


def _checked_links(links: Links, source: RoleCorpus, target: RoleCorpus) -> Links:
    check_links("the links", links, source.trees, target.trees)
    return links


def _aligned(links: Links | None, source: Treebank, target: Treebank, threads: int) -> Bitext:
    if links is None:
        from clausewise.alignment.aligner import align

        note("Aligning the bitext")
        links = align(source.tokens(), target.tokens(), "intersection", threads=threads)
    return Bitext(source, target, links)
