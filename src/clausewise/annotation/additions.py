"""Adding texts, corpora and a model's start to a project, all in one transaction."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from msgspec import structs

from clausewise.annotation.contents import KNOWLEDGE_KIND, Contents, Files, Text
from clausewise.annotation.frames import corpus_of, labels_of
from clausewise.annotation.records import ConflictError, Labels
from clausewise.annotation.role_table import RoleTable, with_roles
from clausewise.annotation.store import Entry, Store, storing
from clausewise.corpus.formats.conll.misc_roles import annotated_sentences, without_misc_roles
from clausewise.corpus.formats.parquet import write_corpus
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import on_span_heads
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.files import StrPath
from clausewise.progress import note
from clausewise.roles.best.method import BestTrainer
from clausewise.roles.labeller.inventory_files import (
    Roleset,
    numbered_roles,
    read_rolesets,
    rolesets_of,
)
from clausewise.roles.labeller.pipeline import MODEL_KIND, Labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.store import save_model
from clausewise.syntax import loading
from clausewise.syntax.parser import Parser

_MAIN_ROLES = 4


class Addition(NamedTuple):
    """A file's sentences. The annotated ones of a corpus count as accepted."""

    name: str
    corpus: RoleCorpus
    is_corpus: bool = False
    is_raw: bool = False


@dataclass
class Additions:
    """All that one command gives to a project."""

    texts: list[Addition] = field(default_factory=list)
    parser: Parser | None = None
    start: Labeller | None = None
    knowledge: BestTrainer | None = None
    frames: StrPath | None = None
    sources: list[str] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)  # each after the name of its kind


class _NewFiles:
    """Files for a project, under names that no other addition has."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._token, self._texts = folder, uuid4().hex[:8], count(1)

    def trees(self, trees: Treebank) -> str:
        name = f"text-{self._token}-{next(self._texts)}.parquet"
        write_corpus(self._folder / name, RoleCorpus.unlabelled(trees))
        return name

    def models(self, given: Additions) -> dict[str, Any]:
        """Save the parser and the start, and give their names. A new start replaces the old."""
        names: dict[str, str | None] = {"knowledge": None} if given.start else {}
        # The project takes over a start's parser and frame inventory.
        start = given.start and replace(
            given.start, parser=None, senses=replace(given.start.senses, frames=None)
        )
        for part, kind, model in (
            ("parser", loading.MODEL_KIND, given.parser),
            ("start", MODEL_KIND, start),
            ("knowledge", KNOWLEDGE_KIND, given.knowledge),
        ):
            if model:
                names[part] = name = f"{part}-{self._token}"
                save_model(self._folder / name, kind, model.to_bundle())
        return names

    def remove(self) -> None:
        for path in self._folder.glob(f"*-{self._token}*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def add(store: Store, files: Files, given: Additions, threads: int = 1) -> None:
    """Write the new files, and then enter them in the database."""
    old, entries, new = files.contents, dict(store.entries), _NewFiles(files.folder)
    gets_trees = given.parser is not None and not files.has_trees
    with ExitStack() as on_failure, storing(files.folder):
        on_failure.callback(new.remove)
        texts, imported, partial = list(old.texts), dict[int, Labels](), old.partial
        if given.parser and gets_trees:
            parsed = zip(old.texts, _parsed(files, entries, given.parser, threads), strict=True)
            texts = [structs.replace(text, file=new.trees(trees)) for text, trees in parsed]
        first = len(files.pool)
        for name, corpus, is_corpus, is_raw in _new_sentences(files, entries, given.texts):
            texts.append(Text(new.trees(_unmarked(corpus)), name, is_raw))
            if is_corpus:
                rows = np.flatnonzero(annotated_sentences(corpus))
                labelled = corpus.select(rows)
                imported |= zip((first + rows).tolist(), labels_of(labelled), strict=True)
                partial |= _is_partial(labelled)
            first += len(corpus)
        models = new.models(given)
        # What has been replaced can be given again.
        digests = [one for one in old.digests if one.partition(" ")[0] not in models]
        contents = structs.replace(
            old,
            texts=tuple(texts),
            partial=partial,
            sources=tuple(dict.fromkeys([*old.sources, *given.sources])),
            digests=(*digests, *given.digests),
            **models,
        )
        main = _main_roles(given.start, Files(files.folder, contents, files.seed))
        with store.changing():
            if store.contents != old or (gets_trees and store.entries != entries):
                raise ConflictError("another server has changed the project meanwhile; try again")
            if gets_trees:
                _find_heads(store, Files(files.folder, contents, files.seed))
                store.seal_steps()
            _enter(store, contents, given, imported, main)
            on_failure.pop_all()  # From here on, the database may name the files.


def _main_roles(start: Labeller | None, files: Files) -> list[str]:
    """Those that a first model guesses most. They are listed first, and so get the first keys."""
    if not start or not len(files.pool):
        return []
    guessed = start.label(RoleCorpus.unlabelled(files.sample()), "nothing").corpus.roles
    return sorted(role for role, _ in Counter(guessed.strings()).most_common(_MAIN_ROLES))


def _enter(
    store: Store,
    contents: Contents,
    given: Additions,
    imported: Mapping[int, Labels],
    main: list[str],
) -> None:
    """Store the contents, the imported labels, the frame inventory, and all their roles."""
    used = {a.role for frames in imported.values() for f in frames for a in f.arguments}
    guessed = given.start.roles.scorer.labels if given.start else []
    roles = store.roles.with_names([*main, *sorted(used.union(guessed))])
    keys = {name: row.key for name, row in roles.by_name.items()}
    entries = [
        Entry(0, "accepted", with_roles(one, keys), imported=True) for one in imported.values()
    ]
    for sentence, entry in zip(imported, entries, strict=True):
        store.put(sentence, entry)
    for sentence, entry in store.entries.items() if imported or given.start else ():
        if entry.status == "open" and entry.queued and not entry.edited:
            store.put(sentence, entry.but(queued=False))  # so that it comes with new guesses
    rolesets = []
    if given.start and (inventory := given.start.senses.frames):
        rolesets += rolesets_of(inventory)
    if given.frames is not None:
        rolesets += read_frames(given.frames, roles, [*store.entries.values(), *entries])
    if rolesets:
        store_frames(store, roles, rolesets)
    elif imported or given.start:
        store.set("roles", roles)
        store.seal_steps()
    start_roles = {role: keys[role] for role in guessed} or contents.start_roles
    store.set("contents", structs.replace(contents, start_roles=start_roles))


def read_frames(path: StrPath, roles: RoleTable, entries: Iterable[Entry]) -> list[Roleset]:
    """A frame inventory, spelt like the project's roles and like the entries' senses."""
    dots = Counter("." in frame.sense for entry in entries for frame in entry.labels or ())
    return read_rolesets(path, numbered_roles(list(roles.by_name)), dots[True] >= dots[False])[0]


def store_frames(store: Store, roles: RoleTable, given: list[Roleset]) -> None:
    """Store the senses, in place of any with the same names, and the table with their roles."""
    roles = roles.with_names(sorted({role for one in given for role in one.roles or ()}))
    keyed = [
        one._replace(roles=one.roles and {roles.key(name): one.roles[name] for name in one.roles})
        for one in given
    ]
    senses = {one.sense for one in given}
    store.set("rolesets", [one for one in store.rolesets if one.sense not in senses] + keyed)
    store.set("roles", roles)
    store.seal_steps()


def _is_partial(corpus: RoleCorpus) -> bool:
    has_trees = not (corpus.trees.head == NO_HEAD).any()
    return has_trees and len(corpus.predicates) > 0 and is_partly_annotated(corpus)


def _new_sentences(
    files: Files, entries: Mapping[int, Entry], texts: Iterable[Addition]
) -> Iterator[Addition]:
    """The additions without the sentences that the project has. A text may repeat its own."""
    spelt = _spelt(files.pool) if texts else []
    present = Counter(spelt)
    labelled = Counter(
        spelt[id_] for id_, one in entries.items() if spelt and (one.imported or one.labels)
    )
    for text in texts:
        known, own = labelled if text.is_corpus else present, Counter[str]()
        is_new = text.corpus.trees.lengths > 0
        for row, sentence in enumerate(_spelt(text.corpus.trees)):
            own[sentence] += 1
            is_new[row] &= own[sentence] > known[sentence]
        if repeats := (own & known).total():
            kept = ", and keeps its own labels for them" * text.is_corpus
            note(f"The project has {repeats:,} of the sentences of {text.name} already{kept}.")
        present |= own
        if text.is_corpus:
            labelled |= own
        if is_new.any():
            yield text._replace(corpus=text.corpus.select(is_new))


def _spelt(trees: Treebank) -> list[str]:
    return ["".join(text.split()) for text in trees.texts()]


def _unmarked(corpus: RoleCorpus) -> Treebank:
    """The trees without the file's roles, and without comments that say that they have none."""
    trees = without_misc_roles(corpus).trees
    lines = trees.other_lines
    is_kept = ~lines.words.satisfies(lambda line: line.startswith(("# roles =", "# propbank =")))
    offsets = np.append(0, np.cumsum(is_kept))[lines.offsets]
    return replace(trees, other_lines=Tokens(offsets, lines.words.take(np.flatnonzero(is_kept))))


def _parsed(
    files: Files, entries: Mapping[int, Entry], parser: Parser, threads: int
) -> Iterator[Treebank]:
    """Texts of bare words with trees. Raw sentences that nobody has worked on get new words too."""
    note(f"Parsing the project's {len(files.pool):,} sentences")
    first = 0
    for text, words in zip(files.contents.texts, files.texts, strict=True):
        touched = [id_ - first for id_, one in entries.items() if one.edited or one.labels]
        is_fixed = np.isin(np.arange(len(words)), touched) | (not text.is_raw)
        raw = words.select(~is_fixed)
        parsed = parser.parse(raw.texts(), threads)
        lines = Tokens.from_sentences(map(list.__add__, raw.other_lines, parsed.other_lines))
        parts = parser.reparse(words.select(is_fixed), threads), replace(parsed, other_lines=lines)
        order = np.argsort(np.argsort(~is_fixed, kind="stable"))
        yield Treebank.concatenate(parts).select(order)
        first += len(words)


def _find_heads(store: Store, files: Files) -> None:
    """With no tree, a span's role went on its first word. Move it to the head in the new tree."""

    def headed(sentence: int, frames: Labels) -> Labels:
        corpus = corpus_of(trees := files.trees([sentence]), [frames])
        is_bare = corpus.arguments == np.asarray(corpus.spans)[:, 0]
        return labels_of(on_span_heads(replace(corpus, bare_spans=is_bare), trees))[0]

    for sentence, entry in store.entries.items():
        labels = entry.labels and headed(sentence, entry.labels)
        draft = headed(sentence, entry.frames) if entry.edited else None
        store.put(sentence, entry.but(labels=labels, draft=draft, queued=entry.edited))
