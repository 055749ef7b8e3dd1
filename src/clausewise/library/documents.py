"""Raw text exactly as it was given, and its trees with the place that each came from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from clausewise.corpus.documents.origins import Origin
from clausewise.corpus.formats import io
from clausewise.corpus.formats.conll.grid import Reading
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.text import check_lengths
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, StrPath
from clausewise.library.corpora import Corpus
from clausewise.library.texts import Batch, Text

if TYPE_CHECKING:
    from clausewise.syntax.parser import Parser

_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")  # no file of ours could hold these


class Lines(list[str]):
    """Some lines of raw text, uncomposed. Each is a sentence, or with `split` any number."""

    def __init__(self, path: StrPath, first_line: int, lines: Iterable[str], split: bool) -> None:
        super().__init__(lines)
        self.first_line, self.split = first_line, split
        if not split:
            check_lengths(path, first_line, self, " with --split-sentences")

    def trees(self, parser: "Parser", threads: int) -> Iterator[Treebank]:
        """The sentences' trees, a few at a time. Their comments hold their origins."""
        if not self.split:
            origins = (Origin(str(n), line, n) for n, line in enumerate(self, self.first_line))
            for trees in parser.stream(self, threads):
                yield _with_origins(trees, origins)
            return
        found: Counter[int] = Counter()
        for trees, places in parser.stream_sentences(self, threads):
            sentences = []
            for index, start, end in places:
                line = self.first_line + index
                found[line] += 1
                sentences.append(
                    Origin(f"{line}-{found[line]}", self[index][start:end], line, start)
                )
            yield _with_origins(trees, sentences)


def _with_origins(trees: Treebank, origins: Iterable[Origin]) -> Treebank:
    lines = (
        [*origin.comments(), *others]
        for others, origin in zip(trees.other_lines, origins, strict=False)
    )
    return replace(trees, other_lines=Tokens.from_sentences(lines))


def document_batches(text: Text, split_sentences: bool) -> Iterator[Batch]:
    """Batches of trees as they are, or of `Lines`."""
    if isinstance(text, Corpus):
        yield text.columns
    elif isinstance(text, str | PathLike):
        for batch in io.stream_file(Faults(text), Reading(unparsed=True), may_be_text=True):
            if isinstance(batch, Block):
                lines = batch.decode(batch.data).split("\n")[:-1]
                yield Lines(text, batch.first_line, lines, split_sentences)
            else:
                yield batch
    else:
        strings = list(text)
        for number, string in enumerate(strings, 1):
            if not isinstance(string, str):
                raise InputError("the list", number, f"expected a string, not {string!r:.60}")
            if odd := _NOT_TEXT.search(string):
                raise InputError("the list", number, f"{odd[0]!r} is not a character of text")
        yield Lines("the list", 1, strings, split_sentences)
