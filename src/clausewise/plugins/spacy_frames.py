"""Frames on a spaCy document.

They are kept in a span group, which every way of saving a document keeps. Its attributes place them
by characters, so they stay right when tokens are merged or split.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, cast

from spacy.tokens import Doc, Span, SpanGroup, Token

if TYPE_CHECKING:
    from clausewise.corpus.documents.labelled import LabelledSentence

GROUP = "clausewise"


class Argument(NamedTuple):
    """A span with a role, which is also the span's label."""

    role: str
    span: Span
    head: Token
    confidence: float


class Frame(NamedTuple):
    """A predicate with its arguments. The sense is also the predicate's label."""

    predicate: Span
    sense: str
    arguments: list[Argument]

    def __str__(self) -> str:
        return " ".join([self.sense, *(f"[{one.role}: {one.span}]" for one in self.arguments)])


def frames_of(text: Doc | Span) -> list[Frame]:
    """The frames of a document, or those whose predicate starts in a span."""
    doc = text.doc
    stored = doc.spans[GROUP].attrs["frames"] if GROUP in doc.spans else []
    if isinstance(text, Span):
        edges = (text.start_char, text.end_char)
        stored = stored[slice(*(bisect_left(stored, edge, key=itemgetter(0)) for edge in edges))]
    return [
        Frame(
            _span(doc, start, end, sense),
            sense,
            [
                Argument(role, _span(doc, first, last, role), _span(doc, *head).root, confidence)
                for first, last, role, head, confidence in arguments
            ],
        )
        for start, end, sense, arguments in stored
    ]


def set_frames(
    doc: Doc, sentences: Iterable[tuple["LabelledSentence", Sequence[tuple[int, int]]]]
) -> None:
    """Keep the frames of these sentences. Each comes with its words' characters in the document."""
    stored, spans = [], []
    for sentence, places in sentences:
        for frame in sentence.frames:
            arguments = []
            spans.append(_span(doc, *places[frame.predicate], frame.sense))
            for one in frame.arguments:
                start, end = places[one.start][0], places[one.end - 1][1]
                arguments.append(
                    (start, end, one.role, places[cast(int, one.head)], one.confidence)
                )
                spans.append(_span(doc, start, end, one.role))
            stored.append((*places[frame.predicate], frame.sense, arguments))
    doc.spans[GROUP] = SpanGroup(doc, name=GROUP, attrs={"frames": stored}, spans=spans)


def _span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that these characters touch."""
    return doc.char_span(start, end, label, alignment_mode="expand")
