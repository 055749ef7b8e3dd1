"""Threads whose number changes no result."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

_ITEMS_AHEAD = 4  # for each thread; a long file is never all in memory
Item = TypeVar("Item")
Result = TypeVar("Result")


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """The loaded libraries. Finding them takes milliseconds, and only an import brings new ones."""
    return ThreadpoolController()


class _OneThread:
    """A limit of one BLAS thread, since on several it sums in another order.

    The limit is the whole process's, so it is lifted only when the last caller leaves.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(
                    _libraries(len(sys.modules)).limit(limits=1, user_api="blas")
                )
            self._callers += 1
        try:
            yield
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._limit.close()


one_thread = _OneThread()


def available_cores() -> int:
    """The cores that this process may use, which under Slurm are fewer than the node's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_stream(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`function` of each item, in the items' order. The threads go on while a result is used."""
    if threads <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[Result]] = deque()
        try:
            for item in items:
                started.append(pool.submit(function, item))
                if len(started) > _ITEMS_AHEAD * threads:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> list[Result]:
    return list(thread_stream(function, items, threads))
