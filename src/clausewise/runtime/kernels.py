"""The decorators that make a function a compiled kernel."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

from clausewise.runtime.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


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
