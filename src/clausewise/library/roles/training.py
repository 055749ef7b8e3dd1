"""Training role labellers, from a user's files that are checked before the long work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from clausewise.cache import Cache
from clausewise.corpus.checks.typos import likely_typos
from clausewise.corpus.column import Column
from clausewise.corpus.formats.conversion import joined
from clausewise.corpus.links import Links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Batch, Corpus, Text, labelled, name_of, sources_of
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.bitexts import GivenBitext, check_languages
from clausewise.library.roles.model import RoleModel
from clausewise.library.roles.parsers import ParserPlan, with_trees
from clausewise.library.roles.source import Source
from clausewise.progress import note
from clausewise.roles import methods
from clausewise.roles.bootstrap.mapping import StatedMapping, read_mapping
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.inventory_files import read_inventory
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.labeller.words import Words
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import JointInference, RoleMethod, RoleTraining, Seeded, select

Corpora = StrPath | Corpus | Sequence[StrPath | Corpus]
"""A role corpus, or several in one language and role scheme."""

_OPTIONS = "--parser, --lang or --treebank"
_SOURCE_OPTIONS = "--source-parser or --source-lang"


def train(
    corpus: Corpora,
    partial: bool | None = None,
    seed: int = Seeded.seed,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    treebank: StrPath | Sequence[StrPath] = (),
    frames: StrPath | None = None,
    threads: int | None = None,
    check: bool = True,
    cache: bool = True,
) -> RoleModel:
    """A labeller from the corpus alone. `partial`: only some of its predicates are labelled.

    A `parser`, Stanza's for `lang`, or one trained on a `treebank`, parses the corpus again, and
    lets the model take raw text. `frames` is an inventory that limits the senses and roles.
    """
    given = _Annotations.of(corpus)
    named = ParserChoice(parser, lang, None, threads, check, _OPTIONS)
    plan = ParserPlan.of(named, _listed(treebank), Cache(cache))
    given.check(plan)
    inputs = sources_of(*_listed(corpus), *_listed(treebank), frames)
    return _train_alone(given, plan, partial, seed, inputs, given.inventory(frames))


def english_labeller(
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    seed: int = Seeded.seed,
    threads: int | None = None,
    cache: bool = True,
) -> RoleModel:
    """A labeller of raw English text, trained on PropBank data that is downloaded once."""
    source = Source.of(None)
    named = ParserChoice(parser, lang, None, threads)
    given = _Annotations([source.name], [cast(RoleCorpus, source.given)])
    plan = source.parser(named, True, Cache(cache))
    return _train_alone(given, plan, False, seed, sources_of(source.name))


def _train_alone(
    given: "_Annotations",
    parser: ParserPlan,
    partial: bool | None,
    seed: int,
    sources: list[Path],
    inventory: FrameInventory | None = None,
) -> RoleModel:
    choice = parser.choice.value
    trained = methods.train(
        given.parsed(choice), partial, seed, choice.threads or available_cores(), inventory
    )
    return RoleModel(replace(trained.labeller, parser=choice.to_bundle()), trained, sources)


def bootstrap(
    corpus: Corpora,
    source: StrPath | Corpus | RoleModel | None = None,
    bitext: StrPath | Sequence[Text] = (),
    links: StrPath | Links | None = None,
    method: RoleMethod = RoleTraining.method,
    mapping: StrPath | None = None,
    partial: bool | None = None,
    seed: int = Seeded.seed,
    threads: int | None = None,
    *,
    encoder: str | None = None,
    joint: JointInference = JointInference(),
    parser: StrPath | None = None,
    lang: str | None = None,
    treebank: StrPath | Sequence[StrPath] = (),
    frames: StrPath | None = None,
    source_parser: StrPath | None = None,
    source_lang: str | None = None,
    languages: tuple[str, str] | None = None,
    check: bool = True,
    cache: bool = True,
) -> RoleModel:
    """A labeller from a small corpus, a source language's corpus or model, and their bitext.

    The source is English PropBank unless one is given. The bitext is one file, or two texts with
    the source language first. It is aligned if `links` is not given. Where a language has a
    parser, all its text is parsed by it, so that the trees are alike. `joint` has the settings of
    the method `paper`. Work that the corpus cannot change is kept in the `cache` for next time.
    """
    chosen, cores = methods.choose(method, encoder, joint.rounds), threads or available_cores()
    given, store = _Annotations.of(corpus), Cache(cache)
    teacher = Source.of(source)
    text = GivenBitext.of(bitext, languages, teacher.scheme, cores)
    named = (
        ParserChoice(source_parser, source_lang, None, cores, check, _SOURCE_OPTIONS),
        ParserChoice(parser, lang, None, cores, check, _OPTIONS),
    )
    parsers = (
        teacher.parser(named[0], text.has_raw_source, store),
        ParserPlan.of(named[1], _listed(treebank), store, text.sides[1]),
    )
    aligned = text.aligned(parsers, links, store, cores)
    source_corpus = teacher.reparsed(parsers[0])
    offered = methods.SourceLanguage(
        teacher.labeller(source_corpus, seed, store), aligned, source_corpus, store
    )

    given.check(parsers[1])
    if offered.sample.is_kept:
        note("Using the bitext as it was parsed and aligned before")
        sample = offered.sample.value
        sides: list[Batch] = [
            RoleCorpus.unlabelled(sample.source),
            RoleCorpus.unlabelled(sample.target),
        ]
    else:
        sides = text.read(links, cores)
    schemes, owners = (teacher.scheme, given.scheme), (teacher.name, given.names[0])
    check_languages(text.names, sides, parsers, schemes, owners)
    teacher.check_parser(parsers[0], text.names[0], sides[0])
    stated = _stated_mapping(mapping, teacher, given, text) if mapping else StatedMapping()
    inventory = given.inventory(frames)

    choice = parsers[1].choice.value
    settings = select(Bootstrapping, joint, mapping=stated, seed=seed)
    trained = methods.bootstrap(
        given.parsed(choice), offered, chosen, settings, partial, cores, inventory
    )
    labeller = replace(trained.labeller, parser=choice.to_bundle())
    inputs = *_listed(corpus), source, *_listed(bitext), *_listed(treebank), frames, mapping, links
    return RoleModel(labeller, trained, sources_of(*inputs))


@dataclass(frozen=True, eq=False)
class _Annotations:
    """The user's role corpora, with their own trees, if any."""

    names: list[StrPath]
    parts: list[RoleCorpus]

    @classmethod
    def of(cls, corpora: Corpora) -> "_Annotations":
        """The corpora, once their likely typing errors have been pointed out."""
        if not (listed := _listed(corpora)):
            raise ClausewiseError("name at least one role corpus")
        given = cls([name_of(one, "the corpus") for one in listed], list(map(labelled, listed)))
        counts = Counter(role for part in given.parts for role in part.roles.strings())
        for name, part in zip(given.names, given.parts, strict=True):
            for typo in likely_typos(part, counts):
                note(f"warning: {InputError(name, *typo)}")
        return given

    @property
    def scheme(self) -> Scheme:
        return Scheme.of(Treebank.concatenate([part.trees for part in self.parts]))

    def check(self, parser: ParserPlan) -> None:
        """Refuse corpora that do not suit their parser, or without one, the largest of them."""
        largest = int(np.argmax([len(part.trees.head) for part in self.parts]))
        scheme = Scheme.of(self.parts[largest].trees)
        for name, part in zip(self.names, self.parts, strict=True):
            parser.check_language(name, part)
            if not parser.given:
                next(parser.named.suited(name, [part], scheme, str(self.names[largest])))

    def inventory(self, path: StrPath | None) -> FrameInventory | None:
        return None if path is None else read_inventory(path, RoleCorpus.concatenate(self.parts))

    def parsed(self, choice: ParserChoice) -> RoleCorpus:
        pairs = zip(self.names, self.parts, strict=True)
        return joined([with_trees(name, part, choice) for name, part in pairs])


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | PathLike | Corpus) else list(given)


def _stated_mapping(
    path: StrPath, source: Source, corpora: _Annotations, bitext: GivenBitext
) -> StatedMapping:
    roles, lemmas = source.roles_and_lemmas()
    if isinstance(side := bitext.sides[0].value, list):
        lemmas.update(word for line in side for word in line.lower().split())
    else:
        lemmas.update(Words(side.trees).lemmas.vocabulary)
    own = used_labels(Column.concatenate([part.roles for part in corpora.parts]))
    return read_mapping(path, roles, own, lemmas)
