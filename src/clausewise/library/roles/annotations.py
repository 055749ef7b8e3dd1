"""The role corpora that a user trains on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from clausewise.corpus.checks.typos import likely_typos
from clausewise.corpus.formats.conversion import joined
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.parsers import ParserPlan, with_trees
from clausewise.library.texts import labelled, name_of
from clausewise.progress import note
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.inventory_files import read_inventory

Corpora = StrPath | Corpus | Sequence[StrPath | Corpus]
"""A role corpus, or several in one language and role scheme."""


@dataclass(frozen=True, eq=False)
class Annotations:
    """The user's role corpora, with their own trees, if any."""

    names: list[StrPath]
    parts: list[RoleCorpus]

    @classmethod
    def of(cls, corpora: Corpora | None) -> "Annotations":
        """The corpora, once their likely typing errors have been pointed out."""
        listed = listed_inputs(corpora)
        given = cls([name_of(one, "the corpus") for one in listed], list(map(labelled, listed)))
        counts = Counter(role for part in given.parts for role in part.roles.strings())
        for name, part in zip(given.names, given.parts, strict=True):
            for typo in likely_typos(part, counts):
                note(f"warning: {InputError(name, *typo)}")
        return given

    @property
    def name(self) -> str:
        return ", ".join(map(str, self.names))

    @property
    def scheme(self) -> Scheme:
        return Scheme.of(Treebank.concatenate([part.trees for part in self.parts]))

    def check(self, parser: ParserPlan) -> None:
        """Refuse corpora that do not suit their parser, or without one, the largest of them."""
        named = list(zip(self.names, self.parts, strict=True))
        for name, part in named:
            parser.check_language(name, part)
        if named and not parser.given:
            owner, largest = max(named, key=lambda one: len(one[1].trees.head))
            scheme = Scheme.of(largest.trees)
            for name, part in named:
                next(parser.named.suited(name, [part], scheme, str(owner)))

    def inventory(self, path: StrPath | None) -> FrameInventory | None:
        return None if path is None else read_inventory(path, RoleCorpus.concatenate(self.parts))

    def parsed(self, choice: ParserChoice) -> RoleCorpus:
        pairs = zip(self.names, self.parts, strict=True)
        return joined([with_trees(name, part, choice) for name, part in pairs])


def listed_inputs(given: Any) -> list[Any]:
    """One file or corpus, several or none, as a list."""
    return [given] if isinstance(given, str | PathLike | Corpus) else list(given or ())
