"""The words of a generated sentence, and their CoNLL-U, text and links."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from clausewise.corpus.sentence import NO_SPACE

CONTRACTIONS = {("in", "dem"): "im", ("von", "dem"): "vom", ("an", "das"): "ans"}


@dataclass(eq=False)
class Node:
    """A word in its tree."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str = "_"
    concept: Hashable = None  # words of a pair that share one are linked
    head: Node | None = None
    deprel: str = "root"
    sense: str = ""
    arguments: dict[Node, str] = field(default_factory=dict)

    def under(self, head: Node, deprel: str) -> Node:
        self.head, self.deprel = head, deprel
        return self


@dataclass
class Subtree:
    """A head and its words, in order."""

    head: Node
    words: list[Node]

    def under(self, head: Node, deprel: str) -> list[Node]:
        self.head.under(head, deprel)
        return self.words


def features(**values: object) -> str:
    return "|".join(f"{name}={value}" for name, value in sorted(values.items()) if value) or "_"


def number(plural: bool) -> str:
    return "Plur" if plural else "Sing"


def finish(words: list[Node]) -> list[Node]:
    """The sentence with a capital, and without commas that another mark makes needless."""
    kept = [
        word
        for word, following in zip(words, [*words[1:], words[-1]], strict=True)
        if not (word.form == "," and following.upos == "PUNCT")
    ]
    kept[0].form = kept[0].form[0].upper() + kept[0].form[1:]
    return kept


def _contraction(words: list[Node], index: int) -> str:
    first, *second = words[index : index + 2]
    if first.xpos != "APPR":
        return ""
    joined = CONTRACTIONS.get((first.form.lower(), second[0].form), "")
    return joined.capitalize() if index == 0 else joined


def _is_glued(words: list[Node], index: int) -> bool:
    word, *following = words[index : index + 2]
    return any(w.upos == "PUNCT" or (word.form, w.form) == ("can", "not") for w in following)


def text(words: list[Node]) -> str:
    pieces, index = [], 0
    while index < len(words):
        contraction = _contraction(words, index)
        pieces += [contraction or words[index].form, "" if _is_glued(words, index) else " "]
        index += 2 if contraction else 1
    return "".join(pieces).rstrip()


def conllu(words: list[Node], with_roles: bool = False) -> list[str]:
    """The sentence's lines, with roles in the English Universal Propositions layout."""
    position = {word: index + 1 for index, word in enumerate(words)}
    predicates = [word for word in words if word.sense]
    lines = []
    for index, word in enumerate(words):
        cells = [str(index + 1), word.form, word.lemma, word.upos, word.xpos, word.feats]
        cells += [str(position[word.head]) if word.head else "0", word.deprel, "_"]
        cells.append(NO_SPACE if _is_glued(words, index) else "_")
        if with_roles:
            cells.append(word.sense or "_")
            cells += ["V" if p is word else p.arguments.get(word, "_") for p in predicates]
        if contraction := _contraction(words, index):
            blanks = ["_"] * (len(cells) - 2)
            lines.append("\t".join([f"{index + 1}-{index + 2}", contraction, *blanks]))
        lines.append("\t".join(cells))
    return [*lines, ""]


def links(source: list[Node], target: list[Node]) -> str:
    return " ".join(
        f"{i}-{j}"
        for i, left in enumerate(source)
        for j, right in enumerate(target)
        if left.concept is not None and left.concept == right.concept
    )
