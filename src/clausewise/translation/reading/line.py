"""A line of input, cut into the translator's sentences and words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from clausewise.corpus.documents.places import Place
from clausewise.corpus.sentence import Sentence


class Word(NamedTuple):
    """A word, its characters in the line, and the given words that it was made from."""

    form: str
    start: int
    end: int
    given: range
    relation: str = ""  # of a piece that does not head the given words


@dataclass(frozen=True)
class SourceSentence:
    """A sentence of a line. Its tree has plain forms, and its words have them as written."""

    text: str  # of the whole line
    words: list[Word]
    tree: Sentence
    verbatim: frozenset[int] = frozenset()  # where the words that are only copied start
    anchors: frozenset[int] = frozenset()  # and those that a pair of marks needs, to go around

    def written(self, start: int, end: int) -> str:
        """The text of some of its words."""
        return self.text[self.words[start].start : self.words[end - 1].end]


@dataclass(frozen=True)
class Line:
    """What one translation is made from."""

    source: str  # as it was given
    text: str  # without invisible characters; all places are in this
    sentences: list[SourceSentence]
    marks: list[Place] = field(default_factory=list)  # tags and emoji, which are set aside
    given: list[Place] | None = None  # of the words of a given tree

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]
