"""Roles in the MISC column: UD AnCora's `ArgTem` and UD PDT-C's `Functor`.

Both put the role on the argument and leave its predicate to the tree. What the tree does not
imply, we state in two attributes of our own: `ArgTemOf` numbers the predicate of each of a word's
entries, and `ArgTemSense` marks a predicate. `Functor` has the same two.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.grid import Grid
from clausewise.corpus.formats.conll.implied_predicates import (
    argtem_predicate,
    functor_head,
    functor_predicate,
)
from clausewise.corpus.formats.conll.listed_roles import escaped
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.roles import Frame, Layout, RoleCorpus
from clausewise.corpus.sentence import Sentence, attribute
from clausewise.corpus.spans import on_span_heads
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank

MISC_ATTRIBUTES = {Layout.ARGTEM: "ArgTem", Layout.FUNCTOR: "Functor"}
UNANNOTATED = "# roles = unannotated"
# Universal Propositions says so of the sentences that PropBank lacks or tokenises otherwise.
_NOT_ANNOTATED = {UNANNOTATED, "# propbank = no-up", "# propbank = diff-number-tokens"}

_FUNCTOR = re.compile(r"([0-9]{1,9})(\.[0-9]+)?:(.+)")
_WORD_NUMBERS = re.compile(r"[0-9]{1,9}(?:,[0-9]{1,9})*")
_RESERVED = r"[%,|\s]"
_NO_ENTRIES = "_"


class _Entry(NamedTuple):
    """One of the values that commas part."""

    text: str
    role: str
    predicate: int | None  # None for what is no role of a verb


class _BadCell(ValueError):
    def __init__(self, word: int, cause: str) -> None:
        super().__init__(cause)
        self.word = word


class MiscRoles(NamedTuple):
    """One of the two layouts."""

    layout: Layout

    def recognises(self, grid: Grid) -> bool:
        return f"|{MISC_ATTRIBUTES[self.layout]}=" in "|".join(["", *grid.column(9).vocabulary])

    def read(self, grid: Grid, trees: Treebank) -> RoleCorpus:
        frames = []
        for start, sentence in zip(trees.offsets.tolist(), trees, strict=False):
            try:
                frames.append(_frames(sentence, _entries(sentence, self.layout), self.layout))
            except _BadCell as error:
                grid.faults.refuse(int(grid.line_numbers[start + error.word]), str(error))
                frames.append([])
        return RoleCorpus.from_frames(trees, frames, self.layout)

    def write(self, corpus: RoleCorpus, start: int) -> Iterator[str]:
        return conllu.write(_stating(corpus, map(corpus.frames, range(len(corpus)))), start)


ARGTEM, FUNCTOR = MiscRoles(Layout.ARGTEM), MiscRoles(Layout.FUNCTOR)


def without_misc_roles(corpus: RoleCorpus) -> RoleCorpus:
    """The corpus ready for another layout. A comment marks what was never annotated."""
    if corpus.layout not in MISC_ATTRIBUTES:
        return corpus
    lines = Tokens.from_sentences(
        lines if is_annotated or UNANNOTATED in lines else [*lines, UNANNOTATED]
        for lines, is_annotated in zip(
            corpus.trees.other_lines, annotated_sentences(corpus), strict=True
        )
    )
    trees = _stating(corpus, ([] for _ in range(len(corpus)))).trees
    return replace(corpus, trees=replace(trees, other_lines=lines))


def _stating(corpus: RoleCorpus, frames: Iterable[list[Frame]]) -> RoleCorpus:
    misc = Column.from_strings(
        cell
        for sentence, some in zip(corpus.trees, frames, strict=True)
        for cell in _misc_with_roles(sentence, some, corpus.layout)
    )
    return replace(corpus, trees=replace(corpus.trees, misc=misc))


def _misc_with_roles(sentence: Sentence, frames: list[Frame], layout: Layout) -> list[str]:
    """The MISC column with these roles in place of its own. Entries that are no roles stay."""
    old = _entries(sentence, layout)
    if _frames(sentence, old, layout) == frames:
        return sentence.misc
    entries = [[entry for entry in found if entry.predicate is None] for found in old]
    for frame in frames:
        for word, role in frame.arguments:
            text = escaped(role, _RESERVED)
            if layout == Layout.FUNCTOR:
                text = f"{functor_head(sentence, word, frame.predicate) + 1}:{text}"
            entries[word].append(_Entry(text, role, frame.predicate))
    return _cells(sentence, entries, frames, layout)


def with_new_trees(corpus: RoleCorpus, trees: Treebank) -> RoleCorpus:
    """The corpus over other trees of its words, which give bare spans their heads.

    Each entry of MISC keeps its place and meaning.
    """
    if (layout := corpus.layout) in MISC_ATTRIBUTES:
        cells = (
            cell
            for index, (old, new) in enumerate(zip(corpus.trees, trees, strict=True))
            for cell in _cells(new, _entries(old, layout), corpus.frames(index), layout)
        )
        trees = replace(trees, misc=Column.from_strings(cells))
    return replace(on_span_heads(corpus, trees), trees=trees)


def annotated_sentences(corpus: RoleCorpus) -> np.ndarray:
    """Whether each sentence was annotated. Even a root has a functor, so one with none was not."""
    if corpus.layout != Layout.FUNCTOR:
        lines = corpus.trees.other_lines
        marks = np.diff(offsets_of(lines.words.matches(_NOT_ANNOTATED))[lines.offsets])
        return (marks == 0) | (np.diff(corpus.predicate_offsets) > 0)
    trees, name = corpus.trees, MISC_ATTRIBUTES[corpus.layout]
    marked = trees.misc.satisfies(lambda cell: attribute(cell, name) is not None)
    marked[corpus.predicates] = True
    return np.bincount(trees.sentence_of[marked], minlength=len(corpus)) > 0


def _entries(sentence: Sentence, layout: Layout) -> list[list[_Entry]]:
    name = MISC_ATTRIBUTES[layout]
    return [
        _entries_of_word(sentence, word, layout) if name in cell else []
        for word, cell in enumerate(sentence.misc)
    ]


def _entries_of_word(sentence: Sentence, word: int, layout: Layout) -> list[_Entry]:
    name, cell = MISC_ATTRIBUTES[layout], sentence.misc[word]
    texts = (attribute(cell, name) or "").split(",")
    entries = _implied(sentence, word, [t for t in texts if t not in ("", _NO_ENTRIES)], layout)
    if (stated := attribute(cell, f"{name}Of")) is None:
        return entries
    numbers = list(map(int, stated.split(","))) if _WORD_NUMBERS.fullmatch(stated) else []
    if not numbers or len(numbers) != len(entries) or max(numbers) > len(sentence):
        cause = f"{name}Of={stated} must give a word number of this sentence, or 0, for each {name}"
        raise _BadCell(word, cause)
    return [
        entry._replace(predicate=number - 1 if number else None)
        for entry, number in zip(entries, numbers, strict=True)
    ]


def _implied(sentence: Sentence, word: int, texts: list[str], layout: Layout) -> list[_Entry]:
    """A word's entries, with the predicates that the tree implies: each once, and never itself."""
    entries, taken = [], {word}
    for text in texts:
        if layout == Layout.ARGTEM:
            role, predicate = text, argtem_predicate(sentence, word)
        elif (functor := _FUNCTOR.fullmatch(text)) and int(functor[1]) <= len(sentence):
            head, of_empty_node, role = int(functor[1]) - 1, functor[2], functor[3]
            predicate = None if of_empty_node else functor_predicate(sentence, word, head, role)
        else:
            cause = f"Functor {text!r} is not a word number of this sentence, `:` and a role"
            raise _BadCell(word, cause)
        entries.append(_Entry(text, unquote(role), None if predicate in taken else predicate))
        if predicate is not None:
            taken.add(predicate)
    return entries


def _frames(sentence: Sentence, entries: list[list[_Entry]], layout: Layout) -> list[Frame]:
    name = f"{MISC_ATTRIBUTES[layout]}Sense"
    senses = {
        word: unquote(sense)
        for word, cell in enumerate(sentence.misc)
        if name in cell and (sense := attribute(cell, name))
    }
    arguments = defaultdict(list)
    for word, found in enumerate(entries):
        for entry in found:
            if entry.predicate is not None:
                arguments[entry.predicate].append((word, entry.role))
    return [
        Frame(word, senses.get(word, sentence.lemmas[word]), arguments[word])
        for word in sorted(arguments.keys() | senses.keys())
    ]


def _cells(
    sentence: Sentence, entries: list[list[_Entry]], frames: list[Frame], layout: Layout
) -> list[str]:
    """The MISC column that, with this tree, reads as these entries and the frames' senses."""
    name = MISC_ATTRIBUTES[layout]
    senses = {
        frame.predicate: escaped(frame.sense, _RESERVED)
        for frame in frames
        if not frame.arguments or frame.sense != sentence.lemmas[frame.predicate]
    }
    cells = []
    for word, (cell, found) in enumerate(zip(sentence.misc, entries, strict=True)):
        texts = [entry.text for entry in found]
        values = {name: ",".join(texts), f"{name}Of": "", f"{name}Sense": senses.get(word, "")}
        if _implied(sentence, word, texts, layout) != found:
            numbers = (0 if entry.predicate is None else entry.predicate + 1 for entry in found)
            values[f"{name}Of"] = ",".join(map(str, numbers))
        if word in senses and not any(entries):
            values[name] = _NO_ENTRIES  # a file's layout is known by this attribute
        cells.append(_with_attributes(cell, values))
    return cells


def _with_attributes(cell: str, values: dict[str, str]) -> str:
    """The cell with these values. An old attribute keeps its place; an empty value removes it."""
    items, left = [], dict(values)
    for item in cell.split("|") if cell != "_" else []:
        name = item.partition("=")[0]
        if name not in values:
            items.append(item)
        elif value := left.pop(name, ""):
            items.append(f"{name}={value}")
    return "|".join(items + [f"{name}={value}" for name, value in left.items() if value]) or "_"
