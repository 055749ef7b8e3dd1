"""Trees with predicates, arguments and roles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import (
    Indices,
    as_indices,
    join_offsets,
    offsets_of,
    row_of,
    select_rows,
)
from clausewise.corpus.treebank import Treebank


class Layout(StrEnum):
    """The file layouts of trees and roles. `formats/layouts.py` reads and writes each."""

    CONLLU = "conllu"  # no roles
    UP_ENGLISH = "up-english"  # CoNLL-U, the sense, a column for each predicate
    UP_FLAGGED = "up-flagged"  # eight CoNLL-U columns, `Y`, the sense, a column for each predicate
    CONLL2009 = "conll2009"
    ARGTEM = "argtem"  # in MISC, as in UD Spanish AnCora
    FUNCTOR = "functor"  # in MISC, as in UD Czech PDT-C
    PLUS = "conllu-plus"  # CoNLL-U Plus, with Universal Propositions 2.0's columns
    MISC = "conllu-misc"  # valid CoNLL-U, with our own attributes in MISC
    FINNISH = "finnish"  # Finnish PropBank: roles in DEPS, senses in MISC
    LATVIAN = "latvian"  # Latvian FrameNet: a copy of the sentence for each predicate
    CONLL2012 = "conll2012"
    PROPBANK = "propbank"  # the PropBank release: CoNLL-2012 without four of its columns
    CONLL2005 = "conll2005"
    PROPS = "props"  # CoNLL-2005's last columns alone, as its scorer takes them
    JSONL = "jsonl"


# These have a column of brackets for each predicate, and no dependency trees.
SPAN_LAYOUTS = frozenset({Layout.CONLL2012, Layout.PROPBANK, Layout.CONLL2005, Layout.PROPS})


class Frame(NamedTuple):
    """A predicate and its arguments. Words count from 0 within the sentence."""

    predicate: int
    sense: str
    arguments: list[tuple[int, str]]  # word and role


@dataclass(frozen=True, eq=False)
class RoleCorpus:
    """Trees with their predicates and arguments, as columns.

    Predicate `p` has the arguments `argument_offsets[p]` to `argument_offsets[p + 1]`.
    """

    trees: Treebank
    predicates: np.ndarray  # int64 words of the whole corpus, ascending
    senses: Column
    argument_offsets: np.ndarray
    arguments: np.ndarray  # int64 words of the whole corpus
    roles: Column
    layout: Layout = Layout.UP_ENGLISH
    # Each argument's first word and the word after its last, if a file or a model stated them.
    spans: np.ndarray | None = None  # int64[arguments, 2], words of the whole corpus
    predicate_spans: np.ndarray | None = None  # likewise, if some predicate has several words
    confidence: np.ndarray | None = None  # of each argument; NaN where no model gave the role
    bare_spans: np.ndarray | None = None  # `headless`, if any argument is

    @classmethod
    def from_frames(
        cls, trees: Treebank, frames: Sequence[Sequence[Frame]], layout: Layout = Layout.UP_ENGLISH
    ) -> "RoleCorpus":
        placed = [
            (start, frame)
            for start, sentence in zip(trees.offsets[:-1].tolist(), frames, strict=True)
            for frame in sorted(sentence)
        ]
        arguments = [
            (start + word, role) for start, frame in placed for word, role in frame.arguments
        ]
        return cls(
            trees,
            np.array([start + frame.predicate for start, frame in placed], np.int64),
            Column.from_strings(frame.sense for _, frame in placed),
            offsets_of([len(frame.arguments) for _, frame in placed]),
            np.array([word for word, _ in arguments], np.int64),
            Column.from_strings(role for _, role in arguments),
            layout,
        )

    @classmethod
    def unlabelled(cls, trees: Treebank, layout: Layout = Layout.CONLLU) -> "RoleCorpus":
        nowhere, nothing = np.zeros(0, np.int64), Column.from_strings([])
        return cls(trees, nowhere, nothing, offsets_of([]), nowhere, nothing, layout)

    @classmethod
    def concatenate(cls, parts: Sequence["RoleCorpus"]) -> "RoleCorpus":
        if len(parts) <= 1:
            return parts[0] if parts else cls.unlabelled(Treebank.from_sentences([]))
        starts = offsets_of([len(part.trees.head) for part in parts])
        labelled_parts = sum(len(part.arguments) > 0 for part in parts)
        spans = [
            part.spans + start
            for part, start in zip(parts, starts, strict=False)
            if part.spans is not None and len(part.spans)
        ]
        predicate_spans = confidence = None
        if any(part.predicate_spans is not None for part in parts):
            predicate_spans = np.concatenate(
                [part.predicate_extents + starts[i] for i, part in enumerate(parts)]
            )
        if any(part.confidence is not None for part in parts):
            confidence = np.concatenate(
                [
                    np.full(len(part.arguments), np.nan, np.float32)
                    if part.confidence is None
                    else part.confidence
                    for part in parts
                ]
            )
        return cls(
            Treebank.concatenate([part.trees for part in parts]),
            np.concatenate([part.predicates + starts[i] for i, part in enumerate(parts)]),
            Column.concatenate([part.senses for part in parts]),
            join_offsets([part.argument_offsets for part in parts]),
            np.concatenate([part.arguments + starts[i] for i, part in enumerate(parts)]),
            Column.concatenate([part.roles for part in parts]),
            next((part.layout for part in parts if part.layout != Layout.CONLLU), Layout.CONLLU),
            np.concatenate(spans) if 0 < len(spans) == labelled_parts else None,
            predicate_spans,
            confidence,
            bare if (bare := np.concatenate([part.headless for part in parts])).any() else None,
        )

    def __len__(self) -> int:
        return len(self.trees)

    def __repr__(self) -> str:
        return (
            f"<RoleCorpus: {len(self):,} sentences, {len(self.predicates):,} predicates, "
            f"{len(self.arguments):,} arguments>"
        )

    @cached_property
    def predicate_offsets(self) -> np.ndarray:
        """Where each sentence's predicates start, and where the last one's end."""
        return np.searchsorted(self.predicates, self.trees.offsets)

    @cached_property
    def predicate_of(self) -> np.ndarray:
        """The number of each argument's predicate."""
        return row_of(self.argument_offsets)

    @property
    def predicate_extents(self) -> np.ndarray:
        """Each predicate's first word and the word after its last."""
        own = self.predicates[:, None] + np.array([0, 1])
        return own if self.predicate_spans is None else self.predicate_spans

    @property
    def headless(self) -> np.ndarray:
        """Which arguments have a span but no head yet. Their roles stand on its first word."""
        is_known = self.bare_spans is None or self.spans is None
        return np.zeros(len(self.arguments), np.bool_) if is_known else np.asarray(self.bare_spans)

    @property
    def guessed_heads(self) -> bool:
        """Whether some role is on its word only because that opens a longer span."""
        return self.spans is not None and bool((np.diff(self.spans[self.headless]) > 1).any())

    def frames(self, sentence: int) -> list[Frame]:
        start = int(self.trees.offsets[sentence])
        frames = []
        for predicate in range(*self.predicate_offsets[sentence : sentence + 2]):
            first, stop = self.argument_offsets[predicate : predicate + 2]
            words = (self.arguments[first:stop] - start).tolist()
            arguments = list(zip(words, self.roles.strings(first, stop), strict=True))
            word = int(self.predicates[predicate]) - start
            frames.append(Frame(word, self.senses[predicate], arguments))
        return frames

    def select_predicates(self, predicates: Indices) -> "RoleCorpus":
        """The same trees, with only these predicates and their arguments."""
        chosen = as_indices(predicates)
        return replace(
            self._with_arguments(*select_rows(self.argument_offsets, chosen)),
            predicates=self.predicates[chosen],
            senses=self.senses.take(chosen),
            predicate_spans=None if self.predicate_spans is None else self.predicate_spans[chosen],
        )

    def select_arguments(self, kept: np.ndarray) -> "RoleCorpus":
        """The same predicates, with only the arguments that the mask keeps."""
        return self._with_arguments(offsets_of(kept)[self.argument_offsets], np.flatnonzero(kept))

    def _with_arguments(self, offsets: np.ndarray, arguments: np.ndarray) -> "RoleCorpus":
        return replace(
            self,
            argument_offsets=offsets,
            arguments=self.arguments[arguments],
            roles=self.roles.take(arguments),
            spans=None if self.spans is None else self.spans[arguments],
            confidence=None if self.confidence is None else self.confidence[arguments],
            bare_spans=None if self.bare_spans is None else self.bare_spans[arguments],
        )

    def select(self, sentences: Indices) -> "RoleCorpus":
        chosen = as_indices(sentences)
        trees = self.trees.select(chosen)
        offsets, predicates = select_rows(self.predicate_offsets, chosen)
        kept = self.select_predicates(predicates)
        shifts = np.repeat(trees.offsets[:-1] - self.trees.offsets[chosen], np.diff(offsets))
        return replace(kept.moved(shifts), trees=trees)

    def moved(self, shifts: np.ndarray) -> "RoleCorpus":
        """Each frame this many words further on."""
        extents = self.predicate_spans
        return replace(
            self,
            predicates=self.predicates + shifts,
            arguments=self.arguments + shifts[self.predicate_of],
            spans=None if self.spans is None else self.spans + shifts[self.predicate_of, None],
            predicate_spans=None if extents is None else extents + shifts[:, None],
        )
