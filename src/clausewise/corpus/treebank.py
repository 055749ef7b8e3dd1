"""Dependency trees as columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import Indices, join_offsets, offsets_of, row_of, select_rows
from clausewise.corpus.sentence import MultiwordToken, Sentence
from clausewise.corpus.tokens import Tokens

STRING_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")
NO_HEAD = -2  # of a word that has not been parsed yet


class Children(NamedTuple):
    """Word `w` has the children `words[offsets[w]:offsets[w + 1]]`, in sentence order."""

    offsets: np.ndarray
    words: np.ndarray


@dataclass(frozen=True, eq=False)
class Treebank:
    """Sentence `i` has the words `offsets[i]` to `offsets[i + 1]`."""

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
    conll2009_cells: Column | None = None
    # The further columns of CoNLL-U Plus, and each word's cells in them, joined by tabs.
    plus_names: tuple[str, ...] = ()
    plus_cells: Column | None = None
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
    def concatenate(cls, parts: Sequence["Treebank"]) -> "Treebank":
        if len(parts) <= 1:
            return parts[0] if parts else cls.from_sentences([])
        cells = [part.conll2009_cells for part in parts if part.conll2009_cells is not None]
        plus = [
            p.plus_cells
            for p in parts
            if p.plus_cells is not None and p.plus_names == parts[0].plus_names
        ]
        lines = [part.line_numbers for part in parts if part.line_numbers is not None]
        return cls(
            line_numbers=np.concatenate(lines) if len(lines) == len(parts) else None,
            plus_names=parts[0].plus_names if len(plus) == len(parts) else (),
            plus_cells=Column.concatenate(plus) if len(plus) == len(parts) else None,
            offsets=join_offsets([part.offsets for part in parts]),
            head=np.concatenate([part.head for part in parts]),
            other_lines=Tokens.concatenate([part.other_lines for part in parts]),
            conll2009_cells=Column.concatenate(cells) if len(cells) == len(parts) else None,
            **{
                name: Column.concatenate([getattr(part, name) for part in parts])
                for name in STRING_COLUMNS
            },
        )

    def select(self, sentences: Indices) -> "Treebank":
        offsets, words = select_rows(self.offsets, sentences)
        cells = self.conll2009_cells
        return Treebank(
            offsets=offsets,
            head=self.head[words],
            plus_names=self.plus_names,
            plus_cells=None if self.plus_cells is None else self.plus_cells.take(words),
            line_numbers=None if self.line_numbers is None else self.line_numbers[words],
            other_lines=self.other_lines.select(sentences),
            conll2009_cells=None if cells is None else cells.take(words),
            **{name: getattr(self, name).take(words) for name in STRING_COLUMNS},
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Sentence:
        index = range(len(self))[index]
        start, stop = self.offsets[index : index + 2].tolist()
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
            multiword=[token for line in other_lines if (token := _multiword_token(line))],
            comments=[line for line in other_lines if line.startswith("#")],
        )

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Treebank: {len(self):,} sentences, {len(self.head):,} words>"

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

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

    def tokens(self, column: str = "form") -> Tokens:
        return Tokens(self.offsets, getattr(self, column))


def _other_lines(sentence: Sentence) -> list[str]:
    comments = [line if line.startswith("#") else f"# {line}" for line in sentence.comments]
    return comments + [
        "\t".join([f"{token.first + 1}-{token.last + 1}", token.form, *"_" * 7, token.misc])
        for token in sentence.multiword
    ]


def _multiword_token(line: str) -> MultiwordToken | None:
    cells = line.split("\t")
    if line.startswith("#") or "-" not in cells[0]:
        return None
    first, last = cells[0].split("-")
    return MultiwordToken(int(first) - 1, int(last) - 1, cells[1], cells[9])
