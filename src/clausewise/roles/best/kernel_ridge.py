"""Kernel ridge regression with a sum of Gaussian kernels over named views of an example."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clausewise.patterns import Between, Length, at_least
from clausewise.runtime.kernels import kernel, read_only
from clausewise.store import Bundle

Examples = Mapping[str, np.ndarray]
"""For each view, uint64[examples] if it is an atom, or float32[examples, dimensions]."""

_CHUNK = 256
_FITTING_CHUNK = 2048  # each chunk costs a pass over the normal equations
_JITTER = 1e-4
# A few of an encoder's dimensions are huge, so each gets the same variance.
_STANDARDISED = ":encoder"
# A dimension that hardly varies in the sample must not be blown up by standardising it.
_LEAST_VARIANCE = 1e-3
_MODERATE = Between(-1e5, 1e5)  # squared distances must fit a float32


class Term(NamedTuple):
    """One Gaussian kernel: `weight * exp(-sum of strength * distance)` over some views.

    Two atoms are at distance 0 or 1. Vectors are scaled so that the mean squared distance is 1.
    """

    weight: float
    strengths: dict[str, float]


@dataclass(frozen=True)
class GaussianKernels:
    """A sum of Gaussian kernels between an example and each stored one, or landmark."""

    terms: list[Term]
    landmarks: dict[str, np.ndarray]
    scalings: dict[str, np.ndarray]  # for each vector view, its centre and then its scale

    @classmethod
    def with_landmarks(
        cls, terms: Sequence[Term], examples: Examples, chosen: np.ndarray
    ) -> "GaussianKernels":
        landmarks = {name: examples[name][chosen] for term in terms for name in term.strengths}
        scalings = {
            name: _scaling(values, name.endswith(_STANDARDISED))
            for name, values in landmarks.items()
            if values.ndim == 2
        }
        landmarks |= {name: landmarks[name].astype(np.float16) for name in scalings}  # for size
        return cls(list(terms), landmarks, scalings)

    def __len__(self) -> int:
        return len(next(iter(self.landmarks.values())))

    def in_chunks(
        self, examples: Examples, count: int, size: int = _CHUNK
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """The Gram matrix, float32[examples, landmarks], a few rows at a time."""
        for start in range(0, count, size):
            rows = slice(start, min(start + size, count))
            chunk = {name: examples[name][rows] for name in self.landmarks}
            yield rows, self._of(chunk, rows.stop - start)

    def _of(self, examples: Examples, count: int) -> np.ndarray:
        total = np.float32(0)
        for term, stored in zip(self.terms, self._stored_points, strict=True):
            points, lengths = self._points(term, examples, count)
            exponents = np.column_stack([points, lengths, np.ones_like(lengths)]) @ stored
            for name, strength in term.strengths.items():
                if name not in self.scalings:
                    atoms = read_only(examples[name]), read_only(self.landmarks[name])
                    _subtract_where_unequal(*atoms, np.float32(strength), exponents)
            total = total + np.exp(exponents, out=exponents)
        return np.asarray(total)

    @cached_property
    def _stored_points(self) -> list[np.ndarray]:
        """Each term's landmarks, laid out so that a product is `log(weight) - |x - landmark|^2`."""
        stored = []
        for term in self.terms:
            points, lengths = self._points(term, self.landmarks, len(self))
            offsets = np.float32(np.log(term.weight)) - lengths
            stored.append(np.vstack([2 * points.T, -np.ones_like(lengths), offsets]))
        return stored

    def _points(self, term: Term, examples: Examples, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The term's vector views side by side, and each row's squared length."""
        blocks = [np.empty((count, 0), np.float32)]
        for name, strength in term.strengths.items():
            if name in self.scalings:
                centre, scale = self.scalings[name]
                blocks.append((examples[name] - centre) * (scale * np.float32(strength**0.5)))
        points = np.hstack(blocks)
        return points, np.einsum("nd,nd->n", points, points)

    def to_bundle(self) -> Bundle:
        # Views are numbered, since their names would not do as file names everywhere.
        names = list(self.landmarks)
        arrays = {f"landmarks{at}": self.landmarks[name] for at, name in enumerate(names)}
        arrays |= {f"scaling{names.index(name)}": one for name, one in self.scalings.items()}
        return Bundle({"terms": [list(term) for term in self.terms], "views": names}, arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "GaussianKernels":
        views, landmarks, scalings = bundle.value("views", [str]), {}, {}
        count: Length = at_least(1)
        for at, name in enumerate(views):
            if ":" in name:
                scalings[name] = bundle.array(f"scaling{at}", np.float32, [2, None], _MODERATE)
                shape = [count, scalings[name].shape[1]]
                landmarks[name] = bundle.array(
                    f"landmarks{at}", (np.float16, np.float32), shape, _MODERATE
                )
            else:
                landmarks[name] = bundle.array(f"landmarks{at}", np.uint64, [count])
            count = len(landmarks[name])
        term = Between(1e-9, _MODERATE.high), {str: Between(0, _MODERATE.high)}
        terms = [Term(*one) for one in bundle.value("terms", [term])]
        bundle.require(
            views and {name for t in terms for name in t.strengths} == set(views), "terms"
        )
        return cls(terms, landmarks, scalings)


def fit_ridge(
    kernels: GaussianKernels, examples: Examples, targets: np.ndarray, noise: float
) -> np.ndarray:
    """The coefficients `A` that minimise `|K A - targets|^2 + noise * trace(A' L A)`.

    `K` is the examples' Gram matrix with the landmarks, and `L` the landmarks' own.
    With every example a landmark, this is exact kernel ridge regression.
    """
    size = len(kernels)
    own = np.vstack([block for _, block in kernels.in_chunks(kernels.landmarks, size)])
    normal = noise * (own.astype(np.float64) + _JITTER * np.eye(size))
    moments = np.zeros((size, targets.shape[1]))
    for rows, block in kernels.in_chunks(examples, len(targets), _FITTING_CHUNK):
        exact = block.astype(np.float64)
        normal += exact.T @ exact
        moments += exact.T @ targets[rows]
    return np.linalg.solve(normal, moments).astype(np.float32)


def _scaling(vectors: np.ndarray, standardised: bool) -> np.ndarray:
    variances = vectors.var(axis=0)
    totals = (
        variances * len(variances) if standardised else np.full_like(variances, variances.sum())
    )
    return np.stack([vectors.mean(axis=0), (2 * np.maximum(totals, _LEAST_VARIANCE)) ** -0.5])


@kernel
def _subtract_where_unequal(
    atoms: np.ndarray, landmarks: np.ndarray, amount: np.float32, exponents: np.ndarray
) -> None:
    """Add an atom's distance: `exponents[i, j] -= amount * [atoms[i] != landmarks[j]]`."""
    for row in range(min(len(atoms), exponents.shape[0])):
        for column in range(min(len(landmarks), exponents.shape[1])):
            exponents[row, column] -= amount * np.float32(atoms[row] != landmarks[column])
