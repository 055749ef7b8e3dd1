"""What the user knows of the role mapping, as the paper's conclusion proposes."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.errors import InputError
from clausewise.files import StrPath, read_lines
from clausewise.learning.linear import log_softmax
from clausewise.roles.bootstrap.pairing import FramePairs
from clausewise.roles.labeller.classification import RoleScores

# Links and source roles are sometimes wrong, so a statement is strong evidence and no more.
_PENALTY = 8.0


class Statement(NamedTuple):
    """One line of a mapping: `source_role` translates as one of `target_roles`."""

    source_role: str
    target_roles: tuple[str, ...]
    source_lemma: str | None = None  # only with this source predicate

    def covers(self, pairs: FramePairs, source_roles: Column) -> np.ndarray:
        """Whether the statement is about each pair of arguments."""
        covered = source_roles.matches({self.source_role})[pairs.source_rows]
        if self.source_lemma is None:
            return covered
        return covered & pairs.source_lemmas.matches({self.source_lemma.lower()})


@dataclass(frozen=True)
class StatedMapping:
    """The user's statements about the role mapping."""

    statements: tuple[Statement, ...] = ()

    def apply(self, pairs: FramePairs, source_roles: Column, target: RoleScores) -> RoleScores:
        """The target's scores, with the roles that the statements rule out made unlikely."""
        if not self.statements:
            return target
        target = target.extended([role for one in self.statements for role in one.target_roles])
        scores = target.scores.copy()
        # Statements about one predicate come last, and so override general ones.
        for statement in sorted(self.statements, key=lambda one: one.source_lemma is not None):
            rows = pairs.target_rows[statement.covers(pairs, source_roles)]
            ruled_out = ~np.isin(target.labels, statement.target_roles)
            scores[rows] = log_softmax(target.scores[rows] - _PENALTY * ruled_out)
        return replace(target, scores=scores)


def read_mapping(
    path: StrPath,
    source_roles: Collection[str],
    target_roles: Collection[str],
    lemmas: Collection[str],
) -> StatedMapping:
    """The mapping in lines of `[LEMMA] SOURCE_ROLE -> TARGET_ROLE...`, and `#` comment lines."""
    statements: dict[tuple[str, ...], Statement] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        left, _, right = (part.split() for part in line.partition("->"))
        if len(left) not in (1, 2) or not right or line.count("->") > 1:
            raise InputError(path, number, "expected `[LEMMA] SOURCE_ROLE -> TARGET_ROLE...`")
        key = (*map(str.lower, left[:-1]), left[-1])  # A lemma's case does not count.
        if key in statements:
            cause = f"`{' '.join(left)}` is mapped twice; list its target roles on one line"
            raise InputError(path, number, cause)
        for lemma in key[:-1]:
            _check_name(path, number, lemma, lemmas, "the source language has no lemma")
        _check_name(path, number, left[-1], source_roles, "the source corpus has no role")
        for role in right:
            _check_name(path, number, role, target_roles, "the target corpus has no role")
        statements[key] = Statement(left[-1], tuple(right), *left[:-1])
    return StatedMapping(tuple(statements.values()))


def _check_name(path: StrPath, line: int, name: str, known: Collection[str], lack: str) -> None:
    if name not in known:
        close = get_close_matches(name, sorted(known), 1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise InputError(path, line, f"{lack} {name!r}{hint}")
