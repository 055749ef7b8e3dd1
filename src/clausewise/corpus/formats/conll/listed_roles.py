"""Roles that are listed within a cell, as `3:ARG1,5:ARG0` or `A0:1|A1:3`."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll.grid import Grid
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank

NUMBER = "([0-9]{1,9})"


class Listed(NamedTuple):
    """The entries of a column's cells, in order. Words count through the whole batch."""

    holders: np.ndarray  # the word in whose cell each one is
    labels: Column
    words: np.ndarray  # int64[entries, width]: the words that it names


def read_listed(
    grid: Grid,
    cells: Column,
    entries_of: Callable[[str], Iterable[Sequence[str]]],
    width: int,
    example: str,
    spare: np.ndarray | int = 0,
) -> Listed:
    """Parse each distinct cell once. An entry is a label and then `width` word numbers.

    `entries_of` raises ValueError for a cell that it cannot read. A sentence's numbers may go
    beyond its words by `spare`.
    """
    parsed: list[list[Sequence[str]]] = []
    is_bad = np.zeros(len(cells.vocabulary), np.bool_)
    for at, cell in enumerate(cells.vocabulary):
        try:
            parsed.append([] if cell == "_" else list(entries_of(cell)))
        except ValueError:
            parsed.append([])
            is_bad[at] = True
    table = [entry for entries in parsed for entry in entries]
    numbers = np.array([int(n) for entry in table for n in entry[1:]], np.int64).reshape(-1, width)
    offsets, chosen = select_rows(offsets_of(list(map(len, parsed))), cells.ids)
    holders, numbers = row_of(offsets), numbers[chosen]
    sentences = row_of(grid.offsets)[holders]
    outside = ((numbers < 1) | (numbers > (np.diff(grid.offsets) + spare)[sentences, None])).any(
        axis=1
    )
    outside |= numbers[:, 0] > numbers[:, -1]
    faulty = is_bad[cells.ids]
    faulty[holders[outside]] = True
    cause = f"is not roles and word numbers of this sentence, as `{example}`"
    grid.refuse(faulty, lambda row: f"{cells[row]!r} {cause}")
    labels = Column.from_strings(entry[0] for entry in table).take(chosen[~outside])
    return Listed(
        holders[~outside], labels, (numbers - 1 + grid.offsets[sentences, None])[~outside]
    )


def parts_of(pattern: re.Pattern[str], entries: Iterable[str]) -> list[tuple[str, ...]]:
    """The groups of each entry, all of which must match."""
    found = [pattern.fullmatch(entry) for entry in entries]
    if None in found:
        raise ValueError
    return [match.groups() for match in found if match]


def linked_corpus(
    trees: Treebank,
    layout: Layout,
    senses: Column,
    links: tuple[np.ndarray, np.ndarray],
    roles: Column,
    spans: np.ndarray | None = None,
) -> RoleCorpus:
    """A corpus from each word's sense, or "", and each role's predicate and argument."""
    owners, arguments = links
    is_predicate = ~senses.matches({""})
    is_predicate[owners] = True
    predicates, order = np.flatnonzero(is_predicate), np.argsort(owners, kind="stable")
    return RoleCorpus(
        trees,
        predicates,
        senses.take(predicates).compacted().map(lambda sense: sense or "_"),
        offsets_of(np.bincount(owners, minlength=len(senses))[predicates]),
        arguments[order],
        roles.take(order).compacted(),
        layout,
        None if spans is None else spans[order],
    )


def word_numbers(trees: Treebank, words: np.ndarray) -> list[int]:
    """The numbers that a file gives to these words: from 1 in each sentence."""
    return list((words - trees.offsets[trees.sentence_of[words]] + 1).tolist())


def gathered(holders: np.ndarray, entries: Iterable[str], separator: str) -> dict[int, str]:
    """The entries of each word that has some, joined."""
    cells: dict[int, str] = {}
    for word, entry in zip(holders.tolist(), entries, strict=True):
        cells[word] = cells[word] + separator + entry if word in cells else entry
    return cells


def extended(column: Column, additions: dict[int, str]) -> Column:
    """The column with something more in these words' cells, after a bar."""
    words = np.fromiter(additions, np.int64, len(additions))
    old = column.take(words).strings()
    new = (b if a == "_" else f"{a}|{b}" for a, b in zip(old, additions.values(), strict=True))
    return column.changed(words, Column.from_strings(new))


def without_items(cells: Column, unwanted: Callable[[str], object]) -> Column:
    """The cells without some of the items that bars part."""

    def rest(cell: str) -> str:
        return "|".join([item for item in cell.split("|") if not unwanted(item)]) or "_"

    return cells.map(rest)


def escaped(label: str, reserved: str = r"[%,|=\s]") -> str:
    """The label, with the characters that mean something in its cell percent-encoded."""
    return re.sub(reserved, lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), label)
