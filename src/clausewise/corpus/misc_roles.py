"""Roles in the MISC column: UD AnCora's `ArgTem` and UD PDT-C's `Functor`.

Both put the role on the argument and mark no predicates. A clause with a copula is headed by
its nominal, but its predicate is the copula.
"""

import re
from collections import defaultdict

from clausewise.corpus.grid import Grid
from clausewise.corpus.layout import Layout
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.sentence import Sentence, attribute
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError

MISC_ATTRIBUTES = {Layout.ARGTEM: "ArgTem", Layout.FUNCTOR: "Functor"}

_FUNCTOR = re.compile(r"([0-9]{1,9})(\.[0-9]+)?:(.+)")
_OF_THE_COPULA = ".cop"


def read_misc_roles(grid: Grid, trees: Treebank, layout: Layout) -> RoleCorpus:
    frames = []
    for start, sentence in zip(trees.offsets.tolist(), trees, strict=False):
        arguments = defaultdict(list)
        for word in range(len(sentence)):
            for entry in _entries(sentence, word, layout):
                try:
                    predicate, role = _resolve(sentence, word, entry, layout)
                except ValueError as error:
                    line = int(grid.line_numbers[start + word])
                    raise InputError(grid.path, line, str(error)) from None
                if predicate is not None:
                    arguments[predicate].append((word, role))
        frames.append([Frame(p, sentence.lemmas[p], found) for p, found in arguments.items()])
    return RoleCorpus.from_frames(trees, frames, layout)


def misc_with_roles(sentence: Sentence, frames: list[Frame], layout: Layout) -> list[str]:
    """The MISC column with these roles in place of its own."""
    name = MISC_ATTRIBUTES[layout]
    entries = [
        [
            e
            for e in _entries(sentence, word, layout)
            if _resolve(sentence, word, e, layout)[0] is None
        ]
        for word in range(len(sentence))
    ]
    for frame in frames:
        for word, role in frame.arguments:
            head = frame.predicate
            if role.endswith(_OF_THE_COPULA) and sentence.deprels[head] == "cop":
                head = sentence.heads[head]
            entries[word].append(role if layout == Layout.ARGTEM else f"{head + 1}:{role}")
    cells = []
    for misc, values in zip(sentence.misc, entries, strict=True):
        kept = [item for item in misc.split("|") if item != "_" and not item.startswith(f"{name}=")]
        cells.append("|".join(kept + [f"{name}={','.join(values)}"] * bool(values)) or "_")
    return cells


def _entries(sentence: Sentence, word: int, layout: Layout) -> list[str]:
    value = attribute(sentence.misc[word], MISC_ATTRIBUTES[layout])
    return value.split(",") if value else []


def _resolve(sentence: Sentence, word: int, entry: str, layout: Layout) -> tuple[int | None, str]:
    """The entry's verbal predicate, if it has one, and its role."""
    if layout == Layout.ARGTEM:
        own_copula = _copula(sentence, word)
        if own_copula is not None and (entry.endswith(":atr") or sentence.heads[word] < 0):
            return own_copula, entry
        head = sentence.heads[word]
        copula = _copula(sentence, head)
        return (_verb(sentence, head) if copula is None else copula), entry
    functor = _FUNCTOR.fullmatch(entry)
    if not functor or int(functor[1]) > len(sentence):
        raise ValueError(f"Functor {entry!r} is not a word number of this sentence, `:` and a role")
    head, role = int(functor[1]) - 1, functor[3]
    if functor[2]:  # an empty node
        return None, role
    copula = _copula(sentence, head) if role.endswith(_OF_THE_COPULA) else None
    return (_verb(sentence, head) if copula is None else copula), role


def _copula(sentence: Sentence, head: int) -> int | None:
    children = sentence.children[head] if head >= 0 else []
    return next((child for child in children if sentence.deprels[child] == "cop"), None)


def _verb(sentence: Sentence, word: int) -> int | None:
    if word < 0:
        return None
    is_verb = sentence.upos[word] in ("VERB", "AUX") or sentence.feature(word, "VerbForm") == "Part"
    return word if is_verb else None
