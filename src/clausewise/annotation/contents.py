"""The files in a project's folder: its texts, and what its model starts from. None ever changes."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct

from clausewise.corpus.column import Column
from clausewise.corpus.formats.parquet import read_corpus
from clausewise.corpus.ragged import Indices, evenly_spaced
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import NO_HEAD, STRING_COLUMNS, Treebank
from clausewise.roles.best.method import BestTrainer
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.store import Bundle, load_model
from clausewise.syntax.loading import MODEL_KIND, parser_from_bundle
from clausewise.syntax.parser import Parser
from clausewise.syntax.plain import PlainParser
from clausewise.syntax.rough import RoughParser

KNOWLEDGE_KIND = "bitext knowledge"
_HELD_ASIDE_SHARE = 0.1  # of the pool
_SAMPLE_SENTENCES = 2000


class Text(Struct, frozen=True):
    file: str  # of trees, or of bare words if there was no parser
    name: str  # of the file that it was read from
    is_raw: bool


class Contents(Struct, frozen=True):
    """The names of the files. Sentences are numbered through the texts."""

    texts: tuple[Text, ...] = ()
    parser: str | None = None
    start: str | None = None  # a labeller
    knowledge: str | None = None  # of a bitext
    start_roles: dict[str, str] = {}  # the key for each of the labeller's roles
    partial: bool = False  # whether a corpus labels only some of its predicates
    sources: tuple[str, ...] = ()  # the paths that were read, which no result may replace
    digests: tuple[str, ...] = ()  # of all that was given, so that nothing is added twice


class Files:
    """The contents, each read when it is first needed."""

    def __init__(self, folder: Path, contents: Contents, seed: int) -> None:
        self.folder, self.contents, self.seed = folder, contents, seed

    @cached_property
    def texts(self) -> list[Treebank]:
        return [read_corpus(self.folder / text.file).trees for text in self.contents.texts]

    @cached_property
    def pool(self) -> Treebank:
        return Treebank.concatenate(self.texts)

    @cached_property
    def has_trees(self) -> bool:
        return not (self.pool.head == NO_HEAD).any()

    @cached_property
    def keys(self) -> np.ndarray:
        return sentence_keys(self.pool)

    @cached_property
    def held_aside(self) -> np.ndarray:
        """A random share, fixed before any model chooses. A sentence's copies all go one way."""
        salted = (self.keys ^ np.uint64(self.seed % 2**64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (salted ^ (salted >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
        return (mixed / 2.0**64 < _HELD_ASIDE_SHARE) & (self.keys != 0)

    @cached_property
    def parser(self) -> Bundle | None:
        name = self.contents.parser
        return load_model(self.folder / name, MODEL_KIND) if name else None

    @cached_property
    def pasting_parser(self) -> Parser:
        """The project's parser; or else one that imitates its trees, or does without any."""
        if self.parser is not None:
            return parser_from_bundle(self.parser)
        return RoughParser.train(self.pool) if self.has_trees else PlainParser()

    @cached_property
    def start(self) -> Labeller | None:
        return Labeller.load(self.folder / self.contents.start) if self.contents.start else None

    @cached_property
    def knowledge(self) -> BestTrainer | None:
        if not (name := self.contents.knowledge):
            return None
        return BestTrainer.from_bundle(load_model(self.folder / name, KNOWLEDGE_KIND))

    def sample(self) -> Treebank:
        """Enough of the pool to tell its language and its scheme of trees by."""
        return self.trees(evenly_spaced(len(self.pool), _SAMPLE_SENTENCES))

    def trees(self, sentences: Indices) -> Treebank:
        """Some sentences, without the pool's vocabularies, which every feature would walk."""
        trees = self.pool.select(sentences)
        columns = {name: _compacted(getattr(trees, name)) for name in STRING_COLUMNS}
        lines = Tokens(trees.other_lines.offsets, _compacted(trees.other_lines.words))
        return replace(trees, other_lines=lines, **columns)  # type: ignore[arg-type]


def for_model(trees: Treebank) -> Treebank:
    """The trees, or for bare words the flat ones that stand in for them."""
    return PlainParser().reparse(trees) if (trees.head == NO_HEAD).any() else trees


def bare_words(trees: Treebank) -> Treebank:
    """The words without the stand-in's analysis, which must never pass for a real one."""
    blank = Column.constant("_", len(trees.head))
    heads = np.full_like(trees.head, NO_HEAD)
    return replace(trees, lemma=blank, upos=blank, deprel=blank, head=heads)


def _compacted(column: Column) -> Column:
    used, ids = np.unique(column.ids, return_inverse=True)
    return Column(ids.astype(np.int32), [column.vocabulary[at] for at in used.tolist()])
