"""Finnish PropBank: CoNLL-U with roles in DEPS, as `3:PBArg_1`, and `PBSENSE` in MISC."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll import listed_roles as listed
from clausewise.corpus.formats.conll.grid import Grid, Reading
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.sentence import attribute
from clausewise.corpus.treebank import Treebank

SENSE = "PBSENSE"
_ROLE = r"[^:|\t]*:PB(?:Arg|_)"
_ROLES = listed.Listing(
    "|", re.compile(rf"{listed.FIRST}:PB(?P<label>.+)"), "3:PBArg_1", re.compile(_ROLE).match
)


def recognises(grid: Grid) -> bool:
    return f"|{SENSE}=" in "|".join(["", *grid.column(9).vocabulary])


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    trees = conllu.read_trees(grid, reading)
    misc = listed.without_items(trees.misc, f"{SENSE}=")
    return replace(trees, deps=listed.without_items(trees.deps, _ROLE), misc=misc)


def read_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    senses = grid.column(9).map(lambda cell: unquote(attribute(cell, SENSE) or ""))
    arguments, roles, named = listed.read_listed(grid, grid.column(8), _ROLES)
    kept = named[:, 0] != arguments
    grid.faults.leave_out(grid.line_numbers[arguments[~kept]], "links from a predicate to itself")
    links, roles = (named[kept, 0], arguments[kept]), roles.take(np.flatnonzero(kept))
    return listed.linked_corpus(trees, Layout.FINNISH, senses, links, roles.map(_role))


def _role(label: str) -> str:
    """PropBank's usual spelling: `Arg_1` is ARG1, and `ArgM_tmp` is ARGM-TMP."""
    if label.startswith("_"):
        return label[1:]
    return label.replace("Arg_", "Arg", 1).replace("_", "-").upper()


def _label(role: str) -> str:
    """The reverse of `_role`. A role of another scheme follows a bare `PB_`."""
    if found := re.fullmatch(r"ARG(?:([0-9]+)|M-([A-Z]+))", role):
        return f"Arg_{found[1]}" if found[1] else f"ArgM_{found[2].lower()}"
    return f"_{listed.escaped(role)}"


def write(corpus: RoleCorpus, start: int) -> Iterator[str]:
    trees = corpus.trees
    owners = listed.word_numbers(trees, corpus.predicates[corpus.predicate_of])
    entries = map("{}:PB{}".format, owners, corpus.roles.map(_label).strings())
    deps = listed.extended(trees.deps, listed.gathered(corpus.arguments, entries, "|"))
    senses = corpus.senses.map(lambda sense: f"{SENSE}={listed.escaped(sense)}").strings()
    misc = listed.extended(trees.misc, listed.gathered(corpus.predicates, senses, "|"))
    trees = replace(trees, deps=deps.map(_by_head), misc=misc)
    return conllu.write(replace(corpus, trees=trees), start)


def _by_head(cell: str) -> str:
    """DEPS in the order that CoNLL-U asks for."""
    return "|".join(sorted(cell.split("|"), key=lambda item: (item.find(":"), item)))
