"""Dependency trees as columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import Indices, Rows, offsets_of, row_of, select_rows
from clausewise.corpus.sentence import NO_SPACE, MultiwordToken, Sentence
from clausewise.corpus.tokens import Tokens

STRING_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")
NO_HEAD = -2  # of a word that has not been parsed yet


class Children(NamedTuple):
    """Each word's dependents in order: `words[offsets[w]:offsets[w + 1]]` for word `w`."""

    offsets: np.ndarray
    words: np.ndarray


@dataclass(frozen=True, eq=False)
class Treebank(Rows[Sentence]):
    """Dependency trees, as a column for each field of their words."""

    offsets: np.ndarray
    form: Column
    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    head: np.ndarray  # int32, from 0 within the sentence; -1 for a root
    deprel: Column
    deps: Column
    misc: Column
    # Each sentence's comments, multiword tokens and empty nodes, as CoNLL-U lines.
    other_lines: Tokens
    # CoNLL-2009 has two analyses of each word. Both are kept here, to be written back.
    conll2009_cells: tuple[Column, ...] = ()
    # The further columns of CoNLL-U Plus or of a file of spans: their names and their cells.
    plus_names: tuple[str, ...] = ()
    plus_cells: tuple[Column, ...] = ()
    line_numbers: np.ndarray | None = None  # of each word, in the file that it was read from

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> "Treebank":
        listed = list(sentences)

        def column(name: str) -> Column:
            return Column.from_strings(chain.from_iterable(getattr(s, name) for s in listed))

        offsets = offsets_of([len(sentence) for sentence in listed])
        return cls(
            offsets=offsets,
            form=column("forms"),
            lemma=column("lemmas"),
            upos=column("upos"),
            xpos=column("xpos"),
            feats=column("feats"),
            head=np.fromiter(chain.from_iterable(s.heads for s in listed), np.int32),
            deprel=column("deprels"),
            deps=Column.constant("_", offsets[-1]),
            misc=column("misc"),
            other_lines=Tokens.from_sentences(map(_other_lines, listed)),
        )

    @classmethod
    def unparsed(cls, tokens: Tokens, misc: Column) -> "Treebank":
        """Words with no analysis yet."""
        size = len(tokens.words)
        blanks: dict[str, Any] = dict.fromkeys(STRING_COLUMNS[1:-1], Column.constant("_", size))
        no_lines = Tokens(np.zeros(len(tokens) + 1, np.int64), Column.from_strings([]))
        heads = np.full(size, NO_HEAD, np.int32)
        return cls(
            tokens.offsets, tokens.words, head=heads, misc=misc, other_lines=no_lines, **blanks
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Treebank"]) -> "Treebank":
        if len(parts) <= 1:
            return parts[0] if parts else cls.from_sentences([])
        names = tuple(dict.fromkeys(name for part in parts for name in part.plus_names))
        columns: dict[str, Any] = {
            name: Column.concatenate([getattr(part, name) for part in parts])
            for name in STRING_COLUMNS[1:]
        }
        further = ([part.further_column(name) for part in parts] for name in names)
        analyses = zip(*(part.conll2009_cells for part in parts), strict=False)  # if all have them
        forms = Tokens.concatenate([part.tokens() for part in parts])
        return cls(
            forms.offsets,
            forms.words,
            head=np.concatenate([part.head for part in parts]),
            other_lines=Tokens.concatenate([part.other_lines for part in parts]),
            conll2009_cells=tuple(map(Column.concatenate, analyses)),
            plus_names=names,
            plus_cells=tuple(map(Column.concatenate, further)),
            line_numbers=forms.line_numbers,
            **columns,
        )

    def select(self, sentences: Indices) -> "Treebank":
        offsets, words = select_rows(self.offsets, sentences)
        names = (*STRING_COLUMNS, "head", "line_numbers")
        taken = {n: cells.take(words) for n in names if (cells := getattr(self, n)) is not None}
        for name in ("conll2009_cells", "plus_cells"):
            taken[name] = tuple(cells.take(words) for cells in getattr(self, name))
        other_lines = self.other_lines.select(sentences)
        return replace(self, offsets=offsets, other_lines=other_lines, **taken)

    def _row(self, index: int, start: int, stop: int) -> Sentence:
        other_lines = self.other_lines[index]
        return Sentence(
            forms=self.form.strings(start, stop),
            lemmas=self.lemma.strings(start, stop),
            upos=self.upos.strings(start, stop),
            xpos=self.xpos.strings(start, stop),
            feats=self.feats.strings(start, stop),
            heads=self.head[start:stop].tolist(),
            deprels=self.deprel.strings(start, stop),
            misc=self.misc.strings(start, stop),
            multiword=[token for line in other_lines if (token := MultiwordToken.of_line(line))],
            comments=[line for line in other_lines if line.startswith("#")],
        )

    def __repr__(self) -> str:
        return f"<Treebank: {len(self):,} sentences, {len(self.head):,} words>"

    @cached_property
    def sentence_of(self) -> np.ndarray:
        return row_of(self.offsets)

    @cached_property
    def parent(self) -> np.ndarray:
        """Each word's head as an index into the whole corpus; -1 for a root."""
        return np.where(self.head < 0, -1, self.head + np.repeat(self.offsets[:-1], self.lengths))

    @cached_property
    def children(self) -> Children:
        dependents = np.flatnonzero(self.head >= 0)
        parents = self.parent[dependents]
        offsets = offsets_of(np.bincount(parents, minlength=len(self.head)))
        return Children(offsets, dependents[np.argsort(parents, kind="stable")])

    def first_line(self, marked: np.ndarray) -> int | None:
        """The line of the first of the marked words, if they were read from a text file."""
        return None if self.line_numbers is None else int(self.line_numbers[marked.argmax()])

    def further_column(self, name: str) -> Column:
        """One of `plus_names`. It is blank if there is none of that name."""
        columns = dict(zip(self.plus_names, self.plus_cells, strict=True))
        return columns[name] if name in columns else Column.constant("_", len(self.head))

    def with_further_columns(self, columns: dict[str, Column]) -> "Treebank":
        return replace(self, plus_names=tuple(columns), plus_cells=tuple(columns.values()))

    def comment(self, name: str) -> list[str]:
        """Each sentence's value in the comment `# name = value`, or nothing."""
        values = [""] * len(self)
        for sentence, line in self._lines(re.compile(rf"#\s*{name}\s*=").match):
            values[sentence] = line.partition("=")[2].lstrip()
        return values

    def token_lines(self) -> Iterator[tuple[int, str]]:
        """The sentence and the line of each multiword token and empty node."""
        return self._lines(re.compile("[^#]").match)

    def _lines(self, is_wanted: Callable[[str], object]) -> Iterator[tuple[int, str]]:
        places = np.flatnonzero(self.other_lines.words.satisfies(is_wanted))
        sentences = row_of(self.other_lines.offsets)[places].tolist()
        return zip(sentences, self.other_lines.words.take(places).strings(), strict=True)

    def texts(self) -> list[str]:
        """Each sentence's `text()`, without making the sentences."""
        forms = self.form.strings()
        gaps = self.misc.map(lambda cell: "" if NO_SPACE in cell else " ").strings()
        ends = self.offsets.tolist()
        for sentence, line in self.token_lines():
            if token := MultiwordToken.of_line(line):
                first, last = ends[sentence] + token.first, ends[sentence] + token.last
                forms[first:last] = gaps[first:last] = [""] * (last - first)
                forms[last], gaps[last] = token.form, "" if NO_SPACE in token.misc else gaps[last]
        pieces = list(map(str.__add__, forms, gaps))
        return ["".join(pieces[start:stop]).removesuffix(" ") for start, stop in pairwise(ends)]

    def tokens(self) -> Tokens:
        return Tokens(self.offsets, self.form, self.line_numbers)


def _other_lines(sentence: Sentence) -> list[str]:
    comments = [line if line.startswith("#") else f"# {line}" for line in sentence.comments]
    return comments + [token.line() for token in sentence.multiword]


def specimen() -> Treebank:
    """One small tree, on which a model that has just been opened tries its feature templates."""
    sentence = Sentence(
        forms=["Sie", "liest"],
        lemmas=["sie", "lesen"],
        upos=["PRON", "VERB"],
        xpos=["PPER", "VVFIN"],
        feats=["Case=Nom", "VerbForm=Fin"],
        heads=[1, -1],
        deprels=["nsubj", "root"],
        misc=["_", "_"],
    )
    return Treebank.from_sentences([sentence])
