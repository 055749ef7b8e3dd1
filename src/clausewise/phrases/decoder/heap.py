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
    sink(heap, size - 1, heap.priorities[size - 1], heap.items[size - 1])
    return size - 1


@lean_step
def sink(heap: Heap, size: int, priority: float, item: int) -> None:
    """Put an item in the place of the best. The place after the last must be readable."""
    priorities, items = heap
    slot, child, one = np.uint64(0), np.uint64(1), np.uint64(1)
    end = np.uint64(size)
    while child < end:
        child += np.uint64((priorities[child + one] > priorities[child]) & (child + one < end))
        if priorities[child] <= priority:
            break
        priorities[slot], items[slot] = priorities[child], items[child]
        slot, child = child, child + child + one
    priorities[slot], items[slot] = priority, item
