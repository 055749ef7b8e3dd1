"""A column of strings, stored as integers."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np


def string_hashes(strings: Iterable[str]) -> np.ndarray:
    """A 64-bit hash of each string. Stored models depend on these values."""
    digests = b"".join([blake2b(string.encode(), digest_size=8).digest() for string in strings])
    return np.frombuffer(digests, "<u8").copy()


@dataclass(frozen=True, eq=False)
class Column:
    """Strings as integers: item `i` is `vocabulary[ids[i]]`. Entries differ, but may be unused."""

    ids: np.ndarray
    vocabulary: list[str]

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> "Column":
        index: dict[str, int] = {}
        ids = [index.setdefault(string, len(index)) for string in strings]
        return cls(np.array(ids, np.int32), list(index))

    @classmethod
    def constant(cls, string: str, length: int) -> "Column":
        return cls(np.zeros(length, np.int32), [string])

    @classmethod
    def concatenate(cls, columns: Sequence["Column"]) -> "Column":
        index: dict[str, int] = {}
        parts = [np.zeros(0, np.int32)]
        for column in columns:
            merged = [index.setdefault(string, len(index)) for string in column.vocabulary]
            parts.append(np.array(merged, np.int32).take(column.ids))
        return cls(np.concatenate(parts), list(index))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> str:
        return self.vocabulary[int(self.ids[index])]

    def strings(self, start: int = 0, stop: int | None = None) -> list[str]:
        vocabulary = self.vocabulary
        return [vocabulary[i] for i in self.ids[start:stop].tolist()]

    def take(self, indices: np.ndarray) -> "Column":
        return Column(self.ids[indices], self.vocabulary)

    def changed(self, indices: np.ndarray, items: "Column") -> "Column":
        """The column with other items in these places."""
        both = Column.concatenate([self, items])
        ids = both.ids[: len(self)]
        ids[indices] = both.ids[len(self) :]
        return Column(ids, both.vocabulary)

    def compacted(self) -> "Column":
        """The same strings, without the vocabulary entries that none of them uses."""
        used = np.bincount(self.ids, minlength=len(self.vocabulary)) > 0
        ids = (np.cumsum(used, dtype=np.int32) - 1)[self.ids]
        return Column(ids, [self.vocabulary[i] for i in np.flatnonzero(used).tolist()])

    def map(self, function: Callable[[str], str]) -> "Column":
        """`function` of each item, called once for each vocabulary entry."""
        return Column.from_strings(map(function, self.vocabulary)).take(self.ids)

    def lowered(self) -> "Column":
        return self.map(str.lower)

    @cached_property
    def vocabulary_hashes(self) -> np.ndarray:
        return string_hashes(self.vocabulary)

    def hashes(self) -> np.ndarray:
        return self.vocabulary_hashes[self.ids]

    def matches(self, strings: Container[str]) -> np.ndarray:
        return self.satisfies(strings.__contains__)

    def satisfies(self, test: Callable[[str], object]) -> np.ndarray:
        return np.fromiter(map(bool, map(test, self.vocabulary)), np.bool_).take(self.ids)

    def recode(self, vocabulary: Sequence[str], missing: int = -1) -> np.ndarray:
        """Each item's place in another vocabulary."""
        index = {string: i for i, string in enumerate(vocabulary)}
        places = [index.get(string, missing) for string in self.vocabulary]
        return np.array(places, np.int32)[self.ids]
