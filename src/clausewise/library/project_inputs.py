"""What a user gives an annotation project: read, checked before the long work, and parsed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from clausewise.annotation.additions import Addition, Additions
from clausewise.annotation.contents import Files, bare_words
from clausewise.cache import Cache
from clausewise.corpus.formats.conversion import joined
from clausewise.corpus.formats.standoff import is_masked
from clausewise.corpus.links import Links
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, read
from clausewise.library.documents import Lines, document_batches
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.bitexts import GivenBitext, check_languages
from clausewise.library.roles.model import RoleModel
from clausewise.library.roles.parsers import ParserPlan
from clausewise.library.roles.source import Source
from clausewise.library.texts import Batch, Text, labelled, name_of
from clausewise.progress import note, track
from clausewise.roles import methods
from clausewise.roles.best.method import BestTrainer
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.syntax.plain import RELATIONS, PlainParser

_ANY_SCHEME = Scheme({}, {}, {})


class Input(NamedTuple):
    """A text or a corpus, as it was read."""

    name: StrPath
    batches: list[Batch]
    is_corpus: bool = False

    @classmethod
    def of_corpus(cls, given: StrPath | Corpus) -> "Input":
        corpus = given if isinstance(given, Corpus) else read(given)
        labelled(corpus)  # which refuses one with no labels
        return cls(name_of(given, "the corpus"), [corpus.columns], is_corpus=True)

    @classmethod
    def of_text(cls, given: StrPath | Corpus, split_sentences: bool) -> "Input":
        name, batches = name_of(given, "the text"), list(document_batches(given, split_sentences))
        corpora = [batch for batch in batches if isinstance(batch, RoleCorpus)]
        lines = (line for batch in batches if isinstance(batch, list) for line in batch)
        if not (any(map(str.strip, lines)) or any(len(one.trees.head) for one in corpora)):
            raise InputError(name, None, "has no sentences")
        if any(len(one.arguments) for one in corpora):
            note(
                f"The roles in {name} are ignored. To count them as accepted, give it as --corpus."
            )
        return cls(name, [joined(corpora)] if corpora else batches)

    @property
    def trees(self) -> Treebank | None:
        """Its own trees, unless it is raw text or bare words."""
        first = self.batches[0]
        if isinstance(first, list) or (first.trees.head == NO_HEAD).all():
            return None
        return first.trees


@dataclass(frozen=True)
class BitextStart:
    """A bitext with the options of `bootstrap`."""

    bitext: StrPath | Sequence[Text]
    source: StrPath | Corpus | RoleModel | None
    links: StrPath | Links | None
    languages: tuple[str, str] | None
    source_parser: StrPath | None
    source_lang: str | None

    def learn(
        self, target: ParserPlan, scheme: Scheme, seed: int, cache: Cache
    ) -> tuple[Labeller, BestTrainer, Treebank]:
        """The labeller of projected roles, what `best` learns, and the target side's trees."""
        teacher, cores = Source.of(self.source), target.named.threads or 1
        text = GivenBitext.of(self.bitext, self.languages, teacher.scheme)
        options = "--source-parser or --source-lang"
        named = ParserChoice(
            self.source_parser, self.source_lang, None, cores, target.named.check, options
        )
        parsers = teacher.parser(named, text.has_raw_source, cache), target
        aligned, corpus = (
            text.aligned(parsers, self.links, cache, cores),
            teacher.reparsed(parsers[0]),
        )
        offered = methods.SourceLanguage(
            teacher.labeller(corpus, seed, cache), aligned, corpus, cache
        )
        sides = text.to_check(offered.sample, self.links, cores)
        check_languages(text, sides, parsers, (teacher.scheme, scheme), (teacher.name, "the text"))
        target.check_language(text.names[1], sides[1])
        teacher.check_parser(parsers[0], text.names[0], sides[0])
        fit = methods.choose("best")(offered, Bootstrapping(seed=seed), methods.TargetLanguage(0))
        return methods.project(offered, seed).labeller, cast(BestTrainer, fit), aligned.value.target


def scheme_of(files: Files, inputs: Sequence[Input]) -> Scheme | None:
    """The scheme of the project's trees, or else of the most trees that it is given."""
    own = [files.sample()] if len(files.pool) and files.has_trees else []
    trees = own or [one.trees for one in inputs if one.trees is not None]
    return Scheme.of(max(trees, key=len)) if trees else None


def with_trees(
    given: Additions, inputs: Sequence[Input], files: Files, choice: ParserChoice
) -> Additions:
    """The additions with the inputs, all in one scheme of trees, or all with no trees."""
    if choice.given and isinstance(choice.parser, PlainParser):
        choice = replace(choice, folder=None, stored=None)
    start, own = given.start or files.start, scheme_of(files, ())
    scheme = start.scheme if start else own
    if scheme is None:
        scheme = choice.parser.scheme or _ANY_SCHEME if choice.given else scheme_of(files, inputs)
    is_plain = scheme is None or set() < scheme.relations.keys() <= {*RELATIONS}
    if is_plain and not (choice.given or scheme_of(files, inputs)):
        return replace(given, texts=[_without_trees(one, choice) for one in inputs])

    scheme, owner = scheme or _ANY_SCHEME, "the model" if start else "the project"
    choice.require_scheme(scheme, owner)
    if len(files.pool):
        # The project's own trees stay, so they must suit as they are.
        sample = RoleCorpus.unlabelled(files.sample())
        unparsed = replace(choice, folder=None, language=None, stored=None)
        next((unparsed if own else choice).suited(files.folder, [sample], scheme, owner))
    texts = []
    for name, batches, is_corpus in inputs:
        is_raw = isinstance(batches[0], list)
        shown = track(batches, "Parsing") if is_raw else batches
        corpus = joined(list(choice.suited(name, shown, scheme, owner)))
        texts.append(Addition(str(name), corpus, is_corpus, is_raw))
    is_new = choice.given and (files.parser is None or choice.stored is not files.parser)
    return replace(given, texts=texts, parser=choice.parser if is_new else None)


def _without_trees(given: Input, choice: ParserChoice) -> Addition:
    name, first = str(given.name), given.batches[0]
    if isinstance(first, RoleCorpus):
        if is_masked(first.trees):
            choice.require(name, first)
        return Addition(name, first, given.is_corpus)
    note(f"With no parser, {name} is split by rule. For good guesses, give {choice.options}.")
    parts = [
        trees for lines in given.batches for trees in cast(Lines, lines).trees(PlainParser(), 1)
    ]
    return Addition(
        name, RoleCorpus.unlabelled(bare_words(Treebank.concatenate(parts))), is_raw=True
    )
