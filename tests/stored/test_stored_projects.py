"""Annotation projects of every released format still open, whole, and go on learning.

Each archive has a tiny project on the synthetic demo, with a corpus, a bitext, a parser and a frame
inventory, and what it showed when it was stored. Its labels are the grammar's or a model's. Never
regenerate one.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

import clausewise as cw
from clausewise.annotation.records import AddPredicate
from clausewise.annotation.store import FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path):
    name = f"project-{request.param}"
    shutil.unpack_archive(Path(__file__).with_name(f"{name}.tar.xz"), tmp_path)
    return tmp_path / name


def holds(found, expected):
    """Whether a record has all that was stored. A later release may add fields."""
    if isinstance(expected, dict):
        return all(holds(getattr(found, name), value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return msgspec.to_builtins(found) == expected


def test_a_stored_project_opens_whole(stored):
    expected = json.loads((stored / "expected.json").read_text())
    with cw.open_project(stored / "project", background=False) as project:
        assert (project.id, project.next().id) == (expected["id"], expected["next"])
        assert holds(project.progress(), expected["progress"])
        assert holds(project.roles(), expected["roles"])
        for sentence in expected["sentences"]:
            assert holds(project.sentence(sentence["id"]), sentence)
        project.export(stored / "again.jsonl")
        assert cw.read(stored / "again.jsonl").sentences() == (
            cw.read(stored / "accepted.jsonl").sentences()
        )

        line = "Der Minister gibt dem Rat den Bericht."
        [view] = project.label(line)
        assert "Täter" in {one.role for frame in view.frames for one in frame.arguments}
        assert "Täter" in set(cw.label(project.save_model(), [line]).roles().role)
        view = project.sentence(expected["next"])
        view = project.edit(view.id, view.revision, AddPredicate(len(view.words) - 1, "geben.01"))
        choices = project.role_choices(view.id, len(view.words) - 1, 0)
        assert ("ARG0", "giver") in [(one.name, one.description) for one in choices]

        project.undo(project.last_step().id)
        assert holds(project.last_step(), expected["last step"])
        while step := project.last_step():
            project.undo(step.id)
        assert project.progress().accepted == 8  # those of the corpus
