"""Valid CoNLL-U with the roles in MISC, which tools for Universal Dependencies pass along.

A predicate has `SrlSense=sell.01`. An argument has `SrlRole=2:ARG0,5:ARG1`, with the word number
of each predicate. Stated spans are in `SrlSpan=1-1,1-3`, and a predicate's in `SrlPredSpan=2-3`.
`SrlHead=No` says that a word has its roles only because it opens their spans.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll import listed_roles as listed
from clausewise.corpus.formats.conll.grid import Grid, Reading
from clausewise.corpus.formats.conll.validity import completed
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.spans import on_span_heads
from clausewise.corpus.treebank import Treebank

SENSE, _ROLE, _SPAN, _PREDICATE_SPAN = "SrlSense", "SrlRole", "SrlSpan", "SrlPredSpan"
_HEAD = "SrlHead"
_OURS = f"(?:{_HEAD}|{SENSE}|{_ROLE}|{_SPAN}|{_PREDICATE_SPAN})="
_ROLES = listed.Listing(",", re.compile(rf"{listed.FIRST}:(?P<label>.+)"), f"{_ROLE}=2:ARG0")
_SPANS = listed.Listing(",", re.compile(rf"(?P<label>){listed.RANGE}"), f"{_SPAN}=1-3")
_RESERVED = r"[%,|=\s]|^_$"  # the `conllu` package reads a lone `_` as no value


def recognises(grid: Grid) -> bool:
    cells = "|".join(["", *grid.column(9).vocabulary])
    return f"|{SENSE}=" in cells or f"|{_ROLE}=" in cells


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    trees = conllu.read_trees(grid, reading)
    return replace(trees, misc=listed.without_items(trees.misc, _OURS))


def read_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    misc = grid.column(9)
    attributes = "|" + "\t|".join(misc.vocabulary)

    def values(name: str, absent: str = "_") -> Column:
        if f"|{name}=" not in attributes:
            return Column.constant(absent, len(misc))
        value = re.compile(rf"{name}=(?<![^|]{name}=)([^|]+)").search
        return misc.map(lambda cell: found[1] if (found := value(cell)) else absent)

    def spans_of(name: str, words: np.ndarray) -> np.ndarray | None:
        """A span for each of the words. One that has none stated is its own."""
        holders, _, ends = listed.read_listed(grid, values(name), _SPANS)
        stated, wanted = (np.bincount(some, minlength=len(misc)) for some in (holders, words))
        faulty = (stated > 0) & (stated != wanted)
        grid.refuse(faulty, lambda _: f"{name} must have one span for each of the word's labels")
        spans = np.stack([words, words + 1], axis=1)
        spans[(stated == wanted)[words]] = ends[~faulty[holders]]
        return spans if len(holders) else None

    arguments, roles, named = listed.read_listed(grid, values(_ROLE), _ROLES)
    senses, links = values(SENSE, "").map(unquote), (named[:, 0], arguments)
    spans = spans_of(_SPAN, arguments)
    corpus = listed.linked_corpus(trees, Layout.MISC, senses, links, roles, spans)
    bare = values(_HEAD).matches({"No"})[corpus.arguments]
    extents = spans_of(_PREDICATE_SPAN, corpus.predicates)
    corpus = replace(corpus, predicate_spans=extents, bare_spans=bare if bare.any() else None)
    return on_span_heads(corpus, trees)  # another tool may have parsed it since


def write(batches: Iterable[RoleCorpus]) -> Iterator[str]:
    start, used = 0, Counter[str]()
    for corpus in batches:
        trees = completed(corpus.trees, start, used)
        trees = replace(trees, misc=_misc_with_roles(replace(corpus, trees=trees)))
        yield from conllu.write(replace(corpus, trees=trees), start)
        start += len(corpus)


def _misc_with_roles(corpus: RoleCorpus) -> Column:
    trees, additions = corpus.trees, dict[int, str]()

    def add(name: str, holders: np.ndarray, entries: Iterable[str]) -> None:
        for word, value in listed.gathered(holders, entries, ",").items():
            before = f"{additions[word]}|" if word in additions else ""
            additions[word] = f"{before}{name}={value}"

    def ranges(spans: np.ndarray) -> Iterator[str]:
        ends = (listed.word_numbers(trees, words) for words in (spans[:, 0], spans[:, 1] - 1))
        return map("{}-{}".format, *ends)

    def labels(column: Column) -> list[str]:
        return column.compacted().map(lambda label: listed.escaped(label, _RESERVED)).strings()

    # In the order of their names, in which udapi writes them too.
    openings = np.unique(corpus.arguments[corpus.headless])
    add(_HEAD, openings, ["No"] * len(openings))
    if (spans := corpus.predicate_spans) is not None:
        is_long = spans[:, 1] - spans[:, 0] > 1
        add(_PREDICATE_SPAN, corpus.predicates[is_long], ranges(spans[is_long]))
    owners = listed.word_numbers(trees, corpus.predicates[corpus.predicate_of])
    add(_ROLE, corpus.arguments, map("{}:{}".format, owners, labels(corpus.roles)))
    add(SENSE, corpus.predicates, labels(corpus.senses))
    if corpus.spans is not None:
        add(_SPAN, corpus.arguments, ranges(corpus.spans))
    return listed.extended(trees.misc, additions)
