"""Nothing is lost or overwritten: kills, retries, two servers, a full disk, and other folders."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

import clausewise as cw
from clausewise.annotation import records as r
from clausewise.annotation import store
from clausewise.errors import InputError

SERVER = """
import sys
from clausewise.library.annotation import open_project

project = open_project(sys.argv[1])
view = project.next()
for number in range(10**9):
    view = project.flag(view.id, view.revision, str(number))
    print(number, flush=True)
"""


def wait_until(condition):
    deadline = time.monotonic() + 600  # which only ends a test that would hang
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def change_database(folder, statement):
    with closing(sqlite3.connect(folder / store.DATABASE)) as database, database:
        database.execute(statement)


def test_a_killed_server_loses_nothing_and_leaves_no_learner(start, german_text):
    folder = start(german_text).folder
    with subprocess.Popen([sys.executable, "-c", SERVER, folder], stdout=subprocess.PIPE) as server:
        for _ in range(20):
            server.stdout.readline()
        [learner] = psutil.Process(server.pid).children()
        server.kill()
        confirmed = 19 + server.stdout.read().count(b"\n")
    assert int(start().next().flag) in (confirmed, confirmed + 1)

    def is_gone():
        try:
            return learner.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(is_gone)


def test_the_background_learner_learns_and_comes_back(start, german, german_text, correct):
    others = set(psutil.Process().children())
    project = start(german_text, model=cw.train(german[280:]), background=True)
    correct(project, project.next(), german)
    wait_until(lambda: not project.progress().learning)
    assert project.progress().model_labels == project.progress().labels > 0

    [learner] = set(psutil.Process().children()) - others
    learner.kill()
    wait_until(lambda: project.progress().notices)
    correct(project, project.next(), german)
    wait_until(lambda: project.progress().model_labels == project.progress().labels)
    assert project.progress().notices == ()
    assert project.next().frames
    project.close()
    assert set(psutil.Process().children()) == others


def test_a_retry_changes_nothing_even_after_a_restart(start, german_text):
    project = start(german_text)
    view = project.next()
    first = project.edit(view.id, view.revision, r.AddPredicate(1), "a")
    assert first.revision == view.revision + 1
    roles = project.define_role("Agent", key="b")
    project = start()
    assert project.next() == project.edit(view.id, view.revision, r.AddPredicate(1), "a") == first
    assert project.define_role("Agent", key="b") == roles
    step = project.last_step().id
    assert project.undo(step, "c") is project.undo(step, "c") is None
    assert project.sentence(view.id) == first


def test_two_servers_cannot_overwrite_each_other(start, german_text):
    one, other = start(german_text), start()
    view, roles = one.next(), one.define_role("Agent")
    assert other.next() == view
    step, edited = one.last_step(), other.edit(view.id, view.revision, r.AddPredicate(1))
    other.rename_role("Agent", "Doer", roles.revision)
    for stale in (
        lambda: one.accept(view.id, view.revision),
        lambda: one.edit(view.id, view.revision, r.AddPredicate(2)),
        lambda: one.undo(step.id),
        lambda: one.define_role("Agent", "who acts", revision=roles.revision),
    ):
        with pytest.raises(r.ConflictError):
            stale()
    assert one.sentence(view.id) == edited


def test_what_is_accepted_is_what_was_shown(start, german, german_text, correct):
    project = start(german_text)
    correct(project, project.next(), german)
    shown = project.next()
    project.learn()
    assert project.next() == shown
    assert project.accept(shown.id, shown.revision).frames == shown.frames == ()


def test_a_full_disk_is_an_error_and_the_edit_can_be_sent_again(start, german_text):
    project = start(german_text)
    view, limits = project.next(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    # The smaller limit stops the journal, and the larger one the database, in mid-commit.
    for limit in (1, os.path.getsize(project.folder / store.DATABASE)):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limits[1]))
        try:
            with pytest.raises(r.StorageError, match="cannot write"):
                project.flag(view.id, view.revision, "long " * 20_000, "key")
            after = project.next()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert after == view
    signal.signal(signal.SIGXFSZ, handler)
    project.flag(view.id, view.revision, "short", "key")
    assert start().next().flag == "short"


def test_a_newer_format_is_refused_and_an_older_one_migrated(start, german_text, monkeypatch):
    project = start(german_text)
    view = project.next()
    with monkeypatch.context() as patch:
        patch.setattr(store, "MIGRATIONS", (*store.MIGRATIONS, ("CREATE TABLE later (x)",)))
        assert start().next() == view
        change_database(project.folder, "INSERT INTO later VALUES (1)")
    with pytest.raises(InputError, match="upgrade Clausewise"):
        start()


def test_what_is_no_project_is_refused_and_left_alone(start, german_text, tmp_path):
    for name in ("notes", "foreign", "noise"):
        (tmp_path / name).mkdir()
    (tmp_path / "file").write_text("mine")
    (tmp_path / "notes/todo.txt").write_text("mine")
    change_database(tmp_path / "foreign", "CREATE TABLE mine (x)")
    (tmp_path / "noise" / store.DATABASE).write_text("mine" * 100)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    causes = {"file": "is a file", "notes": "holds", "foreign": "another", "noise": "damaged"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            start(german_text, name=name)
    with pytest.raises(InputError, match="--text"):
        start(name="mistyped")
    with pytest.raises(InputError, match="no such file"):
        start(tmp_path / "missing.txt", name="mistyped")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    assert not (tmp_path / "mistyped").exists()


def test_labels_can_be_exported_beside_a_damaged_model(start, german, tmp_path):
    folder = start(corpus=german[:20], model=cw.train(german[20:40])).folder
    for name in ("latest", "start-*"):
        shutil.rmtree(next(folder.glob(name)))
    project = start()
    assert "no such model" in project.progress().notices[0]
    project.export(tmp_path / "out.conllu")
    assert cw.read(tmp_path / "out.conllu").roles().equals(german[:20].roles())


def test_a_damaged_cache_of_the_model_is_made_again(start, german):
    folder = start(corpus=german[:20]).folder
    next((folder / "latest").glob("*.npy")).write_bytes(b"")
    shutil.copytree(folder, folder.with_name("moved"))
    assert start(name="moved").progress().model_labels == len(german[:20].roles())
