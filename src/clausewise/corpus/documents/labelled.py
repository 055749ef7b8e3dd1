"""Labelled sentences as objects, with the input's own text and offsets into it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct

from clausewise.corpus.documents.origins import located
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import argument_spans


class LabelledArgument(Struct, frozen=True, gc=False):
    """A span of words with a role. `head`, `start` and `end` count the sentence's words."""

    head: int | None  # None for a span in a sentence that has no tree
    role: str
    start: int
    end: int
    text: str
    char_start: int
    char_end: int
    confidence: float | None


class LabelledFrame(Struct, frozen=True, gc=False):
    """A predicate with its arguments. `predicate`, `start` and `end` count the words."""

    predicate: int
    sense: str
    start: int
    end: int
    text: str
    char_start: int
    char_end: int
    arguments: list[LabelledArgument]

    def __str__(self) -> str:
        return " ".join([self.sense, *(f"[{one.role}: {one.text}]" for one in self.arguments)])


class LabelledSentence(Struct, frozen=True, gc=False):
    """A sentence with its frames. Character offsets index its input line; ends are exclusive."""

    id: str
    line: int | None
    text: str
    char_start: int
    char_end: int
    words: list[str]
    word_offsets: list[tuple[int, int]]
    frames: list[LabelledFrame]

    def __str__(self) -> str:
        return "\n  ".join([self.text, *map(str, self.frames)])


def labelled_sentences(corpus: RoleCorpus, first_number: int = 1) -> Iterator[LabelledSentence]:
    """The corpus's sentences. Those that have no id are numbered from `first_number`."""
    trees = corpus.trees
    openings = trees.offsets[trees.sentence_of[corpus.predicates], None]
    words = np.c_[corpus.arguments, argument_spans(corpus)] - openings[corpus.predicate_of]
    chances = np.full(len(words), np.nan) if corpus.confidence is None else corpus.confidence
    arguments = zip(
        _or_none(words[:, 0], corpus.headless),
        corpus.roles.strings(),
        *words[:, 1:].T.tolist(),
        _or_none(chances.astype(float).round(4), np.isnan(chances)),
        strict=True,
    )
    predicates = zip(
        *(np.c_[corpus.predicates, corpus.predicate_extents] - openings).T.tolist(),
        corpus.senses.strings(),
        np.diff(corpus.argument_offsets).tolist(),
        strict=True,
    )
    counts = np.diff(corpus.predicate_offsets).tolist()
    for ((name, text, line, shift), places), forms, count in zip(
        located(trees, first_number), trees.tokens(), counts, strict=True
    ):
        frames = []
        for word, first, stop, sense, size in islice(predicates, count):
            own = []
            for head, role, start, end, chance in islice(arguments, size):
                a, b = places[start][0], places[end - 1][1]
                own.append(
                    LabelledArgument(
                        head, role, start, end, text[a:b], a + shift, b + shift, chance
                    )
                )
            a, b = places[first][0], places[stop - 1][1]
            frames.append(
                LabelledFrame(word, sense, first, stop, text[a:b], a + shift, b + shift, own)
            )
        offsets = [(a + shift, b + shift) for a, b in places] if shift else places
        yield LabelledSentence(name, line, text, shift, shift + len(text), forms, offsets, frames)


def _or_none(values: np.ndarray, is_missing: np.ndarray) -> list[Any]:
    return np.ma.array(values, mask=is_missing).tolist()
