"""Compiled kernels on disk, shared safely by jobs that run at once.

Numba's own cache numbers its files, and writes its index before the file that the index names. So
a job can load code that was compiled from older source, or for another node's processor. Here a
file's name says all that it was compiled from, and there is no index. A file starts with a
checksum, since damaged machine code would crash or give wrong answers.
"""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.runtime import rtsys

from clausewise.files import atomic_path
from clausewise.runtime.fingerprint import digest, source_of, with_imports

_VERSIONS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(caching.NullCache):
    """One kernel's compiled code. With nowhere to write, each process compiles for itself."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Taken now, since the files may be edited while this process still runs the old code.
        self._source = _source_stamp(function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            path = self._path(signature, context.codegen())
            stored = path.read_bytes()
        except OSError:
            return None
        code = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] != _checksum(path, code):
            return None
        # Numba would set up its whole compiler here, which takes half a second.
        rtsys.initialize(context)
        return self._storage.rebuild(context, serialize.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            if self._storage.check_cachable(compiled):
                path = self._path(signature, compiled.codegen)
                code = serialize.dumps(self._storage.reduce(compiled))
                with atomic_path(path) as partial:
                    partial.write_bytes(_checksum(path, code) + code)

    @cached_property
    def _storage(self) -> Any:
        try:
            return caching.CompileResultCacheImpl(self._function)
        except RuntimeError as error:
            raise PermissionError("no folder for compiled code is writable") from error

    def _path(self, signature: Any, generator: Any) -> Path:
        target = signature, generator.magic_tuple(), numba.config.BOUNDSCHECK
        key = digest([self._source, *_VERSIONS, repr(target)])
        folder = Path(self._storage.locator.get_cache_path())
        return folder / f"{self._storage.filename_base}.{key}.nbc"


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


@cache
def _source_stamp(file: str) -> str:
    """A hash of a module and its imports, whose callees and constants a kernel compiles in."""
    return digest(map(source_of, with_imports([Path(file)])))
