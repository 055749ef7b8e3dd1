"""A project's database. A change is one transaction, which is on the disk when it ends."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec
from msgspec import Struct, structs

from clausewise.annotation.contents import Contents
from clausewise.annotation.records import Labels, Status, Step, StorageError
from clausewise.annotation.role_table import RoleTable
from clausewise.errors import InputError
from clausewise.roles.labeller.inventory_files import Roleset

DATABASE = "project.sqlite"
_APPLICATION_ID = int.from_bytes(b"Clws")
# Entry `n` takes a project from format `n` to the next. A released entry never changes.
MIGRATIONS = (
    (
        "CREATE TABLE project (id TEXT NOT NULL, seed INTEGER NOT NULL, clock INTEGER NOT NULL)",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, clock INTEGER, value TEXT NOT NULL)",
        "CREATE TABLE sentences (id INTEGER PRIMARY KEY, clock INTEGER, entry TEXT NOT NULL)",
        "CREATE INDEX sentences_by_clock ON sentences (clock)",
        """CREATE TABLE steps (
            id INTEGER PRIMARY KEY,
            key TEXT UNIQUE,  -- by which a retry is known
            time REAL NOT NULL,
            seconds REAL NOT NULL,  -- of work, up to this step
            description TEXT NOT NULL,
            sentence INTEGER,
            labels INTEGER,  -- if it accepted a new sentence, and was not undone
            before TEXT  -- what undoing puts back, if it can be undone
        )""",
        "CREATE INDEX steps_to_undo ON steps (id) WHERE before IS NOT NULL",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)
_SETTINGS = {"contents": Contents, "roles": RoleTable, "rolesets": tuple[Roleset, ...]}
_BREAK_SECONDS = 180
_PACE_SENTENCES = 30
_WAIT_SECONDS = 20  # for another server's transaction


class Entry(Struct, frozen=True, omit_defaults=True):
    """A sentence that has been shown or imported. Its roles are keys of the `RoleTable`."""

    revision: int = 0
    status: Status = "open"
    labels: Labels | None = None  # what a person accepted
    draft: Labels | None = None  # what is shown in their place: guesses, and any edits
    edited: bool = False
    queued: bool = False  # it is being worked on, and was not just looked at
    held_aside: bool = False
    imported: bool = False
    confirmed: bool = False  # accepted twice, so that its disagreements are meant
    flag: str | None = None
    rank: int = 0  # in the order of first acceptance
    clock: int = 0  # of its last change

    @property
    def frames(self) -> Labels:
        return (self.labels or ()) if self.draft is None else self.draft

    def but(self, **changes: Any) -> "Entry":
        return structs.replace(self, **changes)


class Before(Struct, frozen=True, omit_defaults=True):
    """What a step changed, as it was."""

    entry: Entry | None = None
    roles: RoleTable | None = None


class Pace(NamedTuple):
    minutes: float
    sentences_per_hour: float | None
    labels_per_hour: float | None


def is_project(folder: Path) -> bool:
    """Whether the folder holds a project. One that holds anything else is refused."""
    if folder.is_file():
        raise InputError(folder, None, "is a file, but a project is a folder; choose another name")
    present = {path.name for path in folder.glob("*")} - {".DS_Store", "Thumbs.db"}
    if DATABASE in present and (folder / DATABASE).stat().st_size:
        return True
    if others := present - {DATABASE, f"{DATABASE}-journal"}:
        cause = f"is no annotation project, and holds {min(others)!r}; name a new or empty folder"
        raise InputError(folder, None, cause)
    return False


@contextmanager
def storing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a `StorageError`."""
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        message = f"cannot write to {path}: {cause}. What was stored before is safe"
        raise StorageError(message) from error


class Store:
    """The database, and a copy in memory that `sync` brings up to date.

    Each change raises a clock and stamps its rows with it, so other processes read only those.
    The journal is SQLite's default, since a write-ahead log fails on network and on full disks.
    """

    def __init__(self, folder: Path, seed: int | None = None) -> None:
        """Open the project. With a `seed`, create it if there is none."""
        self.folder, self.clock = folder, 0
        self.taught = 0  # the clock of the last change to what a model learns from
        self.entries: dict[int, Entry] = {}
        self.contents, self.roles = Contents(), RoleTable()
        self.rolesets: tuple[Roleset, ...] = ()
        if not is_project(folder) and seed is None:
            raise InputError(folder, None, "no such annotation project")
        with storing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                folder / DATABASE, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            with storing(folder):
                self._db.execute("PRAGMA synchronous = EXTRA")
                self._migrate(seed)
            self.id, self.seed = self._db.execute("SELECT id, seed FROM project").fetchone()
            self.sync()
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.DatabaseError | msgspec.MsgspecError):
                cause = f"is damaged, or is no annotation project ({error})"
                raise InputError(folder / DATABASE, None, cause) from None
            raise

    def _migrate(self, seed: int | None) -> None:
        if self._version() == len(MIGRATIONS):
            return
        with self._transaction("IMMEDIATE"):
            version = self._version()  # Another server may have been quicker.
            for statements in MIGRATIONS[version:]:
                for statement in statements:
                    self._db.execute(statement)
            if not version:
                self._db.execute("INSERT INTO project VALUES (?, ?, 0)", (uuid4().hex, seed or 0))
            self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            self._db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        version: int = self._one("PRAGMA user_version")
        is_blank = not version and not self._one("SELECT count(*) FROM sqlite_master")
        if not is_blank and self._one("PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(self.folder / DATABASE, None, "is another program's database")
        if version > len(MIGRATIONS):
            cause = f"has format version {version}, but this release reads up to {FORMAT_VERSION}"
            raise InputError(self.folder, None, f"{cause}; upgrade Clausewise")
        return version

    def close(self) -> None:
        self._db.close()

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        self._db.execute(f"BEGIN {kind}")
        with self._db:  # which commits, or else rolls back
            yield

    def sync(self) -> None:
        with storing(self.folder), self._transaction("DEFERRED"):
            self._read_changes()

    def _read_changes(self) -> None:
        if (clock := self._one("SELECT clock FROM project")) == self.clock:
            return
        for name, stamp, value in self._changed("settings"):
            setattr(self, name, msgspec.json.decode(value, type=_SETTINGS[name]))
            self.taught = max(self.taught, stamp)
        for sentence, stamp, text in self._changed("sentences"):
            entry = msgspec.json.decode(text, type=Entry)
            if entry.labels != self.entries.get(sentence, Entry()).labels:
                self.taught = max(self.taught, stamp)
            self.entries[sentence] = entry
        self.clock = clock

    def _changed(self, table: str) -> list[Any]:
        return self._db.execute(f"SELECT * FROM {table} WHERE clock > ?", (self.clock,)).fetchall()

    def accepted(self) -> dict[int, Entry]:
        """The entries with labels, in the order of their acceptance."""
        found = [item for item in self.entries.items() if item[1].labels is not None]
        return dict(sorted(found, key=lambda item: (item[1].rank, item[0])))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction, with no other writer. The copy in memory shows it once it is stored."""
        with storing(self.folder), self._transaction("IMMEDIATE"):
            self._read_changes()
            changes = self._db.total_changes
            yield
            if self._db.total_changes > changes:
                self._db.execute("UPDATE project SET clock = clock + 1")
        self.sync()

    def put(self, sentence: int, entry: Entry) -> None:
        """Store the entry as the sentence's next revision."""
        revision, clock = self.entries.get(sentence, Entry()).revision + 1, self.clock + 1
        row = sentence, clock, _json(entry.but(revision=revision, clock=clock))
        self._db.execute("INSERT OR REPLACE INTO sentences VALUES (?, ?, ?)", row)

    def set(self, name: str, value: object) -> None:
        if isinstance(value, RoleTable):
            value = RoleTable(value.rows, self.roles.revision + 1)
        row = name, self.clock + 1, _json(value)
        self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", row)

    def has_step(self, key: str | None) -> bool:
        return bool(self._one("SELECT id FROM steps WHERE key = ?", key))

    def sentence_of_step(self, key: str) -> int | None:
        sentence: int | None = self._one("SELECT sentence FROM steps WHERE key = ?", key)
        return sentence

    def add_step(
        self,
        key: str | None,
        description: str,
        sentence: int | None,
        before: Before | None,
        labels: int | None = None,
    ) -> None:
        now, query = time.time(), "SELECT time, seconds FROM steps ORDER BY id DESC LIMIT 1"
        then, seconds = self._db.execute(query).fetchone() or (now, 0.0)
        seconds += now - then if 0 < now - then < _BREAK_SECONDS else 0
        row = key, now, seconds, description, sentence, labels, before and _json(before)
        self._db.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)

    def last_step(self) -> Step | None:
        query = "SELECT id, description, sentence FROM steps WHERE before IS NOT NULL"
        row = self._db.execute(f"{query} ORDER BY id DESC LIMIT 1").fetchone()
        return Step(*row) if row else None

    def take_back(self, step: int) -> Before:
        """What the step changed. It cannot be undone again."""
        before = self._one("SELECT before FROM steps WHERE id = ?", step)
        self._db.execute("UPDATE steps SET before = NULL, labels = NULL WHERE id = ?", (step,))
        return msgspec.json.decode(before, type=Before)

    def seal_steps(self) -> None:
        """Make all steps final, since something that cannot be undone now rests on them."""
        self._db.execute("UPDATE steps SET before = NULL WHERE before IS NOT NULL")

    def pace(self) -> Pace:
        minutes = (self._one("SELECT seconds FROM steps ORDER BY id DESC LIMIT 1") or 0) / 60
        query = "SELECT seconds, labels FROM steps WHERE labels IS NOT NULL ORDER BY id DESC"
        latest = self._db.execute(f"{query} LIMIT ?", (_PACE_SENTENCES + 1,)).fetchall()
        if len(latest) < 2 or not (hours := (latest[0][0] - latest[-1][0]) / 3600):
            return Pace(minutes, None, None)
        timed = [labels for _, labels in latest[:-1]]
        return Pace(minutes, len(timed) / hours, sum(timed) / hours)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
