"""One dependency tree as plain lists, for linguistic code. Words count from 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

NO_SPACE = "SpaceAfter=No"


class MultiwordToken(NamedTuple):
    """A written token, such as `im`, that stands for words `first` to `last` inclusive."""

    first: int
    last: int
    form: str
    misc: str = "_"


def attribute(attributes: str, name: str) -> str | None:
    """A value from a FEATS or MISC cell."""
    for entry in attributes.split("|"):
        key, _, value = entry.partition("=")
        if key == name:
            return value
    return None


@dataclass
class Sentence:
    """A root's head is -1. An empty input line is a sentence with no words."""

    forms: list[str]
    lemmas: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[int]
    deprels: list[str]
    misc: list[str]
    multiword: list[MultiwordToken] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head >= 0:
                children[head].append(word)
        return children

    @property
    def roots(self) -> list[int]:
        return [word for word, head in enumerate(self.heads) if head < 0]

    def subtree(self, word: int) -> list[int]:
        """The word and its descendants, in sentence order."""
        words = [word]
        for member in words:
            words.extend(self.children[member])
        return sorted(words)

    def feature(self, word: int, name: str) -> str | None:
        return attribute(self.feats[word], name)

    def text(self) -> str:
        """The sentence as it was written."""
        tokens = {token.first: token for token in self.multiword}
        pieces: list[str] = []
        word = 0
        while word < len(self):
            token = tokens.get(word) or MultiwordToken(word, word, self.forms[word])
            joined = NO_SPACE in token.misc or NO_SPACE in self.misc[token.last]
            pieces += [token.form, "" if joined else " "]
            word = token.last + 1
        return "".join(pieces[:-1])
