"""Training role labellers, from a user's files that are checked before the long work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.checks.bitext import check_bitext
from clausewise.corpus.checks.typos import likely_typos
from clausewise.corpus.links import Links, check_links, read_links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Batch, Corpus, Text, labelled, load, name_of, sources_of
from clausewise.library.parsing import ParserChoice, sample_of
from clausewise.library.roles.model import RoleModel
from clausewise.progress import note
from clausewise.roles import methods
from clausewise.roles.bootstrap.mapping import StatedMapping, read_mapping
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.labeller.words import Words
from clausewise.runtime.threads import available_cores, thread_map
from clausewise.settings.methods import JointInference, RoleMethod, RoleTraining, Seeded, select

if TYPE_CHECKING:
    pass  # slow to import, so only where a frame is made


def train(
    corpus: StrPath | Corpus,
    partial: bool | None = None,
    seed: int = Seeded.seed,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    threads: int | None = None,
    check: bool = True,
) -> RoleModel:
    """A labeller from the corpus alone. `partial`: only some of its predicates are labelled.

    A `parser`, or Stanza's for `lang`, parses the corpus again, and lets the model take raw text.
    """
    choice = ParserChoice(parser, lang, None, threads, check)
    trained = methods.train(_with_trees(corpus, _checked(corpus), choice), partial, seed)
    labeller = replace(trained.labeller, parser=choice.to_bundle())
    return RoleModel(labeller, trained, sources_of(corpus))


def bootstrap(
    corpus: StrPath | Corpus,
    source: StrPath | Corpus | RoleModel,
    bitext: tuple[Text, Text],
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
    source_parser: StrPath | None = None,
    source_lang: str | None = None,
    check: bool = True,
) -> RoleModel:
    """A labeller from a small corpus, a source language's corpus or model, and their bitext.

    The bitext has the source language first. It is aligned if `links` is not given. Where a
    language has a parser, its corpus is parsed again, so that all its trees are alike. `joint`
    has the settings of the method `paper`.
    """
    chosen, cores = methods.choose(method, encoder, joint.rounds), threads or available_cores()
    given, teacher = _checked(corpus), _teacher(source)
    stored = teacher.parser if isinstance(teacher, Labeller) else None
    parsers = (
        ParserChoice(
            source_parser, source_lang, stored, cores, check, "--source-parser or --source-lang"
        ),
        ParserChoice(parser, lang, None, cores, check),
    )
    note("Reading the bitext" if links is not None else "Reading and aligning the bitext")
    sides = [
        _Side(name_of(text, f"the {which} side"), loaded, choice)
        for text, loaded, which, choice in zip(
            bitext, thread_map(load, bitext, cores), ("source", "target"), parsers, strict=True
        )
    ]
    _check_sides(given, sides, links)
    stated = _stated_mapping(mapping, teacher, given, sides[0].text)
    given = _with_trees(corpus, given, parsers[1])
    if isinstance(teacher, RoleCorpus):
        teacher = _with_trees(source, teacher, parsers[0])
    schemes = (
        teacher.scheme if isinstance(teacher, Labeller) else Scheme.of(teacher.trees),
        Scheme.of(given.trees),
    )
    owners = str(name_of(source, "the source")), str(name_of(corpus, "the corpus"))
    for side, scheme, owner in zip(sides, schemes, owners, strict=True):
        if isinstance(side.text, list):
            replace(side, text=sample_of(side.text)).trees(scheme, owner)
    first, second = map(_Side.trees, sides, schemes, owners)
    parallel = Bitext(first, second, _links(links, first, second, cores))
    note("Training and cross-validating")
    settings = select(Bootstrapping, joint, mapping=stated, seed=seed)
    trained = methods.bootstrap(given, teacher, parallel, chosen, settings, partial, cores)
    labeller = replace(trained.labeller, parser=parsers[1].to_bundle())
    return RoleModel(labeller, trained, sources_of(corpus, source, *bitext))


@dataclass(frozen=True, eq=False)
class _Side:
    """One side of a bitext as the user gave it, with the parser of its language."""

    name: StrPath
    text: Batch
    choice: ParserChoice

    def trees(self, scheme: Scheme, owner: str) -> Treebank:
        return next(self.choice.suited(self.name, [self.text], scheme, owner)).trees


def _check_sides(corpus: RoleCorpus, sides: Sequence[_Side], links: StrPath | Links | None) -> None:
    for side in sides:
        if not len(side.text):
            raise InputError(side.name, None, "has no sentences")
        if isinstance(side.text, list) and links is not None:
            cause = "is raw text, whose words the links cannot refer to; give CoNLL-U"
            raise InputError(side.name, None, cause)
        if isinstance(side.text, list) and not side.choice.given:
            side.choice.require(side.name, side.text)
    source, target = sides
    texts = [side.text if isinstance(side.text, list) else side.text.trees for side in sides]
    check_bitext(source.name, texts[0], target.name, texts[1])
    scheme = Scheme.of(corpus.trees)
    first, second = (scheme.familiarity(side.choice.some_words(side.text)) for side in sides)
    if target.choice.check and first > 1.5 * second:
        cause = f"is closer to the role corpus's language than {target.name}"
        raise InputError(source.name, None, f"{cause}; the source side goes first")


def _links(links: StrPath | Links | None, source: Treebank, target: Treebank, cores: int) -> Links:
    if links is None:
        from clausewise.alignment.aligner import align

        return align(source.tokens(), target.tokens(), "intersection", threads=cores)
    if not isinstance(links, Links):
        return read_links(links, source, target)
    check_links("the links", links, source, target)
    return links


def _checked(corpus: StrPath | Corpus) -> RoleCorpus:
    """The corpus, once its likely typing errors have been pointed out."""
    columns = labelled(corpus)
    for typo in likely_typos(columns):
        note(f"warning: {InputError(name_of(corpus, 'the corpus'), *typo)}")
    return columns


def _with_trees(origin: object, corpus: RoleCorpus, choice: ParserChoice) -> RoleCorpus:
    """A model does best on the trees that it will be given, which are the parser's."""
    name = name_of(origin, "the corpus")
    if choice.given:
        return choice.parse(name, corpus)
    return next(choice.suited(name, [corpus], Scheme({}, {}, {}), "training"))


def _teacher(source: StrPath | Corpus | RoleModel) -> RoleCorpus | Labeller:
    if isinstance(source, RoleModel):
        return source.labeller
    is_folder = isinstance(source, str | PathLike) and Path(source).is_dir()
    return Labeller.load(source) if is_folder else labelled(source)  # type: ignore[arg-type]


def _stated_mapping(
    path: StrPath | None, source: RoleCorpus | Labeller, corpus: RoleCorpus, side: Batch
) -> StatedMapping:
    if path is None:
        return StatedMapping()
    if isinstance(source, Labeller):
        roles, lemmas = source.roles.scorer.labels, set(source.senses.inventory)
    else:
        roles, lemmas = used_labels(source.roles), set(Words(source.trees).lemmas.vocabulary)
    if isinstance(side, list):
        lemmas.update(word for line in side for word in line.lower().split())
    else:
        lemmas.update(Words(side.trees).lemmas.vocabulary)
    return read_mapping(path, roles, used_labels(corpus.roles), lemmas)
