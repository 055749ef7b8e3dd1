import shutil
import subprocess
import sys

import pytest

from clausewise.fingerprint import PACKAGE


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
        ("corpus/grid.py", [True, False]),
        ("corpus/download.py", [False, True]),
        ("files.py", [True, True]),
        ("report/table.py", [False, False]),
        ("cli/corpus.py", [False, False]),
    ],
)
def test_an_edit_changes_exactly_the_commands_that_use_it(package, edited, changed):
    code = (
        "from clausewise.fingerprint import command_fingerprint as f\n"
        "print(f('clausewise.cli.corpus:import_text'), f('clausewise.cli.corpus:download'))"
    )
    before = python(package, code).split()
    with open(package / edited, "a") as file:
        file.write("\nUNUSED = 1\n")
    after = python(package, code).split()
    assert [old != new for old, new in zip(before, after, strict=True)] == changed


def test_a_cached_kernel_follows_its_callee_in_another_file(package):
    header = "from clausewise.compiled import kernel\n"
    caller = "from clausewise.inner import inner\n@kernel\ndef outer(): return inner()"
    (package / "outer.py").write_text(header + caller)
    for value in (1, 2):
        (package / "inner.py").write_text(f"{header}@kernel\ndef inner(): return {value}")
        assert int(python(package, "from clausewise.outer import outer; print(outer())")) == value
