"""Compiled kernels, and threads to run them on."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar, cast

import numba

from clausewise.kernel_cache import KernelCache

_ITEMS_AHEAD = 4  # for each thread; a long file is never all in memory

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Function | None = None, **options: Any) -> Any:
    """Compile on first use, cache on disk, and release the interpreter lock while running."""
    if function is None:
        return partial(kernel, **options)
    # No kernel is called through a C pointer, and its wrapper would take time to compile.
    dispatcher = numba.njit(**{"nogil": True, "no_cfunc_wrapper": True, **options})(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def inline_kernel(function: Function) -> Function:
    """A kernel so small that a call would cost more than its work."""
    return cast(Function, kernel(function, inline="always"))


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
