"""The German clauses of a whole corpus, as columns."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausewise.clauses.attributes import postpose_attributes
from clausewise.clauses.parts import GermanClause, Role, find_clauses
from clausewise.clauses.restructuring import restructure_clause
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.treebank import Treebank


@dataclass(frozen=True, eq=False)
class ClauseTable:
    """A corpus's clauses, in the order of `find_clauses`, and their parts.

    Word indices are corpus-wide.
    """

    trees: Treebank
    sentence: np.ndarray
    kind: np.ndarray
    verb: np.ndarray
    top_verb: np.ndarray
    is_embedded: np.ndarray
    offsets: np.ndarray  # clause c has the parts offsets[c] to offsets[c + 1]
    start: np.ndarray  # from here on, one entry for each part
    end: np.ndarray
    head: np.ndarray
    role: np.ndarray
    rule_rank: np.ndarray  # its place in the clause after restructuring

    @classmethod
    def build(
        cls, trees: Treebank, clauses: Iterable[list[GermanClause]] | None = None
    ) -> "ClauseTable":
        """Tabulate each sentence's clauses, finding them unless they are given."""
        clause_rows, part_rows = array("i"), array("i")
        for index, found in enumerate(map(find_clauses, trees) if clauses is None else clauses):
            for c in found:
                clause_rows.extend((index, c.kind, c.verb, c.top_verb, c.is_embedded, len(c.parts)))
                ranks = {part.start: rank for rank, part in enumerate(restructure_clause(c))}
                for p in c.parts:
                    part_rows.extend((p.start, p.end, p.head, p.role, ranks[p.start]))
        sentence, kind, verb, top_verb, embedded, sizes = columns_of(clause_rows, 6)
        start, end, head, role, rank = columns_of(part_rows, 5)
        base = trees.offsets[sentence]
        part_base = np.repeat(base, sizes)
        return cls(
            trees=trees,
            sentence=sentence,
            kind=kind,
            verb=verb + base,
            top_verb=top_verb + base,
            is_embedded=embedded > 0,
            offsets=offsets_of(sizes),
            start=start + part_base,
            end=end + part_base,
            head=head + part_base,
            role=role,
            rule_rank=rank,
        )

    def __len__(self) -> int:
        return len(self.kind)

    @cached_property
    def clause_of(self) -> np.ndarray:
        return row_of(self.offsets)

    @cached_property
    def modifiers(self) -> np.ndarray:
        """The parts that are modifiers."""
        return np.flatnonzero(self.role >= Role.SUBJECT)

    @cached_property
    def modifier_offsets(self) -> np.ndarray:
        return np.searchsorted(self.modifiers, self.offsets)

    @cached_property
    def part_of_word(self) -> np.ndarray:
        """The innermost part that holds each word, or -1."""
        parts = np.arange(len(self.start))
        _, words = select_rows(np.stack([self.start, self.end], axis=1).ravel(), 2 * parts)
        owner = np.full(len(self.trees.head), len(parts))
        np.minimum.at(owner, words, np.repeat(parts, self.end - self.start))
        return np.where(owner < len(parts), owner, -1)

    def permutation(self, part_order: np.ndarray) -> np.ndarray:
        """The corpus's words, with the parts as listed and extended attributes postposed."""
        return self._postposed[self._with_parts_moved(part_order)]

    @cached_property
    def _postposed(self) -> np.ndarray:
        return postpose_attributes(self.trees, self.part_of_word)

    def _with_parts_moved(self, part_order: np.ndarray) -> np.ndarray:
        lengths = self.end - self.start
        before = offsets_of(lengths)[:-1]
        shift = np.empty_like(before)
        shift[part_order] = offsets_of(lengths[part_order])[:-1] - before[part_order]
        # A word moves by the shifts of all the parts that it lies in.
        steps = np.zeros(len(self.trees.head) + 1, np.int64)
        np.add.at(steps, self.start, shift)
        np.subtract.at(steps, self.end, shift)
        words = np.arange(len(self.trees.head))
        order = np.empty_like(words)
        order[words + np.cumsum(steps[:-1])] = words
        return order

    def restructured(self) -> np.ndarray:
        """The corpus's words after the six rules."""
        return self._with_parts_moved(np.lexsort((self.rule_rank, self.clause_of)))


def columns_of(rows: "array[int]", width: int) -> np.ndarray:
    """The columns of rows that were written one after another."""
    return np.array(rows, np.int64).reshape(-1, width).T.copy()
