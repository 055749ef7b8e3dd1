"""The records of a run's config. A record's `faults` are what its types cannot express."""

import re
from collections.abc import Iterator
from dataclasses import field, fields
from typing import Annotated, Literal

from annotated_types import MinLen

from clausewise.settings import methods
from clausewise.settings.methods import Positive, Syntax, record

Faults = Iterator[tuple[tuple[str, ...], str]]
"""The keys that lead to each fault, and its cause."""

ENGLISH = "en"
_CODE = "[a-z][a-z0-9_-]*"
_CODE_RULE = "is lower-case letters, digits, `_` and `-`"

Files = str | Annotated[tuple[str, ...], MinLen(1)]


@record
class Download:
    """A file to fetch into `data_dir` if it is not there, under the name to save it as."""

    url: str
    """The address."""
    checksum: str | None = None
    """`sha256:HEX` or `md5:HEX`."""
    members: tuple[str, ...] = ()
    """Members of a tar archive to keep, in a folder of the download's name."""
    licence: str | None = None
    """Its licence, which a run tells you before it downloads the file."""
    megabytes: Positive | None = None
    """Its size, likewise."""

    def faults(self) -> Faults:
        if not self.url.startswith(("http://", "https://")):
            yield ("url",), "an address starts with http:// or https://"
        if self.checksum and not re.fullmatch(
            "sha256:[0-9a-f]{64}|md5:[0-9a-f]{32}", self.checksum
        ):
            yield ("checksum",), "write `sha256:HEX` or `md5:HEX`"


@record
class RoleReading:
    train_arguments: Positive | None = None
    """Train on this many arguments of `train`, and halve the rest into dev and test."""
    syntax: Syntax = "predicted"
    """Which columns of CoNLL-2009 to read."""
    predicate_tags: str = ""
    """Keep only predicates whose part of speech starts with this regular expression."""
    words_from_lemmas: bool = False
    """Take each word from the lemma column. UP Chinese has its simplified spelling there."""


@record
class RoleParts:
    train: Files
    """The training set."""
    dev: Files | None = None
    """The development set."""
    test: Files | None = None
    """The test set."""
    ood: Files | None = None
    """An out-of-domain test set."""


@record
class RoleCorpora(RoleReading, RoleParts):
    """A role corpus. Each part is a file or a list of files."""

    treebanks: dict[str, str] = field(default_factory=dict)
    """For a stand-off or masked file, the treebank with its words, unless it lies beside it."""
    partial: bool | None = None
    """Only some of the predicates are labelled. By default the whole of `train` tells."""
    predicates: Literal["classifier", "heuristic"] = "classifier"
    """How to find predicates in the bitext."""
    reparse: bool | None = None
    """Parse the corpus again with the language's parser, keeping its roles. By default it is true
    if the language has a `parser` or a raw training bitext, unless `syntax` is `gold`."""
    paper_tables: bool = True
    """False leaves the language out of the 2013 paper's experiments, and measures only its F1."""
    source_scheme: bool = False
    """The roles are those of `en`, so a labeller with no labels at all can be measured too."""
    derive_frames: bool = False
    """Also measure each labeller with a frame inventory derived from the whole of `train`."""

    def files(self, part: str) -> tuple[str, ...]:
        given = getattr(self, part) or ()
        return (given,) if isinstance(given, str) else given

    def faults(self) -> Faults:
        listed = {file for part in fields(RoleParts) for file in self.files(part.name)}
        for file in self.treebanks.keys() - listed:
            yield ("treebanks", file), "this file is not in `train`, `dev`, `test` or `ood`"
        if self.train_arguments and (self.dev or self.test):
            yield ("train_arguments",), "this makes `dev` and `test` itself"
        try:
            re.compile(self.predicate_tags)
        except re.error as error:
            yield ("predicate_tags",), f"not a regular expression: {error}"


@record
class Slice:
    start: int | None = None
    """Skip this many lines; if negative, keep this many last ones."""
    stop: int | None = None
    """Stop after this line; if negative, leave out this many last ones."""


@record
class BitextLanguages:
    english_first: bool = True
    """The order of the columns in `both`."""
    languages: tuple[str, str] | None = None
    """What a TMX file or a zip in `both` calls English and the other language, if unclear."""


@record
class BitextLines(Slice, BitextLanguages):
    pass


@record
class BitextReading(BitextLines):
    max_words: int | None = None  # set for training text, whose unusable pairs are dropped
    language: str | None = None  # the config's code for the other language
    first: str = ENGLISH  # In a pair's own bitext, its target has the place of English.


@record
class BitextFiles:
    english: str | None = None
    """The English side: CoNLL-U or raw text."""
    other: str | None = None
    """The other side: CoNLL-U or raw text."""
    both: str | None = None
    """Raw text with a tab or ` ||| ` between the sides, a TMX file, or an OPUS zip."""
    links: str | None = None
    """Your own i-j links, English first. `train` only."""
    reference: str | None = None
    """The English text to score against, if not that of `english`."""


@record
class BitextPart(BitextLines, BitextFiles):
    """Two line-aligned files, or one with both sides."""

    def faults(self) -> Faults:
        if not bool(self.english) == bool(self.other) != bool(self.both):
            yield (), "give `english` and `other`, or `both`"
        if self.links and self.both:
            yield ("links",), "links need CoNLL-U in `english` and `other`"
        if self.languages and not self.both:
            yield ("languages",), "this chooses among the languages of `both`"


@record
class BitextParts:
    """Parallel text with English. `dev` or `test` switches its translation into English on."""

    train: BitextPart
    dev: BitextPart | None = None
    """The development set, with the settings of `train`."""
    test: BitextPart | None = None
    """The test set, likewise."""

    @property
    def parts(self) -> dict[str, BitextPart]:
        return {name: part for name, part in vars(self).items() if part}

    def faults(self) -> Faults:
        for name, part in self.parts.items():
            if part.links and name != "train":
                yield (name, "links"), "only `train` takes links"


@record
class PairFilesGiven:
    source: str | None = None
    """The source side: raw text or CoNLL-U."""
    target: str | None = None
    """The target side: raw text or CoNLL-U."""
    both: str | None = None
    """Raw text with a tab or ` ||| ` between the sides, a TMX file, or an OPUS zip."""
    reference: str | None = None
    """The text to score against, if not that of `target`."""
    source_first: bool = True
    """The order of the columns in `both`."""
    languages: tuple[str, str] | None = None
    """What a TMX file or a zip in `both` calls the source and the target, if not by their codes."""


@record
class PairPart(Slice, PairFilesGiven):
    """Two line-aligned files, or one with both sides. By default, a language's `bitext`."""

    def faults(self) -> Faults:
        if not bool(self.source) == bool(self.target) != bool(self.both):
            yield (), "give `source` and `target`, or `both`"
        if self.languages and not self.both:
            yield ("languages",), "this chooses among the languages of `both`"


@record
class PairSettings:
    """A translator to build, under a name such as `fi-en`. The first is the run's main one."""

    languages: tuple[str, str] | None = None
    """The codes of the source and the target, if the name is not just those two."""
    train: PairPart | None = None
    dev: PairPart | None = None
    """The pairs to tune on, with the settings of `train`. By default, some are held back."""
    test: PairPart | None = None
    """The pairs to score on, likewise."""
    systems: tuple[str, ...] = ()
    """The [systems](translation.md#systems) to build. By default `best`, and with a `test` those
    that it is compared with."""
    glossary: str | None = None
    """A file of terms that are always used."""
    monolingual: bool = True
    """Whether to learn from the `monolingual` text of the target language."""
    parse: bool | None = None
    """Whether to parse a raw source. By default it is, if its language has `parser` or `roles`."""
    on_request: bool = False
    """Build it only for a target that needs it, such as `table_pairs`."""

    @property
    def parts(self) -> dict[str, PairPart]:
        return {name: part for name in ("train", "dev", "test") if (part := getattr(self, name))}

    def codes(self, name: str) -> tuple[str, str]:
        source, _, target = name.partition("-")
        return self.languages or (source, target)

    def faults(self) -> Faults:
        if self.parts and not self.train:
            yield (), "`dev` and `test` go beside `train`: here, or in the language's `bitext`"


@record
class ParserSource:
    """What parses this language's raw text. The default is Stanza."""

    kind: Literal["stanza", "spacy", "trained", "distilled", "model", "shared"]
    """`trained` on `treebanks`; `distilled` from Stanza; a `model` at `path`; `stanza`; `spacy`;
    `shared` with the language `name`."""
    treebanks: tuple[str, ...] = ()
    """CoNLL-U or CoNLL-2009 files."""
    path: str = ""
    """The folder of a trained parser, or of a spaCy pipeline."""
    name: str = ""
    """An installed spaCy pipeline, such as `fi_core_news_md`; or a code under `languages`."""

    def faults(self) -> Faults:
        for kind, needed in (("trained", "treebanks"), ("model", "path"), ("shared", "name")):
            if self.kind == kind and not getattr(self, needed):
                yield ("kind",), f"`{kind}` needs `{needed}`"
        if self.kind == "spacy" and bool(self.name) == bool(self.path):
            yield ("kind",), "`spacy` needs either `name` or `path`"
        if self.name and self.kind not in ("spacy", "shared"):
            yield ("name",), "only `kind: spacy` and `kind: shared` take a name"


@record
class LanguageCorpora:
    """The corpora of one language, under its code. English is `en`."""

    roles: RoleCorpora | None = None
    bitext: BitextParts | None = None
    monolingual: tuple[str, ...] = ()
    """More text, for the translators into this language."""
    parser: ParserSource | None = None


@record
class RunIdentity(methods.Seeded):
    """What tables and pages need to know of their run."""

    name: str = "run"
    """Names the run and its default folder."""
    synthetic: bool = False
    """Generate the demo corpus into `data_dir`, and label the results as synthetic."""


@record
class Config(RunIdentity):
    """The settings at the top of a config."""

    target: Literal["all", "labeller", "translator"] = "all"
    """What a run builds if its command names no target."""
    results_dir: str | None = None
    """The run's folder. The default is `results/<name>`."""
    data_dir: str | None = None
    """The folder that corpus paths start from. The default is the working directory."""
    max_words: Positive = 250
    """Training pairs with a longer side are dropped."""
    sources: dict[str, str] = field(default_factory=dict)
    """For a path prefix, where those files come from. Shown when one is missing."""
    downloads: dict[str, Download] = field(default_factory=dict)
    languages: dict[str, LanguageCorpora] = field(default_factory=dict)
    translators: dict[str, PairSettings] = field(default_factory=dict)
    parsing: methods.Parsing = methods.Parsing()
    alignment: methods.Alignment = methods.Alignment()
    roles: methods.Roles = methods.Roles()
    best: methods.Best = methods.Best()
    translation: methods.TranslationSettings = methods.TranslationSettings()
    aep: methods.ClauseModelSettings = methods.ClauseModelSettings()
    evaluation: methods.Evaluation = methods.Evaluation()
    report: methods.Report = methods.Report()

    def faults(self) -> Faults:
        if not re.fullmatch(r"[\w.-]+", self.name):
            yield ("name",), "use only letters, digits, `.`, `_` and `-`"
        if not self.languages and not self.translators:
            yield ("languages",), "name at least one language"
        for name, pair in self.translators.items():
            yield from ((("translators", name), cause) for cause in self._pair_faults(name, pair))
        for code, language in self.languages.items():
            if not re.fullmatch(_CODE, code):
                yield ("languages", code), f"a code {_CODE_RULE}"
            if code == ENGLISH and language.bitext:
                yield ("languages", code, "bitext"), "list a bitext under its other language"
            targets = {pair.codes(name)[1] for name, pair in self.translators.items()}
            if language.monolingual and code not in {ENGLISH, *targets}:
                yield ("languages", code, "monolingual"), "no translator has this for its target"
            if language.roles and language.roles.source_scheme and not language.bitext:
                yield ("languages", code, "roles", "source_scheme"), "this needs a `bitext`"
            if language.parser and language.parser.kind == "shared":
                owner = self.languages.get(language.parser.name)
                if not (owner and owner.parser) or owner.parser.kind == "shared":
                    cause = "name a language that has a `parser` of its own"
                    yield ("languages", code, "parser", "name"), cause
        for code, sizes in self.best.encoder.sizes.items():
            roles = self.languages.get(code, LanguageCorpora()).roles
            if not roles:
                yield ("best", "encoder", "sizes", code), "no such language has `roles`"
            elif 0 in sizes and not roles.source_scheme:
                yield ("best", "encoder", "sizes", code), "0 labels need `roles.source_scheme`"
        for name in self.evaluation.outside:
            if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9 ._+-]*", name):
                yield ("evaluation", "outside", name), "use only letters, digits, spaces and `._+-`"

    def _pair_faults(self, name: str, pair: PairSettings) -> Iterator[str]:
        codes = pair.codes(name)
        if not pair.languages and name.count("-") != 1:
            yield "name it `SOURCE-TARGET`, or give its `languages`"
        elif not all(re.fullmatch(_CODE, one) for one in (name, *codes)):
            yield f"a name or code {_CODE_RULE}"
        elif codes[0] == codes[1]:
            yield "the source and the target need different codes"
        elif not pair.train and not (
            ENGLISH in codes and any(self.languages.get(c, LanguageCorpora()).bitext for c in codes)
        ):
            yield f"give it `train`, since `languages` has no bitext of {' and '.join(codes)}"


@record
class LanguageFiles:
    """One language's role corpora, as a run has imported them."""

    name: str
    train: str
    evaluation: dict[str, str]
    partial: bool | None  # None leaves it to the training corpus

    @property
    def files(self) -> list[str]:
        return [self.train, *self.evaluation.values()]


@record
class PairFiles:
    source: LanguageFiles
    target: LanguageFiles
    bitext: tuple[str, str, str]  # the source's trees, the target's, and the links

    @property
    def files(self) -> list[str]:
        return [*self.source.files, *self.target.files, *self.bitext]
