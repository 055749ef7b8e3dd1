"""An open annotation project, with every operation of the page."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Self

from clausewise.annotation import output, views
from clausewise.annotation.additions import read_frames, store_frames
from clausewise.annotation.contents import Files
from clausewise.annotation.editing import apply_edit
from clausewise.annotation.frames import Draft, Span, as_accepted, count_labels
from clausewise.annotation.guessing import Adviser, Rolesets, Usage
from clausewise.annotation.learning.current import Learning
from clausewise.annotation.learning.training import Trainer
from clausewise.annotation.order import Order, current_sentence
from clausewise.annotation.records import (
    Among,
    Choice,
    ConflictError,
    Disagreement,
    Edit,
    Hits,
    Progress,
    Role,
    RoleSet,
    SentenceView,
    Step,
)
from clausewise.annotation.role_table import RoleTable, checked_name, with_roles
from clausewise.annotation.store import Before, Entry, Store
from clausewise.corpus.formats.suffixes import Target
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.runtime.threads import one_thread


class Project:
    """A project's sentences, roles and model. Its methods may be called from any thread.

    A change is on the disk when its method returns. It names the `revision` that the person saw,
    and raises `ConflictError` if there is a later one. One whose `key` has been stored already is
    a retry, and changes nothing.
    """

    def __init__(self, folder: StrPath, background: bool = True) -> None:
        """Open the project. Without a `background` process, it learns only in `learn`."""
        self.folder = Path(folder).absolute()
        self.name = self.folder.resolve().name
        self.on_close, self._while_open = ExitStack(), ExitStack()
        self._lock, self._in_background = threading.RLock(), background
        self._store = Store(self.folder)
        self.id: str = self._store.id
        try:
            if background:  # Setting it while another thread loads a library can deadlock.
                self.on_close.enter_context(one_thread())
            self._open_files()
        except BaseException:
            self.close()
            raise

    def _open_files(self) -> None:
        store = self._store
        self._while_open.close()
        self._files = files = Files(self.folder, store.contents, store.seed)
        self._usage, self._rolesets = Usage(), Rolesets(store.rolesets)
        self._order, self._counted_at = Order(files, store.entries), -1
        self._learning = Learning(store, files, self._in_background)
        self._while_open.callback(self._learning.close)

    def close(self) -> None:
        with self._lock:
            self._while_open.close()
            self._store.close()
            self.on_close.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def learn(self) -> None:
        """Train a new model now. Every other call waits for it."""
        with self._reading():
            self._learning.learn_now()

    # Reading and changing the store

    @contextmanager
    def _reading(self) -> Iterator[Store]:
        with self._lock:
            self._store.sync()
            if self._store.contents != self._files.contents:  # Another server has added text.
                self._open_files()
            yield self._store

    @contextmanager
    def _changing(self) -> Iterator[Store]:
        with self._reading() as store:
            taught = store.taught
            with store.changing():
                yield store
            if store.taught > taught:
                self._learning.wake()

    def _entry(self, sentence: int) -> Entry:
        if not 0 <= sentence < len(self._files.pool):
            raise ClausewiseError(f"the project has no sentence {sentence}")
        unseen = Entry(held_aside=bool(self._files.held_aside[sentence]))
        return self._store.entries.get(sentence, unseen)

    def _counted_usage(self) -> Usage:
        if self._counted_at != self._store.taught:
            labels = ((number, entry.labels) for number, entry in self._store.entries.items())
            self._usage.update(self._files.pool, labels)
            self._counted_at = self._store.taught
        return self._usage

    def _adviser(self, sentence: int, roles: RoleTable | None = None) -> Adviser:
        if self._rolesets.listed is not self._store.rolesets:
            self._rolesets = Rolesets(self._store.rolesets)
        labeller = None if self._entry(sentence).held_aside else self._learning.learnt.labeller
        tree, usage = self._files.trees([sentence]), self._counted_usage()
        return Adviser(tree, labeller, roles or self._store.roles, self._rolesets, usage)

    def _draft(self, sentence: int) -> Draft:
        frames = with_roles(self._entry(sentence).frames, self._store.roles.merged_keys)
        return Draft(self._files.trees([sentence]), frames)

    def _view(self, sentence: int) -> SentenceView:
        entry, found = self._entry(sentence), tuple(self._disagreements(sentence))
        return views.view_of(sentence, self._files.pool[sentence], entry, self._store.roles, found)

    def _change(
        self,
        sentence: int,
        revision: int,
        key: str | None,
        change: Callable[[Entry], tuple[Entry, str]],
        role: str | None = None,
    ) -> SentenceView:
        """Store the entry that `change` gives, with its description. A new `role` is defined."""
        with self._lock:
            with self._changing() as store:
                if not store.has_step(key):
                    old, roles = self._entry(sentence), store.roles
                    if old.revision != revision or not revision:
                        raise ConflictError("this sentence has been changed elsewhere")
                    new, description = change(old)
                    defines = role is not None and role not in roles.by_name
                    if defines:
                        store.set("roles", roles.with_names([role or ""]))
                    store.put(sentence, new)
                    is_new = old.labels is None and new.labels is not None
                    labels = count_labels(new.labels) if is_new else None
                    before = Before(old, roles if defines else None)
                    store.add_step(key, description, sentence, before, labels)
            return self._view(sentence)

    # Sentences

    def next(self) -> SentenceView | None:
        """The sentence to work on, until it is accepted or skipped; None if there is none left."""
        with self._reading() as store:
            if (sentence := current_sentence(store.entries)) is not None:
                return self._view(sentence)
            if (sentence := self._order.choose(store.entries, self._learning.learnt.queue)) is None:
                return None
            clock, guesses = store.clock, self._adviser(sentence).frames()
            with self._changing():
                if store.clock == clock:  # Otherwise another server may have chosen.
                    store.put(sentence, self._entry(sentence).but(draft=guesses, queued=True))
            return self.next()

    def sentence(self, sentence: int) -> SentenceView:
        """Any sentence. One that nobody is working on gets the latest guesses."""
        with self._reading():
            entry = self._entry(sentence)
            is_waiting = entry.queued and entry.status == "open"
            if entry.labels is None and not entry.edited and not is_waiting:
                with self._changing() as store:
                    guesses = self._adviser(sentence).frames()
                    if self._entry(sentence) == entry and guesses != entry.draft:
                        store.put(sentence, entry.but(draft=guesses))
            return self._view(sentence)

    def edit(
        self, sentence: int, revision: int, edit: Edit, key: str | None = None
    ) -> SentenceView:
        """Change the sentence's draft. A role that is new to the project is defined by this."""
        role = getattr(edit, "role", None)
        if role is not None and role not in self._store.roles.by_name:
            role = checked_name(role, "role")

        def change(entry: Entry) -> tuple[Entry, str]:
            roles = self._store.roles if role is None else self._store.roles.with_typed(role)
            draft, adviser = self._draft(sentence), self._adviser(sentence, roles)
            description = apply_edit(draft, edit, role and roles.key(role), adviser)
            return entry.but(draft=draft.frames, edited=True, queued=True), description

        return self._change(sentence, revision, key, change, role)

    def accept(self, sentence: int, revision: int, key: str | None = None) -> SentenceView:
        """Make what is shown the person's labels. To accept them twice confirms them."""

        def change(entry: Entry) -> tuple[Entry, str]:
            labels = as_accepted(self._draft(sentence).frames)
            accepted = entry.but(status="accepted", labels=labels, draft=None, edited=False)
            if entry.labels is None:
                rank = 0 if entry.imported else self._store.clock + 1
                return accepted.but(rank=rank, confirmed=False), "accept a sentence"
            return accepted.but(confirmed=not entry.edited), "accept a sentence again"

        return self._change(sentence, revision, key, change)

    def skip(self, sentence: int, revision: int, key: str | None = None) -> SentenceView:
        """Put the sentence away. Any labels that it had become its draft, and no longer count."""

        def change(entry: Entry) -> tuple[Entry, str]:
            edited = entry.edited or entry.labels is not None
            skipped = entry.but(status="skipped", labels=None, draft=entry.frames, edited=edited)
            return skipped, "skip a sentence" if entry.labels is None else "withdraw a sentence"

        return self._change(sentence, revision, key, change)

    def discard(self, sentence: int, revision: int, key: str | None = None) -> SentenceView:
        """Drop the edits, for the accepted labels or else for the latest guesses."""

        def change(entry: Entry) -> tuple[Entry, str]:
            draft = self._adviser(sentence).frames() if entry.labels is None else None
            return entry.but(draft=draft, edited=False), "discard the edits"

        return self._change(sentence, revision, key, change)

    def flag(
        self, sentence: int, revision: int, note: str | None, key: str | None = None
    ) -> SentenceView:
        """Flag the sentence with a note, which may be empty. None removes the flag."""
        text = note and _storable(note)
        description = "remove a flag" if note is None else "flag a sentence"
        return self._change(sentence, revision, key, lambda old: (old.but(flag=text), description))

    def last_step(self) -> Step | None:
        with self._reading() as store:
            return store.last_step()

    def undo(self, step: int, key: str | None = None) -> SentenceView | None:
        """Take back the project's last step, which must be this one. Gives its sentence, if any."""
        with self._lock:
            with self._changing() as store:
                if key is not None and store.has_step(key):
                    sentence = store.sentence_of_step(key)
                elif (last := store.last_step()) is None or last.id != step:
                    raise ConflictError("something else has been done since, in another tab")
                else:
                    before, sentence = store.take_back(step), last.sentence
                    if before.roles is not None:
                        store.set("roles", before.roles)
                    if before.entry is not None and sentence is not None:
                        store.put(sentence, before.entry)
                    store.add_step(key, f"undo: {last.description}", sentence, None)
            return None if sentence is None else self._view(sentence)

    def role_choices(self, sentence: int, predicate: int, head: int) -> list[Choice]:
        """All roles, the likeliest for this word first."""
        with self._reading():
            draft = self._draft(sentence)
            draft.form(head)
            return self._adviser(sentence).role_choices(draft.frame(predicate), head)

    def sense_choices(self, sentence: int, predicate: int) -> list[Choice]:
        with self._reading():
            self._draft(sentence).form(predicate)
            return self._adviser(sentence).sense_choices(predicate)

    def suggested_span(self, sentence: int, predicate: int, head: int) -> Span:
        with self._reading():
            return self._draft(sentence).suggested_span(predicate, head)

    def search(
        self,
        query: str = "",
        *,
        role: str | None = None,
        among: Among = "seen",
        offset: int = 0,
        limit: int = 50,
    ) -> Hits:
        """The sentences with this text, lemma, sense or note, the last changed first."""
        with self._reading() as store:
            state = self._files, dict(store.entries), store.roles
        shown = slice(max(offset, 0), max(offset, 0) + max(limit, 0))
        return views.search(*state, query, role, among, shown)

    def disagreements(self, limit: int = 50) -> list[Disagreement]:
        """Accepted labels whose like mostly have another role, the clearest first."""
        with self._reading():
            return list(islice(self._disagreements(), max(limit, 0)))

    def _disagreements(self, sentence: int | None = None) -> Iterator[Disagreement]:
        found = (one for one in self._learning.learnt.outliers if sentence in (None, one.sentence))
        return views.standing(found, self._files, self._store)

    def progress(self) -> Progress:
        with self._reading() as store:
            labels = self._counted_usage().roles.total()
            return views.progress_of(self._files, store, self._learning.learnt, labels)

    # Roles

    def roles(self) -> RoleSet:
        with self._reading() as store:
            counts = self._counted_usage().role_counts(store.roles)
            roles = (
                Role(row.name, row.description, counts[row.name], colour)
                for colour, row in enumerate(store.roles.rows)
                if row.name is not None
            )
            return RoleSet(store.roles.revision, tuple(roles))

    def _change_roles(
        self,
        revision: int | None,
        key: str | None,
        description: str,
        change: Callable[[RoleTable], RoleTable],
    ) -> RoleSet:
        with self._changing() as store:
            if not store.has_step(key):
                if revision not in (None, store.roles.revision):
                    raise ConflictError("the roles have been changed elsewhere")
                store.set("roles", change(store.roles))
                store.add_step(key, description, None, Before(roles=store.roles))
        return self.roles()

    def define_role(
        self,
        name: str,
        description: str = "",
        *,
        revision: int | None = None,
        key: str | None = None,
    ) -> RoleSet:
        """Add a role. With the `revision` of the roles, an old one may get a new description."""
        role = name if name in self._store.roles.by_name else checked_name(name, "role")

        def change(roles: RoleTable) -> RoleTable:
            if revision is None and role in roles.by_name:
                raise ClausewiseError(f"there is a role {role} already")
            return roles.described(role, _storable(description))

        return self._change_roles(revision, key, f"define the role {role}", change)

    def rename_role(self, name: str, to: str, revision: int, key: str | None = None) -> RoleSet:
        to = checked_name(to, "role")
        description = f"rename {name} to {to}"
        return self._change_roles(revision, key, description, lambda old: old.renamed(name, to))

    def merge_roles(self, name: str, into: str, revision: int, key: str | None = None) -> RoleSet:
        description = f"merge {name} into {into}"
        return self._change_roles(revision, key, description, lambda old: old.merged(name, into))

    def remove_role(self, name: str, revision: int, key: str | None = None) -> RoleSet:
        """Remove a role that no person has used. The model no longer guesses it."""

        def change(roles: RoleTable) -> RoleTable:
            for entry in self._store.entries.values():
                frames = (*(entry.labels or ()), *(entry.frames if entry.edited else ()))
                if any(roles.names.get(a.role) == name for f in frames for a in f.arguments):
                    raise ClausewiseError(f"{name} is in use; merge it into another role instead")
            return roles.removed(name)

        return self._change_roles(revision, key, f"remove the role {name}", change)

    def import_frames(self, path: StrPath) -> RoleSet:
        """Add a frame inventory's senses and roles. Earlier steps can then no longer be undone."""
        with self._reading() as store:
            roles, entries = store.roles, list(store.entries.values())
        rolesets = read_frames(path, roles, entries)
        with self._changing() as store:
            store_frames(store, store.roles, rolesets)
        return self.roles()

    # Results

    def _accepted(self) -> tuple[Trainer, dict[int, Entry]]:
        """A trainer with the roles' names, and the accepted sentences in the order of the text."""
        with self._reading() as store:
            trainer = Trainer(self._files, store.roles.names, store.rolesets)
            return trainer, dict(sorted(store.accepted().items()))

    def export(
        self, path: StrPath, to: Target | None = None, *, overwrite: bool = False
    ) -> list[str]:
        """Write the accepted sentences in the layout `to`, or in that of the suffix.

        Gives a warning for each kind of thing that the layout has no place for.
        """
        return output.export(*self._accepted(), Path(path), to, overwrite)

    def save_model(self, folder: StrPath | None = None, *, overwrite: bool = False) -> Path:
        """Train on all accepted labels, held-aside ones too, and save the model with the parser.

        By default it goes to a new folder under the project's `models`.
        """
        return output.save_model(*self._accepted(), folder, overwrite)

    def model_warnings(self) -> list[str]:
        """What a model that is saved now cannot do, such as label raw text."""
        with self._reading():
            return output.model_warnings(self._files)

    def label(self, text: str) -> list[SentenceView]:
        """The model's guesses for raw text. Nothing is stored."""
        with self._reading() as store:
            files, roles, labeller = self._files, store.roles, self._learning.learnt.labeller
        return output.label_pasted(text, files, labeller, roles)


def _storable(text: str) -> str:
    """The text without halves of surrogate pairs, which JSON may bring but UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
