"""The heap of the search and of the n-best list."""

from typing import NamedTuple

import numpy as np

from clausewise.runtime.kernels import lean_step


class Heap(NamedTuple):
    """A binary max-heap of item numbers. The caller keeps its size."""

    priorities: np.ndarray
    items: np.ndarray


def new_heap(capacity: int) -> Heap:
    return Heap(np.empty(capacity, np.float64), np.empty(capacity, np.int64))


@lean_step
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


@lean_step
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
