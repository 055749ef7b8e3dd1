import shutil
import subprocess
import sys

import pytest

from clausewise.runtime.fingerprint import PACKAGE


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path / "clausewise", ignore=ignored)


def python(package, code):
    command = [sys.executable, "-B", "-c", code]
    return subprocess.run(command, cwd=package.parent, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("edited", "changed"),
    [
        ("corpus/formats/conll/grid.py", [True, False]),
        ("corpus/formats/download.py", [False, True]),
        ("files.py", [True, True]),
        ("report/table.py", [False, False]),
        ("cli/corpus.py", [False, False]),
    ],
)
def test_an_edit_changes_exactly_the_commands_that_use_it(package, edited, changed):
    code = (
        "from clausewise.runtime.fingerprint import command_fingerprint as f\n"
        "print(f('clausewise.cli.corpus:import_text'), f('clausewise.cli.corpus:download'))"
    )
    before = python(package, code).split()
    with open(package / edited, "a") as file:
        file.write("\nUNUSED = 1\n")
    after = python(package, code).split()
    assert [old != new for old, new in zip(before, after, strict=True)] == changed
