"""The forms in which the library takes a text: a file, a list of sentences, or a corpus."""

from collections.abc import Iterator, Sequence
from os import PathLike

from clausewise.corpus.formats import conversion, io
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences
from clausewise.corpus.formats.text import raw_lines
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import InputError
from clausewise.files import Block, StrPath
from clausewise.library.corpora import Corpus, read

Text = StrPath | Sequence[str] | Corpus
"""A file of trees or of raw text, a list of raw sentences, or a corpus. A string is a path."""

Batch = RoleCorpus | list[str]
"""Some sentences: words with any trees and roles, or raw lines."""


def name_of(text: object, otherwise: str = "the input") -> StrPath:
    """What an error calls a file, a corpus or a list."""
    if isinstance(text, Corpus) and len(text.sources) == 1:
        return text.sources[0]
    return text if isinstance(text, str | PathLike) else otherwise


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
    return lines or conversion.joined(corpora)


def labelled(corpus: StrPath | Corpus) -> RoleCorpus:
    """The annotated sentences of a corpus that must have some."""
    columns = (corpus if isinstance(corpus, Corpus) else read(corpus)).columns
    if not len(columns.arguments):
        cause = "has no labelled arguments; see docs/formats.md for layouts"
        raise InputError(name_of(corpus, "the corpus"), None, cause)
    return columns.select(annotated_sentences(columns))
