"""Training role labellers, from a user's files that are checked before the long work."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from clausewise.cache import Cache
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, sources_of
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.annotations import Annotations, Corpora, listed_inputs
from clausewise.library.roles.bitexts import GivenBitext, check_languages
from clausewise.library.roles.model import RoleModel
from clausewise.library.roles.parsers import ParserPlan
from clausewise.library.roles.source import Source
from clausewise.library.texts import Text
from clausewise.roles import methods
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.bootstrap.mapping import StatedMapping, read_mapping
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.labeller.words import Words
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import (
    JointInference,
    MethodWithoutBitext,
    RoleMethod,
    RoleTraining,
    Seeded,
    select,
)

_OPTIONS = "--parser, --lang or --treebank"
_ENOUGH_LABELS = 60_000  # to do without the default source, which is hardly larger
_SOURCE_OPTIONS = "--source-parser or --source-lang"


def train(
    corpus: Corpora,
    partial: bool | None = None,
    seed: int = Seeded.seed,
    *,
    method: MethodWithoutBitext = "best",
    encoder: str | None = None,
    source: StrPath | Corpus | None = None,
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
    lets the model take raw text. `frames` is an inventory that limits the senses and roles. The
    method `best-encoder` first learns a `source` corpus, by default English PropBank.
    """
    if source is not None and method != "best-encoder":
        raise ClausewiseError("with no bitext, only the method `best-encoder` takes a source")
    opened = _encoder_without_bitext(method, encoder)
    if not (given := Annotations.of(corpus)).parts:
        raise ClausewiseError("name at least one role corpus")
    named = ParserChoice(parser, lang, None, threads, check, _OPTIONS)
    plan = ParserPlan.of(named, listed_inputs(treebank), Cache(cache))
    given.check(plan)
    inputs = sources_of(*listed_inputs(corpus), *listed_inputs(treebank), frames, source)
    inventory, fit = given.inventory(frames), None
    if opened is not None:
        target = methods.TargetLanguage(sum(len(one.arguments) for one in given.parts), plan.trees)
        needs_source = source is not None or target.labels < _ENOUGH_LABELS
        first = Source.of(source).apart_from(given.parts) if needs_source else None
        fit = methods.with_encoder(opened, first, target, seed, Cache(cache))
    return _train_alone(given, plan, partial, seed, inputs, inventory, fit)


def english_labeller(
    method: MethodWithoutBitext = "best",
    *,
    encoder: str | None = None,
    parser: StrPath | None = None,
    lang: str | None = None,
    seed: int = Seeded.seed,
    threads: int | None = None,
    cache: bool = True,
) -> RoleModel:
    """A labeller of raw English text, trained on PropBank data that is downloaded once."""
    opened, source = _encoder_without_bitext(method, encoder), Source.of(None)
    named = ParserChoice(parser, lang, None, threads)
    given = Annotations([source.name], [cast(RoleCorpus, source.given)])
    plan = source.parser(named, True, Cache(cache))
    target = methods.TargetLanguage(len(given.parts[0].arguments), plan.trees)
    fit = None if opened is None else methods.with_encoder(opened, None, target, seed, Cache(cache))
    return _train_alone(given, plan, False, seed, sources_of(source.name), fit=fit)


def _encoder_without_bitext(method: str, name: str | None) -> Encoder | None:
    if method not in get_args(MethodWithoutBitext):
        raise ClausewiseError(f"with no bitext, the method is best or best-encoder, not {method!r}")
    return methods.encoder_of(method, name)


def _train_alone(
    given: Annotations,
    parser: ParserPlan,
    partial: bool | None,
    seed: int,
    sources: list[Path],
    inventory: FrameInventory | None = None,
    fit: methods.Fit | None = None,
) -> RoleModel:
    choice = parser.choice.value
    trained = methods.train(
        given.parsed(choice), partial, seed, choice.threads or available_cores(), inventory, fit
    )
    return RoleModel(replace(trained.labeller, parser=choice.to_bundle()), trained, sources)


def bootstrap(
    corpus: Corpora | None = None,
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

    With no corpus, the labeller has the source's role scheme. The source is English PropBank
    unless one is given. The bitext is one file, or two texts with the source language first. It is
    aligned if `links` is not given. Where a language has a parser, all its text is parsed by it,
    so that the trees are alike. `joint` has the settings of the method `paper`. Work that the
    corpus cannot change is kept in the `cache` for next time.
    """
    given, store, cores = Annotations.of(corpus), Cache(cache), threads or available_cores()
    if given.parts:
        chosen = methods.choose(method, encoder, joint.rounds)
    elif (
        method in get_args(MethodWithoutBitext)
        and not (mapping or frames)
        and partial is None
        and joint.rounds == 1
    ):
        opened = methods.encoder_of(method, encoder)
    else:
        options = "--method paper, --rounds, --mapping, --frames, --partial and --complete"
        raise ClausewiseError(f"{options} need a role corpus; name it before --bitext")
    teacher = Source.of(source)
    text = GivenBitext.of(bitext, languages, teacher.scheme)
    named = (
        ParserChoice(source_parser, source_lang, None, cores, check, _SOURCE_OPTIONS),
        ParserChoice(parser, lang, None, cores, check, _OPTIONS),
    )
    parsers = (
        teacher.parser(named[0], text.has_raw_source, store),
        ParserPlan.of(named[1], listed_inputs(treebank), store, text.sides[1]),
    )
    aligned = text.aligned(parsers, links, store, cores)
    source_corpus = teacher.reparsed(parsers[0])
    offered = methods.SourceLanguage(
        teacher.labeller(source_corpus, seed, store), aligned, source_corpus, store
    )

    given.check(parsers[1])
    sides = text.to_check(offered.sample, links, cores)
    schemes, owners = (teacher.scheme, given.scheme), (teacher.name, given.name)
    check_languages(text, sides, parsers, schemes, owners)
    parsers[1].check_language(text.names[1], sides[1])
    teacher.check_parser(parsers[0], text.names[0], sides[0])
    stated = _stated_mapping(mapping, teacher, given, text) if mapping else StatedMapping()
    inventory = given.inventory(frames)

    choice, trees = parsers[1].choice.value, parsers[1].trees
    if given.parts:
        settings = select(Bootstrapping, joint, mapping=stated, seed=seed)
        trained = methods.bootstrap(
            given.parsed(choice), offered, chosen, settings, partial, cores, inventory, trees
        )
    else:
        trained = methods.project(offered, seed, opened, trees)
    labeller = replace(trained.labeller, parser=choice.to_bundle())
    inputs = [one for some in (corpus, bitext, treebank) for one in listed_inputs(some)]
    return RoleModel(labeller, trained, sources_of(*inputs, source, frames, mapping, links))


def _stated_mapping(
    path: StrPath, source: Source, corpora: Annotations, bitext: GivenBitext
) -> StatedMapping:
    roles, lemmas = source.roles_and_lemmas()
    if isinstance(side := bitext.sides[0].value, list):
        lemmas.update(word for line in side for word in line.lower().split())
    else:
        lemmas.update(Words(side.trees).lemmas.vocabulary)
    own = used_labels(Column.concatenate([part.roles for part in corpora.parts]))
    return read_mapping(path, roles, own, lemmas)
