"""Roles that are listed within a cell, as `3:ARG1,5:ARG0` or `A0:1|A1:3`."""

import re
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.cells import split_cells
from clausewise.corpus.formats.conll.grid import Grid, whole_numbers
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block

FIRST = "(?P<first>[0-9]{1,9})"
RANGE = rf"{FIRST}-(?P<last>[0-9]{{1,9}})"


class Listed(NamedTuple):
    """The entries of a column's cells, in order. Words count through the whole batch."""

    holders: np.ndarray  # the word in whose cell each one is
    labels: Column
    spans: np.ndarray  # int64[entries, 2]: the first word that it names, and the one after the last


class Listing(NamedTuple):
    """How a layout lists entries, whose pattern has the groups `label`, `first` and any `last`."""

    separator: str
    entry: re.Pattern[str]
    example: str
    is_ours: Callable[[str], object] = "_".__ne__  # Other entries are passed over.


def read_listed(grid: Grid, cells: Column, listing: Listing, spare: np.ndarray | int = 0) -> Listed:
    """Parse each distinct entry once. A sentence's numbers may go beyond its words by `spare`."""
    separator, pattern, example, is_ours = listing
    text = "\n".join([*cells.vocabulary, ""]).replace(separator, "\t")
    lists = split_cells(Block(grid.faults.path, 1, text.encode()), at_spaces=False)
    table = lists.words
    wanted = np.flatnonzero(table.satisfies(is_ours))
    offsets, chosen = select_rows(np.searchsorted(wanted, lists.offsets), cells.ids)
    entries, holders = table.take(wanted[chosen]).compacted(), row_of(offsets)
    # One search over them all. An entry that does not fit gives blanks, and so no word number.
    found = re.findall(rf"(?m)^(?:{pattern.pattern}|.*)$", "\n".join(entries.vocabulary))
    parts = {
        name: Column.from_strings(map(itemgetter(group - 1), found))
        for name, group in pattern.groupindex.items()
    }
    labels, firsts, lasts = (
        parts["label"].map(unquote),
        parts["first"],
        parts.get("last", parts["first"]),
    )
    numbers = np.stack([whole_numbers(firsts), whole_numbers(lasts)], axis=1)[entries.ids]
    sentences = row_of(grid.offsets)[holders]
    is_good = (numbers[:, 0] > 0) & (numbers[:, 0] <= numbers[:, 1])
    is_good &= numbers[:, 1] <= (np.diff(grid.offsets) + spare)[sentences]
    faulty = np.bincount(holders[~is_good], minlength=len(cells)) > 0
    cause = f"is not roles and word numbers of this sentence, as `{example}`"
    grid.refuse(faulty, lambda row: f"{cells[row]!r} {cause}")
    spans = numbers + grid.offsets[sentences, None] - np.array([1, 0])
    return Listed(holders[is_good], labels.take(entries.ids[is_good]).compacted(), spans[is_good])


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


def without_items(cells: Column, opening: str) -> Column:
    """The cells without the items, parted by bars, whose start matches this pattern."""
    rests = re.sub(rf"\|{opening}[^|\t]*", "", "|" + "\t|".join(cells.vocabulary)).split("\t")
    return Column.from_strings(rest[1:] or "_" for rest in rests).take(cells.ids)


def escaped(label: str, reserved: str = r"[%,|=\s]") -> str:
    """The label, with the characters that mean something in its cell percent-encoded."""
    return re.sub(reserved, lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), label)
