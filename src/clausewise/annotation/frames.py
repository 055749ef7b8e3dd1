"""A sentence's frames: as the columns of a corpus, and as a person edits them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from msgspec import structs

from clausewise.annotation.records import Argument, Frame, Labels
from clausewise.corpus import roles as columns
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans, on_span_heads
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError

Span = tuple[int, int]


def corpus_of(trees: Treebank, labels: Sequence[Labels]) -> RoleCorpus:
    """The trees with each one's frames and spans."""
    plain = [
        [
            columns.Frame(one.predicate, one.sense, [(a.head, a.role) for a in one.arguments])
            for one in frames
        ]
        for frames in labels
    ]
    corpus = RoleCorpus.from_frames(trees, plain, Layout.MISC)
    frames = [frame for some in labels for frame in some]
    starts = trees.offsets[trees.sentence_of[corpus.predicates], None]
    spans = _array((one.start, one.end) for frame in frames for one in frame.arguments)
    extents = _array(frame.extent or (frame.predicate, frame.predicate + 1) for frame in frames)
    return replace(
        corpus,
        spans=spans + starts[corpus.predicate_of],
        predicate_spans=extents + starts if (np.diff(extents) > 1).any() else None,
    )


def _array(spans: Iterable[Span]) -> np.ndarray:
    return np.array(list(spans), np.int64).reshape(-1, 2)


def labels_of(corpus: RoleCorpus) -> list[Labels]:
    """Each sentence's frames. Spans that the corpus does not state are the tree's."""
    starts = corpus.trees.offsets[corpus.trees.sentence_of[corpus.predicates], None]
    places = np.c_[corpus.arguments, argument_spans(corpus)] - starts[corpus.predicate_of]
    arguments = [
        Argument(head, start, end, role)
        for (head, start, end), role in zip(places.tolist(), corpus.roles.strings(), strict=True)
    ]
    frames = [
        Frame(
            word, sense, _sorted(arguments[a:b]), extent=(start, end) if end > start + 1 else None
        )
        for (word, start, end), sense, (a, b) in zip(
            (np.c_[corpus.predicates, corpus.predicate_extents] - starts).tolist(),
            corpus.senses.strings(),
            pairwise(corpus.argument_offsets.tolist()),
            strict=True,
        )
    ]
    return [tuple(frames[a:b]) for a, b in pairwise(corpus.predicate_offsets.tolist())]


def _sorted(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    return tuple(sorted(arguments, key=lambda one: one.head))


def as_accepted(frames: Labels) -> Labels:
    """The frames as a person's own, with no doubts."""
    return tuple(
        Frame(
            frame.predicate,
            frame.sense,
            tuple(Argument(one.head, one.start, one.end, one.role) for one in frame.arguments),
            extent=frame.extent,
        )
        for frame in frames
    )


def count_labels(frames: Labels | None) -> int:
    return sum(len(frame.arguments) for frame in frames or ())


class Draft:
    """One sentence with its frames, which each edit changes."""

    def __init__(self, tree: Treebank, frames: Labels) -> None:
        self.tree, self._frames = tree, {frame.predicate: frame for frame in frames}

    @property
    def frames(self) -> Labels:
        return tuple(self._frames[word] for word in sorted(self._frames))

    def form(self, word: int) -> str:
        if not 0 <= word < len(self.tree.head):
            raise ClausewiseError(f"no word {word}: the sentence has {len(self.tree.head)}, from 0")
        return self.tree.form[word]

    def has_predicate(self, word: int) -> bool:
        return word in self._frames

    def frame(self, predicate: int) -> Frame:
        if predicate not in self._frames:
            raise ClausewiseError(f"“{self.form(predicate)}” is not a predicate")
        return self._frames[predicate]

    def argument(self, predicate: int, head: int) -> Argument:
        for argument in self.frame(predicate).arguments:
            if argument.head == head:
                return argument
        raise ClausewiseError(f"“{self.form(head)}” is no argument of “{self.form(predicate)}”")

    def put(self, frame: Frame) -> None:
        self._frames[frame.predicate] = frame

    def remove(self, predicate: int) -> None:
        del self._frames[self.frame(predicate).predicate]

    def suggested_span(self, predicate: int, head: int, without: int | None = None) -> Span:
        """The span that the tree gives the word, beside the frame's other arguments."""
        self.form(head)
        heads = {one.head for one in self.frame(predicate).arguments} - {without}
        return self._tree_spans(predicate, heads | {head})[head]

    def head_of(self, predicate: int, span: Span) -> int:
        """The word that heads the span in the tree; or with no tree, its first."""
        self.check_span(span)
        frame = Frame(predicate, "", (Argument(span[0], *span, ""),))
        bare = replace(corpus_of(self.tree, [(frame,)]), bare_spans=np.ones(1, np.bool_))
        return int(on_span_heads(bare, self.tree).arguments[0])

    def check_span(self, span: Span) -> None:
        if not 0 <= span[0] < span[1] <= len(self.tree.head):
            raise ClausewiseError("a span needs at least one word, and must lie in the sentence")

    def replace_argument(self, predicate: int, head: int, new: Argument | None) -> None:
        """Put `new` in the place of any argument on `head`.

        The frame's other spans make room for it, or close up, unless a person has moved them.
        """
        frame = self.frame(predicate)
        others = [one for one in frame.arguments if one.head != head]
        heads = {one.head for one in others}
        if new and new.head in heads:
            cause = f"is an argument of “{self.form(predicate)}” already"
            raise ClausewiseError(f"“{self.form(new.head)}” {cause}; remove that one first")
        before = self._tree_spans(predicate, {one.head for one in frame.arguments})
        after = self._tree_spans(predicate, heads | ({new.head} if new else set()))
        for at, one in enumerate(others):
            if (one.start, one.end) == before[one.head]:
                start, end = after[one.head]
                if new and not new.start <= one.head < new.end:
                    start = max(start, new.end) if new.head < one.head else start
                    end = min(end, new.start) if new.head > one.head else end
                others[at] = structs.replace(one, start=start, end=end)
        arguments = _sorted([*others, new] if new else others)
        self.put(structs.replace(frame, arguments=arguments, doubtful=False))

    def _tree_spans(self, predicate: int, heads: set[int]) -> dict[int, Span]:
        frame = columns.Frame(predicate, "", [(head, "") for head in sorted(heads)])
        spans = argument_spans(RoleCorpus.from_frames(self.tree, [[frame]])).tolist()
        found = {head: (a, b) for head, (a, b) in zip(sorted(heads), spans, strict=True)}
        return found | {predicate: (predicate, predicate + 1)}
