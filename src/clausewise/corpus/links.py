"""Word links, and their `i-j` file format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.parquet import StoredArrays, is_parquet, write_arrays
from clausewise.corpus.ragged import Indices, join_offsets, offsets_of, row_of, select_rows
from clausewise.corpus.text import split_words
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath, read_blocks, write_lines

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


@dataclass(frozen=True, eq=False)
class Links:
    """Pair `i` has the links `offsets[i]` to `offsets[i + 1]`. Words count from 0 in each."""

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
    def concatenate(cls, parts: Sequence["Links"]) -> "Links":
        nothing = np.zeros(0, np.int32)
        return cls(
            join_offsets([part.offsets for part in parts]),
            np.concatenate([nothing, *(part.source for part in parts)]),
            np.concatenate([nothing, *(part.target for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> list[tuple[int, int]]:
        index = range(len(self))[index]
        links = slice(self.offsets[index], self.offsets[index + 1])
        return list(zip(self.source[links].tolist(), self.target[links].tolist(), strict=True))

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        return map(self.__getitem__, range(len(self)))

    def flipped(self) -> "Links":
        """The other side first. The links keep their order."""
        return Links(self.offsets, self.target, self.source)

    def select(self, pairs: Indices) -> "Links":
        offsets, links = select_rows(self.offsets, pairs)
        return Links(offsets, self.source[links], self.target[links])


def read_links(
    path: StrPath, source: Tokens | Treebank | None = None, target: Tokens | Treebank | None = None
) -> Links:
    """Read links, and check them against the two sides if those are given."""
    if is_parquet(path):
        stored = StoredArrays(path)
        links = Links(*map(stored.numbers, ("offsets", "source", "target")))
    else:
        links = _read_text(path)
    if source is not None and target is not None:
        check_links(path, links, source.lengths, target.lengths)
    return links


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


def _read_text(path: StrPath) -> Links:
    tokens = Tokens.concatenate([split_words(block) for block in read_blocks(path)])
    sentence = row_of(tokens.offsets)
    for item in np.flatnonzero(~tokens.words.satisfies(_LINK.fullmatch)).tolist():
        cause = f"{tokens.words[item]!r} is not a link of the form i-j"
        raise InputError(path, int(sentence[item]) + 1, cause)
    distinct = np.array([link.split("-") for link in tokens.words.vocabulary], np.int32).reshape(
        -1, 2
    )
    # Sorted and without repeats, so that the order in which a tool wrote them changes nothing.
    distinct, ranks = np.unique(distinct, axis=0, return_inverse=True)
    width = max(len(distinct), 1)
    keys = np.unique(sentence * width + ranks.ravel()[tokens.words.ids])
    offsets = offsets_of(np.bincount(keys // width, minlength=len(tokens)))
    return Links(offsets, distinct[keys % width, 0], distinct[keys % width, 1])


def check_links(
    path: StrPath, links: Links, source_lengths: np.ndarray, target_lengths: np.ndarray
) -> None:
    if len(links) != len(source_lengths):
        cause = f"{len(links):,} lines of links, but {len(source_lengths):,} sentence pairs"
        raise InputError(path, min(len(links), len(source_lengths)) + 1, cause)
    pair = row_of(links.offsets)
    outside = (links.source >= source_lengths[pair]) | (links.target >= target_lengths[pair])
    for link in np.flatnonzero(outside).tolist():
        line = int(pair[link])
        cause = (
            f"link {links.source[link]}-{links.target[link]} is out of range: the sentences have "
            f"{source_lengths[line]} and {target_lengths[line]} words, counted from 0"
        )
        raise InputError(path, line + 1, cause)
