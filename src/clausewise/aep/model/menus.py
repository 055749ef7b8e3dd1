"""The values that the search tries for a decision: those seen most often in the same context.

STEM's menus are the slides' lexicon. A value's rank and count in its menu are features.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured

from clausewise.corpus.ragged import offsets_of
from clausewise.patterns import NOT_NEGATIVE, are_offsets, below, is_within
from clausewise.store import Bundle

ALWAYS_OFFERED = 3  # the commonest values overall are on every menu


class Menus(NamedTuple):
    """A decision's menus. Menu 0 serves unseen contexts, and menu i + 1 the context `keys[i]`."""

    keys: np.ndarray
    offsets: np.ndarray
    entries: np.ndarray  # [n, 3]: a value, its count, and whether it is always offered

    @classmethod
    def build(cls, contexts: np.ndarray, values: np.ndarray, size: int) -> "Menus":
        keys, menu = np.unique(contexts, return_inverse=True)
        overall = np.bincount(values, minlength=1)
        commonest = np.argsort(-overall, kind="stable")[: max(np.count_nonzero(overall), 1)][:size]
        offered = commonest[:ALWAYS_OFFERED]
        width = len(overall)
        everywhere = (np.arange(1, len(keys) + 1)[:, None] * width + offered).ravel()
        listed = np.concatenate([commonest, everywhere])
        cells, counts = np.unique(
            np.append((menu + 1) * width + values, listed), return_counts=True
        )
        is_offered = np.isin(cells, listed)
        counts -= is_offered
        order = np.lexsort((-counts, cells // width))
        menu, value = np.divmod(cells[order], width)
        rank = np.arange(len(menu)) - np.searchsorted(menu, menu)
        kept = (rank < size) | is_offered[order]
        entries = np.stack([value, counts[order], is_offered[order]], axis=1)[kept]
        return cls(keys, offsets_of(np.bincount(menu[kept])), entries.astype(np.int32))

    @classmethod
    def from_bundle(cls, bundle: Bundle, values: int) -> "Menus":
        """The stored menus of a decision that has so many `values`."""
        keys = bundle.array("keys", np.uint64, [None])
        bundle.require((keys[:-1] < keys[1:]).all(), "keys", "is not sorted")
        entries = bundle.array("entries", np.int32, [None, 3], NOT_NEGATIVE)
        bundle.require(is_within(entries[:, 0], below(values)), "entries")
        offsets = bundle.array("offsets", np.int64, [len(keys) + 2])
        bundle.require(are_offsets(offsets, len(entries)) and np.diff(offsets).all(), "offsets")
        return cls(keys, offsets, entries)

    @property
    def records(self) -> np.ndarray:
        return unstructured_to_structured(self.entries, names=["value", "count", "is_offered"])

    def find(self, contexts: np.ndarray) -> np.ndarray:
        """The menu of each context."""
        found = np.searchsorted(self.keys, contexts)
        padded = np.append(self.keys, np.uint64(0))
        return np.where((found < len(self.keys)) & (padded[found] == contexts), found + 1, 0)
