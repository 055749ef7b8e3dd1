"""Reading and parsing."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from clausewise.compiled import available_cores
from clausewise.corpus import io
from clausewise.corpus.column import Column
from clausewise.corpus.conll_reader import Syntax
from clausewise.corpus.ragged import select_rows
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.text import raw_lines
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, StrPath
from clausewise.report.page.drawing import draw_roles, with_style
from clausewise.store import Bundle

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made

DRAWN_SENTENCES = 10


@dataclass(frozen=True, eq=False)
class Corpus:
    """Parsed sentences, with or without roles. Sentences and words count from 0."""

    columns: RoleCorpus
    confidence: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, sentences: int | slice | Sequence[int]) -> "Corpus":
        chosen = np.atleast_1d(np.arange(len(self))[sentences])
        first_arguments = self.columns.argument_offsets[self.columns.predicate_offsets]
        _, arguments = select_rows(first_arguments, chosen)
        confidence = None if self.confidence is None else self.confidence[arguments]
        return Corpus(self.columns.select(chosen), confidence)

    def words(self) -> "pd.DataFrame":
        """A row for each word. A root's `head` is -1."""
        import pandas as pd

        trees = self.columns.trees
        names = ("form", "lemma", "upos", "xpos", "feats", "deprel")
        return pd.DataFrame(
            {
                "sentence": trees.sentence_of,
                "word": np.arange(len(trees.head)) - trees.offsets[trees.sentence_of],
                **{name: _categories(getattr(trees, name)) for name in names},
                "head": trees.head,
            }
        )

    def roles(self) -> "pd.DataFrame":
        """A row for each argument, with a `confidence` if a model labelled it."""
        import pandas as pd

        corpus, trees = self.columns, self.columns.trees
        predicates = corpus.predicates[corpus.predicate_of]
        sentences = trees.sentence_of[predicates]
        frame = pd.DataFrame(
            {
                "sentence": sentences,
                "predicate": predicates - trees.offsets[sentences],
                "sense": _categories(corpus.senses.take(corpus.predicate_of)),
                "argument": corpus.arguments - trees.offsets[sentences],
                "form": _categories(trees.form.take(corpus.arguments)),
                "role": _categories(corpus.roles),
            }
        )
        return frame if self.confidence is None else frame.assign(confidence=self.confidence)

    def write(self, path: StrPath) -> None:
        """Write the layout that was read."""
        is_labelled = len(self.columns.predicates) > 0 or self.confidence is not None
        with io.stream_output(path) as write:
            write(self.columns if is_labelled else self.columns.trees)

    def __repr__(self) -> str:
        return repr(self.columns).replace("RoleCorpus", "Corpus")

    def _repr_html_(self) -> str:
        shown = range(min(len(self), DRAWN_SENTENCES))
        drawings = (draw_roles(self.columns.trees[i].forms, self.columns.frames(i)) for i in shown)
        return with_style("".join(drawings) + more_sentences(len(self)))


Text = StrPath | Sequence[str] | Corpus
"""A file of trees or of raw text, a list of raw sentences, or a corpus. A string is a path."""


def more_sentences(total: int) -> str:
    return f"<p>and {total - DRAWN_SENTENCES:,} more</p>" if total > DRAWN_SENTENCES else ""


def _categories(column: Column) -> "pd.Categorical":
    import pandas as pd

    used = column.compacted()
    return pd.Categorical.from_codes(used.ids, categories=pd.Index(used.vocabulary))


def read(path: StrPath, syntax: Syntax = "predicted") -> Corpus:
    """Read trees, with roles if the file has them. `syntax` picks CoNLL-2009's columns."""
    return Corpus(io.read_roles(path, syntax))


def parse(
    text: Text, lang: str | None = None, model: StrPath | None = None, threads: int | None = None
) -> Corpus:
    """One tree for each sentence, by Stanza's models for `lang` or by a trained `model`.

    Trees are parsed again, and keep their words and roles.
    """
    from clausewise.syntax.corpora import reparse_roles
    from clausewise.syntax.loading import open_parser

    given, parser, cores = load(text), open_parser(model, lang), threads or available_cores()
    if isinstance(given, list):
        return Corpus(RoleCorpus.unlabelled(parser.parse(given, cores)))
    return Corpus(reparse_roles(parser, given, cores))


def name_of(text: object, otherwise: str) -> StrPath:
    return text if isinstance(text, str | PathLike) else otherwise


def load(text: Text) -> RoleCorpus | list[str]:
    if isinstance(text, Corpus):
        return text.columns
    if isinstance(text, str | PathLike):
        batches = list(io.stream_input(text))
        corpora = [batch for batch in batches if isinstance(batch, RoleCorpus)]
        lines = [line for batch in batches if isinstance(batch, list) for line in batch]
        return lines or RoleCorpus.concatenate(corpora)
    return raw_lines(Block.of_lines("the list", (line.replace("\n", " ") for line in text)))


def parsed(text: Text, stored_parser: Bundle | None, threads: int) -> RoleCorpus:
    """The text as trees, parsed if need be by the parser that a model carries."""
    given = load(text)
    if not isinstance(given, list):
        return given
    if stored_parser is None:
        cause = "is raw text, and the model has no parser; pass it through `parse` first"
        raise InputError(name_of(text, "the input"), None, cause)
    from clausewise.syntax.loading import parser_from_bundle

    return RoleCorpus.unlabelled(parser_from_bundle(stored_parser).parse(given, threads))


def trees_of(source: StrPath | Corpus) -> Treebank:
    return source.columns.trees if isinstance(source, Corpus) else io.read_treebank(source)
