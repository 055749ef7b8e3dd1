"""A language's parser for training a labeller: one that the user names, or one from a treebank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import regex

from clausewise.cache import Cache, Work, as_bundle
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.sides import side_text
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.library.parsing import OVERRULE, ParserChoice, sample_of
from clausewise.library.texts import Batch
from clausewise.progress import note
from clausewise.runtime.extras import require_extra
from clausewise.syntax.loading import parser_from_bundle
from clausewise.syntax.parser import Parser

_STORAGE = as_bundle("parser", parser_from_bundle)
_WORD = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True, eq=False)
class ParserPlan:
    """The parser that a language will have. It answers quick checks before any is trained."""

    named: ParserChoice
    name: StrPath = "the treebank"
    trees: Treebank | None = None
    trained: Work[Parser] | None = None

    @classmethod
    def of(
        cls,
        named: ParserChoice,
        treebanks: Sequence[StrPath],
        cache: Cache,
        text: Work[Batch] | None = None,
    ) -> "ParserPlan":
        """The `named` parser, or else one that learns from `treebanks` and unlabelled `text`."""
        if not treebanks:
            return cls(named)
        if named.given:
            raise ClausewiseError("give a parser or a treebank to train one on, not both")
        trees = Treebank.concatenate([read_treebank(path, "gold") for path in treebanks])
        return cls.learning(named, ", ".join(map(str, treebanks)), trees, cache, text)

    @classmethod
    def learning(
        cls,
        unnamed: ParserChoice,
        name: StrPath,
        trees: Treebank,
        cache: Cache,
        text: Work[Batch] | None = None,
    ) -> "ParserPlan":
        training = Work(_train_parser, trees, text, name=name, cached=cache.enabled)
        trained = cache.keep(_STORAGE, training)
        if not trained.is_kept:
            purpose = f"With no ready parser, one is trained on {name}. That"
            require_extra("torch", "train-parser", purpose)
        return cls(unnamed, name, trees, trained)

    @property
    def given(self) -> bool:
        return self.named.given or self.trained is not None

    @cached_property
    def choice(self) -> Work[ParserChoice]:
        if self.trained is None:
            return Work.done(self.named)
        return Work(_with_parser, self.trained, unnamed=self.named)

    @cached_property
    def _treebank_scheme(self) -> Scheme | None:
        return None if self.trees is None else Scheme.of(self.trees)

    def some_words(self, text: Batch) -> Column:
        """Enough words to tell the text's language by; none if only a new tokeniser could tell."""
        sample = sample_of(text)
        if self.trees is None or not isinstance(sample, list):
            return self.named.some_words(sample)
        joined = self.trees.misc.satisfies(lambda cell: NO_SPACE in cell)
        return Column.from_strings(_WORD.findall(" ".join(sample)) if joined.mean() < 0.5 else [])

    def check_language(self, name: StrPath, text: Batch) -> None:
        """Refuse text in another language than the treebank, before the parser is trained."""
        if not self.named.check or self._treebank_scheme is None:
            return
        if mismatch := self._treebank_scheme.language_mismatch(self.some_words(text)):
            raise mismatch.error(name, f"the treebank {self.name}", OVERRULE)


def _train_parser(trees: Treebank, text: Batch | None, name: StrPath, cached: bool) -> Parser:
    from clausewise.syntax.fast.training import train_parser

    lines = side_text(text.trees) if isinstance(text, RoleCorpus) else text or []
    once = ", and is done once" * cached
    note(f"Training a parser on the {len(trees):,} trees of {name}. This takes minutes{once}.")
    return train_parser(trees, lines)


def _with_parser(parser: Parser, unnamed: ParserChoice) -> ParserChoice:
    return replace(unnamed, stored=parser.to_bundle())


def with_trees(name: StrPath, corpus: RoleCorpus, choice: ParserChoice) -> RoleCorpus:
    """A model does best on the trees that it will be given, which are the parser's."""
    if choice.given:
        return choice.parse(name, corpus)
    return next(choice.suited(name, [corpus], Scheme({}, {}, {}), "training"))
