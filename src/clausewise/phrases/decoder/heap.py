"""Compilation settings for the decoder's inner loops, and the heap that they share.

These kernels allocate nothing, so Numba's reference counting is switched off: it would otherwise
cost an atomic operation for every array in every call.
"""

from typing import NamedTuple

import numba
import numpy as np

from clausewise.runtime.kernels import kernel

search_kernel = kernel(_nrt=False, error_model="numpy")
# Called only from other kernels, which hold the cache.
search_step = numba.njit(
    _nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True
)


def read_only(array: np.ndarray) -> np.ndarray:
    """A view with the type of a memory-mapped array, so that kernels compile only once."""
    view = np.ascontiguousarray(array).view(np.ndarray)
    view.flags.writeable = False
    return view


class Heap(NamedTuple):
    """A binary max-heap of item numbers. The caller keeps its size."""

    priorities: np.ndarray
    items: np.ndarray


def new_heap(capacity: int) -> Heap:
    return Heap(np.empty(capacity, np.float64), np.empty(capacity, np.int64))


@search_step
def push(heap: Heap, size: int, priority: float, item: int) -> int:
    """Add an item and return the new size."""
    priorities, items = heap
    slot = size
    while slot > 0 and priorities[(slot - 1) >> 1] < priority:
        parent = (slot - 1) >> 1
        priorities[slot] = priorities[parent]
        items[slot] = items[parent]
        slot = parent
    priorities[slot] = priority
    items[slot] = item
    return size + 1


@search_step
def pop(heap: Heap, size: int) -> int:
    """Remove the best item and return the new size."""
    priorities, items = heap
    size -= 1
    priority = priorities[size]
    slot = 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        child += priorities[child + 1] > priorities[child]
        if priorities[child] <= priority:
            break
        priorities[slot] = priorities[child]
        items[slot] = items[child]
        slot = child
    priorities[slot] = priority
    items[slot] = items[size]
    return size
