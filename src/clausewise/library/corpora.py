"""Corpora, as the library takes and gives them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats import io
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.formats.text import raw_lines
from clausewise.corpus.ragged import select_rows
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import InputError
from clausewise.files import Block, StrPath, open_output
from clausewise.outputs import check_outputs
from clausewise.settings.methods import Syntax

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made

DRAWN_SENTENCES = 10


@dataclass(frozen=True, eq=False)
class Corpus:
    """Parsed sentences, with or without roles. Sentences and words count from 0."""

    columns: RoleCorpus
    confidence: np.ndarray | None = None
    sources: Sequence[Path] = ()  # what it was made from, which writing must not replace

    @classmethod
    def concatenate(cls, batches: Iterable["Corpus"]) -> "Corpus":
        parts = list(batches)
        scores = [part.confidence for part in parts if part.confidence is not None]
        return cls(
            RoleCorpus.concatenate([part.columns for part in parts]),
            np.concatenate(scores) if scores else None,
            [*dict.fromkeys(path for part in parts for path in part.sources)],
        )

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, sentences: int | slice | Sequence[int]) -> "Corpus":
        chosen = np.atleast_1d(np.arange(len(self))[sentences])
        first_arguments = self.columns.argument_offsets[self.columns.predicate_offsets]
        _, arguments = select_rows(first_arguments, chosen)
        confidence = None if self.confidence is None else self.confidence[arguments]
        return Corpus(self.columns.select(chosen), confidence, self.sources)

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

    def write(self, path: StrPath, jsonl: bool = False) -> None:
        """Write the layout that was read; or JSON Lines, if asked for or if the name says so."""
        check_outputs([Path(path)], self.sources)
        write_batches(path, [self], jsonl)

    def __repr__(self) -> str:
        return repr(self.columns).replace("RoleCorpus", "Corpus")

    def _repr_html_(self) -> str:
        from clausewise.report.page.drawing import draw_roles, with_style

        shown = range(min(len(self), DRAWN_SENTENCES))
        drawings = (draw_roles(self.columns.trees[i].forms, self.columns.frames(i)) for i in shown)
        return with_style("".join(drawings) + more_sentences(len(self)))


Text = StrPath | Sequence[str] | Corpus
"""A file of trees or of raw text, a list of raw sentences, or a corpus. A string is a path."""

Batch = RoleCorpus | list[str]
"""Some sentences: words with any trees and roles, or raw lines."""


def more_sentences(total: int) -> str:
    return f"<p>and {total - DRAWN_SENTENCES:,} more</p>" if total > DRAWN_SENTENCES else ""


def _categories(column: Column) -> "pd.Categorical":
    import pandas as pd

    used = column.compacted()
    return pd.Categorical.from_codes(used.ids, categories=pd.Index(used.vocabulary))


def read(path: StrPath, syntax: Syntax = "predicted") -> Corpus:
    """Read trees, with roles if the file has them. `syntax` picks CoNLL-2009's columns."""
    return Corpus(io.read_roles(path, syntax, unparsed=True), sources=sources_of(path))


def write_batches(path: StrPath, batches: Iterable[Corpus], jsonl: bool = False) -> None:
    if jsonl or ".jsonl" in Path(path).suffixes:
        from clausewise.corpus.formats.jsonl import write

        with open_output(path) as stream:
            done = 0
            for part in batches:
                stream.writelines(map(str.encode, write(part.columns, part.confidence, done + 1)))
                done += len(part)
        return
    io.write_batches(path, (batch.columns for batch in batches))


def name_of(text: object, otherwise: str = "the input") -> StrPath:
    """What an error calls a file, a corpus or a list."""
    if isinstance(text, Corpus) and len(text.sources) == 1:
        return text.sources[0]
    return text if isinstance(text, str | PathLike) else otherwise


def sources_of(*inputs: object) -> list[Path]:
    """The files and folders behind some paths and corpora."""
    named = [Path(one) for one in inputs if isinstance(one, str | PathLike) and str(one) != "-"]
    corpora = [one for one in inputs if isinstance(one, Corpus)]
    return [path.absolute() for path in named] + [path for one in corpora for path in one.sources]


def batches_of(text: Text) -> Iterator[Batch]:
    if isinstance(text, Corpus):
        return iter([text.columns])
    if isinstance(text, str | PathLike):
        return io.stream_input(text)
    return iter([raw_lines(Block.of_lines("the list", (line.replace("\n", " ") for line in text)))])


def load(text: Text) -> Batch:
    """All of a text at once."""
    batches = list(batches_of(text))
    corpora = [batch for batch in batches if isinstance(batch, RoleCorpus)]
    lines = [line for batch in batches if isinstance(batch, list) for line in batch]
    return lines or RoleCorpus.concatenate(corpora)


def labelled(corpus: StrPath | Corpus) -> RoleCorpus:
    """The annotated sentences of a corpus that must have some."""
    columns = (corpus if isinstance(corpus, Corpus) else read(corpus)).columns
    if not len(columns.arguments):
        cause = "has no labelled arguments; see docs/formats.md for layouts"
        raise InputError(name_of(corpus, "the corpus"), None, cause)
    return columns.select(annotated_sentences(columns))
