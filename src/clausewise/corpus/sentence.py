"""One dependency tree as plain lists, for linguistic code. Words count from 0."""

from collections.abc import Iterator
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

    @classmethod
    def of_line(cls, line: str) -> "MultiwordToken | None":
        """The token on a CoNLL-U line, unless that is a comment or an empty node."""
        cells = line.split("\t")
        if line.startswith("#") or "-" not in cells[0]:
            return None
        first, last = cells[0].split("-")
        return cls(int(first) - 1, int(last) - 1, cells[1], cells[9])

    def line(self) -> str:
        return "\t".join([f"{self.first + 1}-{self.last + 1}", self.form, *"_" * 7, self.misc])


def attribute(attributes: str, name: str) -> str | None:
    """A value from a FEATS or MISC cell."""
    for entry in attributes.split("|"):
        key, _, value = entry.partition("=")
        if key == name:
            return value
    return None


@dataclass
class Sentence:
    """A dependency tree as a list for each column. A root's head is -1. It may have no words."""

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

    def written_tokens(self) -> Iterator[tuple[str, range, bool]]:
        """Each token as it was written, its words, and whether no space follows it."""
        tokens, word = {token.first: token for token in self.multiword}, 0
        while word < len(self):
            _, last, form, misc = tokens.get(word) or (word, word, self.forms[word], "_")
            yield form, range(word, last + 1), NO_SPACE in misc or NO_SPACE in self.misc[last]
            word = last + 1

    def text(self) -> str:
        """The sentence as it was written."""
        pieces: list[str] = []
        for form, _, joined in self.written_tokens():
            pieces += [form, "" if joined else " "]
        return "".join(pieces[:-1])
