"""The source language of `bootstrap`: its role corpus or its labeller, and its parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import cast

import numpy as np

from clausewise.cache import Cache, Work
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import side_text
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus
from clausewise.library.english import PROPBANK
from clausewise.library.parsing import ParserChoice, sample_of
from clausewise.library.roles.model import RoleModel
from clausewise.library.roles.parsers import ParserPlan, with_trees
from clausewise.library.texts import Batch, labelled, name_of
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.labeller.words import Words
from clausewise.roles.methods import source_labeller

_TRIAL_LINES = 100
_LEAST_SHARE = 0.05  # of a source corpus, if it is not just the target corpus again


@dataclass(frozen=True, eq=False)
class Source:
    """A labeller that the user gave, or else a corpus to train one on."""

    name: StrPath
    given: Labeller | RoleCorpus
    is_default: bool = False

    @classmethod
    def of(cls, source: StrPath | Corpus | RoleModel | None) -> "Source":
        if source is None:
            return replace(cls.of(PROPBANK.fetch()), is_default=True)
        name = name_of(source, "the source")
        if isinstance(source, RoleModel):
            return cls(name, source.labeller)
        if isinstance(source, str | PathLike) and Path(source).is_dir():
            return cls(name, Labeller.load(source))
        return cls(name, labelled(source))

    @cached_property
    def scheme(self) -> Scheme:
        given = self.given
        return given.scheme if isinstance(given, Labeller) else Scheme.of(given.trees)

    def parser(self, named: ParserChoice, has_raw_text: bool, cache: Cache) -> ParserPlan:
        """The named parser, the model's own, or if one is needed, one from the corpus's trees."""
        if isinstance(self.given, Labeller):
            return ParserPlan(replace(named, stored=self.given.parser))
        if named.given or not (has_raw_text or self.is_default):
            return ParserPlan(named)
        trees = with_trees(self.name, self.given, named).trees
        return ParserPlan.learning(named, self.name, trees, cache)

    def check_parser(self, parser: ParserPlan, name: StrPath, side: Batch) -> None:
        """Refuse a parser whose trees the given labeller does not know."""
        if isinstance(self.given, Labeller) and parser.given:
            sample = sample_of(side)
            lines = sample if isinstance(sample, list) else side_text(sample.trees)
            next(parser.named.suited(name, [lines[:_TRIAL_LINES]], self.scheme, str(self.name)))

    def reparsed(self, parser: ParserPlan) -> Work[RoleCorpus] | None:
        if isinstance(self.given, Labeller):
            return None
        return Work(_reparsed, self.given, parser.choice, name=self.name)

    def apart_from(self, corpora: Sequence[RoleCorpus]) -> Work[RoleCorpus] | None:
        """The corpus without the sentences of `corpora`, which would flatter their estimate."""
        if isinstance(self.given, Labeller):
            cause = "is a model; with no bitext for it to label, the source must be a role corpus"
            raise InputError(self.name, None, cause)
        own = np.concatenate([sentence_keys(corpus.trees) for corpus in corpora])
        whole = with_trees(self.name, self.given, ParserChoice())
        rest = whole.select(~np.isin(sentence_keys(whole.trees), own))
        return (
            Work.done(rest) if len(rest.arguments) > _LEAST_SHARE * len(whole.arguments) else None
        )

    def labeller(self, corpus: Work[RoleCorpus] | None, seed: int, cache: Cache) -> Work[Labeller]:
        if isinstance(self.given, Labeller):
            # An encoder would take hours over a bitext.
            return Work.done(self.given.without_encoder())
        return source_labeller(cast(Work[RoleCorpus], corpus), None, seed, cache)

    def roles_and_lemmas(self) -> tuple[list[str], set[str]]:
        if isinstance(self.given, Labeller):
            return self.given.roles.scorer.labels, set(self.given.senses.inventory)
        return used_labels(self.given.roles), set(Words(self.given.trees).lemmas.vocabulary)


def _reparsed(corpus: RoleCorpus, choice: ParserChoice, name: StrPath) -> RoleCorpus:
    return with_trees(name, corpus, choice)
