"""A project's roles. Labels and models hold a role's key, which a new name leaves as it is."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec import Struct, structs

from clausewise.annotation.records import ConflictError, Labels
from clausewise.corpus.formats.conll.column_roles import is_writable
from clausewise.errors import ClausewiseError
from clausewise.files import composed


class RoleRow(Struct, frozen=True, omit_defaults=True):
    key: str  # its first name, unless another role had that
    name: str | None  # None once it is merged or removed
    description: str = ""
    merged_into: str | None = None  # the key of a role that has a name
    former_names: tuple[str, ...] = ()


class RoleTable(Struct, frozen=True, dict=True):
    """Every role that the project has had, in the order of definition."""

    rows: tuple[RoleRow, ...] = ()
    revision: int = 0

    @cached_property
    def by_name(self) -> dict[str, RoleRow]:
        return {row.name: row for row in self.rows if row.name is not None}

    @cached_property
    def names(self) -> dict[str, str]:
        """The present name for each key. A removed role has none."""
        own = {row.key: name for name, row in self.by_name.items()}
        return own | {row.key: own[row.merged_into] for row in self.rows if row.merged_into}

    @cached_property
    def merged_keys(self) -> dict[str, str]:
        """For each key, that of the role which it now belongs to."""
        return {key: self.by_name[name].key for key, name in self.names.items()}

    def key(self, name: str) -> str:
        if name not in self.by_name:
            raise ClausewiseError(f"there is no role {name!r}")
        return self.by_name[name].key

    def named(self, frames: Labels) -> Labels:
        """The frames with names for keys, and without guesses of roles that have been removed."""
        return with_roles(frames, self.names)

    def with_names(self, names: Iterable[str]) -> "RoleTable":
        """The table with a new role for each of the names that it lacks."""
        rows, keys = list(self.rows), {row.key for row in self.rows}
        for name in dict.fromkeys(names):
            if name not in self.by_name:
                key = name
                while key in keys:
                    key += "'"
                keys.add(key)
                rows.append(RoleRow(key, name))
        return RoleTable(tuple(rows), self.revision)

    def with_typed(self, name: str) -> "RoleTable":
        """The table with a role that was named in an edit. A name that has gone must be stale."""
        if name not in self.by_name:
            for row in self.rows:
                if name in row.former_names and row.key in self.names:
                    raise ConflictError(f"the role {name} is now called {self.names[row.key]}")
        return self.with_names([name])

    def described(self, name: str, description: str) -> "RoleTable":
        return self.with_names([name])._changed(name, description=description)

    def renamed(self, name: str, to: str) -> "RoleTable":
        if to != name and to in self.by_name:
            raise ClausewiseError(f"there is a role {to} already; merge {name} into it")
        return self._retired(name, to)

    def merged(self, name: str, into: str) -> "RoleTable":
        if (old := self.key(name)) == (new := self.key(into)):
            raise ClausewiseError(f"{name} cannot be merged into itself")
        return self._retired(name, None)._redirected(old, new)

    def removed(self, name: str) -> "RoleTable":
        return self._retired(name, None)._redirected(self.key(name), None)

    def _retired(self, name: str, to: str | None) -> "RoleTable":
        self.key(name)
        former = (*self.by_name[name].former_names, name)
        return self._changed(name, name=to, former_names=former)

    def _changed(self, role: str, /, **changes: Any) -> "RoleTable":
        rows = (structs.replace(row, **changes) if row.name == role else row for row in self.rows)
        return RoleTable(tuple(rows), self.revision)

    def _redirected(self, old: str, new: str | None) -> "RoleTable":
        rows = (
            structs.replace(row, merged_into=new) if old in (row.key, row.merged_into) else row
            for row in self.rows
        )
        return RoleTable(tuple(rows), self.revision)


def with_roles(frames: Labels, roles: dict[str, str]) -> Labels:
    """The frames with each role replaced by its entry, and without the arguments that have none."""
    return tuple(
        structs.replace(
            frame,
            arguments=tuple(
                structs.replace(one, role=roles[one.role])
                for one in frame.arguments
                if one.role in roles
            ),
        )
        for frame in frames
    )


def checked_name(name: str, what: str) -> str:
    """A typed role or sense, as files will hold it."""
    cleaned = composed(" ".join(name.split()))
    is_text = not any("\ud800" <= char <= "\udfff" or char < " " for char in cleaned)
    if not (cleaned and is_text and is_writable(cleaned)) or (what, cleaned) == ("role", "V"):
        raise ClausewiseError(f"{name!r} cannot be the name of a {what}")
    return cleaned
