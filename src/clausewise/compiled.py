"""Compiled kernels, and threads to run them on."""

import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from clausewise.fingerprint import digest, source_of, with_imports

_DEFINES_KERNEL = re.compile(r"^@\w*kernel", re.M)

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Function | None = None, **options: Any) -> Any:
    """Compile on first use, cache on disk, and release the interpreter lock while running."""
    if function is None:
        return partial(kernel, **options)
    dispatcher = numba.njit(nogil=True, **options)(function)
    # With no writable folder for the cache, Numba refuses; each process then compiles for itself.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
        # Numba watches only the kernel's own file, but compiles its callees into it.
        dispatcher._cache._cache_file._source_stamp = _stamp(function.__code__.co_filename)
    return dispatcher


@cache
def _stamp(file: str) -> str:
    sources = map(source_of, with_imports([Path(file)]))
    return digest(source for source in sources if _DEFINES_KERNEL.search(source))


def inline_kernel(function: Function) -> Function:
    """A kernel so small that a call would cost more than its work."""
    return cast(Function, kernel(function, inline="always"))


def available_cores() -> int:
    """The cores that this process may use, which under Slurm are fewer than the node's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> list[Result]:
    """`function` of each item, in the items' order."""
    if threads <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))
