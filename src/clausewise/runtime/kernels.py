"""The decorators that make a function a compiled kernel, and what settles its argument types."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np

from clausewise.runtime.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# A cast inside kernels. Without it, a callee is compiled again for each constant and narrow type.
int64: Any = numba.int64
# No kernel is called through a C pointer, and its wrapper would take time to compile.
_OPTIONS = {"nogil": True, "no_cfunc_wrapper": True}
_LEAN = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function | None = None, **options: Any) -> Any:
    """A function that is compiled on first use, cached on disk, and runs without the GIL."""
    if function is None:
        return partial(kernel, **options)
    dispatcher = numba.njit(**_OPTIONS | options)(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def inline_kernel(function: Function) -> Function:
    """A kernel so small that a call would cost more than its work."""
    return cast(Function, kernel(function, inline="always"))


def lean_kernel(function: Function | None = None, **options: Any) -> Any:
    """A kernel that allocates nothing, and does not check for division by zero.

    It counts no references, which would cost an atomic operation for every array in every call.
    """
    return kernel(function, **_LEAN | options)


def lean_step(function: Function) -> Any:
    """A lean kernel that only other kernels can call. Their caches hold its code."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS | _LEAN)(function)


def read_only(array: np.ndarray) -> np.ndarray:
    """A view with the type of a memory-mapped array, so that kernels compile only once."""
    view = np.ascontiguousarray(array).view(np.ndarray)
    view.flags.writeable = False
    return view
