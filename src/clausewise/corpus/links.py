"""Word links, and their `i-j` file format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.checks.links import check_fit, check_range
from clausewise.corpus.column import Column
from clausewise.corpus.formats.parquet import is_parquet, read_numbers, write_arrays
from clausewise.corpus.formats.text import split_words
from clausewise.corpus.ragged import Indices, Rows, join_offsets, offsets_of, row_of, select_rows
from clausewise.corpus.sides import words_of
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath, read_blocks, write_lines

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_SURE_OR_POSSIBLE = re.compile(r"([0-9]{1,9})[-?pP]([0-9]{1,9})(?:-?[pP])?")


@dataclass(frozen=True, eq=False)
class Links(Rows[list[tuple[int, int]]]):
    """The word links of sentence pairs. Words count from 0 in each sentence."""

    offsets: np.ndarray
    source: np.ndarray  # int32
    target: np.ndarray  # int32

    @classmethod
    def from_pairs(cls, sentences: Iterable[Iterable[tuple[int, int]]]) -> "Links":
        listed = [list(links) for links in sentences]
        flat = np.array([link for links in listed for link in links], np.int32).reshape(-1, 2)
        offsets = offsets_of([len(links) for links in listed])
        return cls(offsets, flat[:, 0].copy(), flat[:, 1].copy())

    @classmethod
    def none(cls, pairs: int) -> "Links":
        return cls(np.zeros(pairs + 1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int32))

    @classmethod
    def in_order(cls, offsets: np.ndarray, source: np.ndarray, target: np.ndarray) -> "Links":
        """Each pair's links, sorted by source and then by target word."""
        order = np.lexsort((target, source, row_of(offsets)))
        return cls(offsets, source[order].astype(np.int32), target[order].astype(np.int32))

    @classmethod
    def concatenate(cls, parts: Sequence["Links"]) -> "Links":
        parts = parts or [cls.none(0)]
        return cls(
            join_offsets([part.offsets for part in parts]),
            np.concatenate([part.source for part in parts]),
            np.concatenate([part.target for part in parts]),
        )

    def _row(self, index: int, start: int, stop: int) -> list[tuple[int, int]]:
        source, target = self.source[start:stop], self.target[start:stop]
        return list(zip(source.tolist(), target.tolist(), strict=True))

    def flipped(self) -> "Links":
        """The links with the other side first, in the same order."""
        return Links(self.offsets, self.target, self.source)

    def source_indices(self, offsets: np.ndarray) -> np.ndarray:
        """Each link's source word as a corpus-wide index, given where the sentences start."""
        return self.source + np.repeat(offsets[:-1], np.diff(self.offsets))

    def counted_from_zero(self) -> "Links":
        """The links with each position one less, to mend links that count from 1."""
        return Links(self.offsets, self.source - 1, self.target - 1)

    def select(self, pairs: Indices) -> "Links":
        offsets, links = select_rows(self.offsets, pairs)
        return Links(offsets, self.source[links], self.target[links])


def read_links(
    path: StrPath, source: Tokens | Treebank | None = None, target: Tokens | Treebank | None = None
) -> Links:
    """Read links, and check them against the two sides if those are given."""
    if is_parquet(path):
        links = Links(*(read_numbers(path, name) for name in ("offsets", "source", "target")))
    else:
        links = _parsed(_read_items(path, _LINK, "i-j"), _LINK)
    if source is not None and target is not None:
        # Only we write Parquet, after checking what goes into it.
        check = check_range if is_parquet(path) else check_links
        check(path, links, words_of(source), words_of(target))
    return links


def read_graded_links(path: StrPath) -> tuple[Links, Links]:
    """The sure links `i-j`, and those together with the possible ones: `ipj`, `i?j` or `i-j-P`."""
    if is_parquet(path):
        return read_links(path), read_links(path)
    items = _read_items(path, _SURE_OR_POSSIBLE, "i-j, ipj or i?j")
    is_sure = items.words.satisfies(_LINK.fullmatch)
    sure = Tokens(offsets_of(is_sure)[items.offsets], items.words.take(is_sure).compacted())
    return _parsed(sure, _LINK), _parsed(items, _SURE_OR_POSSIBLE)


def check_links(
    path: StrPath, links: Links, source: Tokens | Treebank, target: Tokens | Treebank
) -> None:
    """Refuse links that are target first, count from 1, or were made for other words."""
    for check in (check_range, check_fit):
        check(path, links, words_of(source), words_of(target))


def write_links(path: StrPath, links: Links) -> None:
    if is_parquet(path):
        write_arrays(path, vars(links))
        return
    width = int(links.target.max(initial=0)) + 1
    distinct, ids = np.unique(
        links.source.astype(np.int64) * width + links.target, return_inverse=True
    )
    names = [f"{key // width}-{key % width}" for key in distinct.tolist()]
    write_lines(path, map(" ".join, Tokens(links.offsets, Column(ids, names))))


def _read_items(path: StrPath, notation: re.Pattern[str], name: str) -> Tokens:
    tokens = Tokens.concatenate([split_words(block) for block in read_blocks(path)])
    for item in np.flatnonzero(~tokens.words.satisfies(notation.fullmatch)).tolist():
        cause = f"{tokens.words[item]!r} is not a link of the form {name}"
        raise InputError(path, int(row_of(tokens.offsets)[item]) + 1, cause)
    return tokens


def _parsed(tokens: Tokens, notation: re.Pattern[str]) -> Links:
    sentence = row_of(tokens.offsets)
    positions = [notation.findall(link) for link in tokens.words.vocabulary]
    distinct = np.array(positions, np.int32).reshape(-1, 2)
    # Sorted and without repeats, so that the order in which a tool wrote them changes nothing.
    distinct, ranks = np.unique(distinct, axis=0, return_inverse=True)
    width = max(len(distinct), 1)
    keys = np.unique(sentence * width + ranks.ravel()[tokens.words.ids])
    offsets = offsets_of(np.bincount(keys // width, minlength=len(tokens)))
    return Links(offsets, distinct[keys % width, 0], distinct[keys % width, 1])
