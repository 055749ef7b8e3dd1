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
# These carry the functor of a coordination or apposition, not a role of the verb above them.
_NOT_ARGUMENTS = {"appos", "cc", "conj", "punct"}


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
            head = _functor_head(sentence, word, frame.predicate)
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
        return _argtem_predicate(sentence, word, entry), entry
    functor = _FUNCTOR.fullmatch(entry)
    if not functor or int(functor[1]) > len(sentence):
        raise ValueError(f"Functor {entry!r} is not a word number of this sentence, `:` and a role")
    head, of_empty_node, role = int(functor[1]) - 1, functor[2], functor[3]
    return None if of_empty_node else _functor_predicate(sentence, word, head, role), role


def _argtem_predicate(sentence: Sentence, word: int, role: str) -> int | None:
    head, own_copula = sentence.heads[word], _copula(sentence, word)
    if own_copula is not None and (role.endswith(":atr") or head < 0):
        return own_copula
    copula = _copula(sentence, head)
    return _verb(sentence, head) if copula is None else copula


def _functor_predicate(sentence: Sentence, word: int, head: int, role: str) -> int | None:
    """Functors come from trees in which a copula heads its nominal, so those two swap heads."""
    if head == sentence.heads[word]:
        if (own_copula := _copula(sentence, word)) is not None:
            return own_copula
        if sentence.deprels[word] in _NOT_ARGUMENTS:
            return None
        if sentence.deprels[word] == "cop" and head >= 0:
            is_argument = sentence.deprels[head] not in _NOT_ARGUMENTS
            return _verb(sentence, sentence.heads[head]) if is_argument else None
    copula = _copula(sentence, head) if role.endswith(_OF_THE_COPULA) else None
    return _verb(sentence, head) if copula is None else copula


def _functor_head(sentence: Sentence, word: int, predicate: int) -> int:
    """The inverse of `_functor_predicate`."""
    if sentence.deprels[word] == "cop" or predicate == _copula(sentence, word):
        return sentence.heads[word]
    return sentence.heads[predicate] if sentence.deprels[predicate] == "cop" else predicate


def _copula(sentence: Sentence, head: int) -> int | None:
    children = sentence.children[head] if head >= 0 else []
    return next((child for child in children if sentence.deprels[child] == "cop"), None)


def _verb(sentence: Sentence, word: int) -> int | None:
    if word < 0:
        return None
    is_verb = sentence.upos[word] in ("VERB", "AUX") or sentence.feature(word, "VerbForm") == "Part"
    return word if is_verb else None
