"""A translator's models, each opened when a system first needs it."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Protocol, Self, TypeVar

from clausewise.store import Bundle


class _FromBundle(Protocol):
    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self: ...


Model = TypeVar("Model", bound=_FromBundle)
Made = TypeVar("Made")


class SharedModels:
    """The models that a translator's systems share."""

    def __init__(self, parts: Mapping[str, Bundle]) -> None:
        self._parts = parts
        self._made: dict[Hashable, Any] = {}

    def made(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What `make` gave when this key was first asked for."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def open(self, kind: type[Model], name: str, inner: str | None = None) -> Model:
        """The model of this name, or the one stored inside it as `inner`."""
        bundle = self._parts[name].parts[inner] if inner else self._parts[name]
        return self.made((kind, name, inner), lambda: kind.from_bundle(bundle))

    def has(self, name: str, inner: str) -> bool:
        return inner in self._parts[name].parts

    def inner(self, kind: type[Model], name: str, inner: str) -> Model | None:
        """The model stored inside another, if there is one."""
        return self.open(kind, name, inner) if self.has(name, inner) else None
