"""Atoms kept small: a corpus has millions of parts, but few distinct values of each atom."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from clausewise.learning.hashing import ABSENT, FeatureIndex


class Atoms(Mapping[str, np.ndarray]):
    """For each name, one 64-bit value for each row."""

    def __init__(self, rows: int, atoms: Iterable[tuple[str, np.ndarray]]) -> None:
        self.rows = rows
        self._coded: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        for name, values in atoms:
            self[name] = values

    def __setitem__(self, name: str, values: np.ndarray) -> None:
        _, distinct, numbers = FeatureIndex.build(values)
        # ABSENT is numbered -1, and so it goes last.
        distinct = np.append(distinct, ABSENT)
        self._coded[name] = distinct, numbers.astype(np.min_scalar_type(-len(distinct)))

    def __getitem__(self, name: str) -> np.ndarray:
        return self.at(name, slice(None))

    def __iter__(self) -> Iterator[str]:
        return iter(self._coded)

    def __len__(self) -> int:
        return len(self._coded)

    def at(self, name: str, rows: np.ndarray | slice) -> np.ndarray:
        distinct, numbers = self._coded[name]
        return distinct[numbers[rows]]

    def matrix(self, names: Sequence[str], rows: np.ndarray) -> np.ndarray:
        matrix = np.empty((len(rows), len(names)), np.uint64)
        for column, name in enumerate(names):
            matrix[:, column] = self.at(name, rows)
        return matrix
