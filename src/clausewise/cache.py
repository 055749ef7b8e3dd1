"""The user's cache folder, and slow work that is kept there under a hash of all it is made from."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from platformdirs import user_cache_path

from clausewise.errors import InputError
from clausewise.files import sha256_of, sibling_name
from clausewise.progress import note
from clausewise.runtime.fingerprint import digest, function_fingerprint
from clausewise.store import Bundle, load_model, save_model

MOST_KEPT_BYTES = 10 << 30
_KIND = "kept work"
Value = TypeVar("Value")


def cache_folder() -> Path:
    return Path(os.environ.get("CLAUSEWISE_CACHE") or user_cache_path("clausewise")).expanduser()


class Storage(NamedTuple, Generic[Value]):
    """What a value is called, and how it is written to a new folder and read from there."""

    name: str
    write: Callable[[Path, Value], None]
    read: Callable[[Path], Value]


def as_bundle(name: str, from_bundle: Callable[[Bundle], Value]) -> Storage[Value]:
    """The storage of anything that has `to_bundle`."""

    def write(folder: Path, value: Any) -> None:
        save_model(folder, _KIND, value.to_bundle())

    return Storage(name, write, lambda folder: from_bundle(load_model(folder, _KIND)))


class Work(Generic[Value]):
    """A call of one of our module-level functions, which is made only when its value is needed.

    An input may be other work, or a `Path`, which stands for the file's content. `incidental`
    arguments, such as a number of threads, must not change the value.
    """

    def __init__(self, function: Callable[..., Value], *inputs: Any, **incidental: Any) -> None:
        self._function, self._inputs, self._incidental = function, inputs, incidental
        self._lock = Lock()
        self._made: list[Value] = []

    @staticmethod
    def done(value: Value) -> "Work[Value]":
        """A value that is at hand already."""
        return Work(value_of, value)

    @cached_property
    def fingerprint(self) -> str:
        if any(isinstance(one, Path) and not one.is_file() for one in self._inputs):
            return fingerprint_of(self.value)  # A pipe can be read only once.
        code = function_fingerprint(self._function.__module__, self._function.__name__)
        return digest([code, *map(fingerprint_of, self._inputs)])

    @property
    def value(self) -> Value:
        with self._lock:  # Python 3.11's `cached_property` would make all other work wait too.
            self._made = self._made or [self._make()]
        return self._made[0]

    def _make(self) -> Value:
        return self._function(*map(value_of, self._inputs), **self._incidental)

    @property
    def is_kept(self) -> bool:
        return False


def value_of(given: Value | Work[Value]) -> Value:
    return given.value if isinstance(given, Work) else given


class _KeptWork(Work[Value]):
    """Work whose value is read from the cache if it is there, and else written to it."""

    def __init__(self, work: Work[Value], storage: Storage[Value], shelf: Path) -> None:
        super().__init__(value_of, work)
        self._work, self._storage, self._shelf = work, storage, shelf

    @cached_property
    def fingerprint(self) -> str:
        return self._work.fingerprint

    @property
    def _folder(self) -> Path:
        return self._shelf / f"{self._storage.name.replace(' ', '-')}-{self.fingerprint}"

    @property
    def is_kept(self) -> bool:
        return os.path.isdir(self._folder)

    def _make(self) -> Value:
        if self.is_kept:
            with suppress(OSError):
                self._folder.touch()
            try:
                return self._storage.read(self._folder)
            except (InputError, OSError):
                note(f"The cached {self._storage.name} is damaged, so it is made again.")
                shutil.rmtree(self._folder, ignore_errors=True)
        value = self._work.value
        partial = sibling_name(self._folder, "partial")
        try:
            self._storage.write(partial, value)
            partial.rename(self._folder)
            _drop_least_used(self._shelf)
        except OSError as error:
            if not self.is_kept:  # Otherwise another process has just kept the same.
                note(f"Cannot keep the {self._storage.name} in {self._shelf}: {error.strerror}")
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        return value


@dataclass(frozen=True)
class Cache:
    """Whether work is kept between runs."""

    enabled: bool
    folder: Path | None = None  # in place of the user's

    def keep(self, storage: Storage[Value], work: Work[Value]) -> Work[Value]:
        shelf = (self.folder or cache_folder()) / "work"
        return _KeptWork(work, storage, shelf) if self.enabled else work


def _drop_least_used(shelf: Path) -> None:
    """Delete the work that was used longest ago, until the rest is within the limit.

    What a killed run left half written counts too.
    """
    folders = sorted(shelf.glob("*-" + "[0-9a-f]" * 16), key=os.path.getmtime, reverse=True)
    sizes = [sum(file.stat().st_size for file in folder.iterdir()) for folder in folders]
    for folder, total in zip(folders[1:], np.cumsum(sizes)[1:], strict=True):
        if total > MOST_KEPT_BYTES:
            shutil.rmtree(folder, ignore_errors=True)


def fingerprint_of(value: Any) -> str:
    """A hash of a file's content, a model, a corpus, or plain data."""
    hashed = sha256()
    for piece in _pieces(value):
        hashed.update(b"%d:" % len(piece))
        hashed.update(piece)
    return hashed.hexdigest()


def _pieces(value: Any) -> Iterator[Any]:
    yield type(value).__name__.encode() if not isinstance(value, dict | Work) else b""
    if isinstance(value, Path):
        yield sha256_of(value).encode()
    elif hasattr(value, "fingerprint"):
        yield value.fingerprint.encode()
    elif hasattr(value, "to_bundle"):
        yield from _pieces(value.to_bundle())
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode()
        yield np.ascontiguousarray(value).reshape(-1).view(np.uint8)
    elif is_dataclass(value):
        yield from _pieces({f.name: getattr(value, f.name) for f in fields(value) if f.compare})
    elif isinstance(value, dict):
        yield from _pieces(list(value.items()))
    elif isinstance(value, list | tuple) and set(map(type, value)) != {str}:
        yield b"%d" % len(value)
        for item in value:
            yield from _pieces(item)
    else:
        yield repr(value).encode()
