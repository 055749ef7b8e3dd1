import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the benchmark corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def demo_data(tmp_path_factory):
    from clausewise.demo.generate import write_demo

    folder = tmp_path_factory.mktemp("demo-data")
    write_demo(folder, 1)
    return folder


@pytest.fixture(scope="session")
def clausewise():
    def run(*arguments, stdin=None, cwd=None):
        result = subprocess.run(
            [sys.executable, "-m", "clausewise", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
            capture_output=True,
            cwd=cwd,
        )
        # Decoded here because text mode would turn a CR inside a sentence into a line break.
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        return result

    return run


@pytest.fixture
def step(clausewise, tmp_path):
    """Runs one step of the workflow in the test's folder, as a rule would."""

    def run(function, /, **arguments):
        result = clausewise("step", function, json.dumps(arguments, default=str), cwd=tmp_path)
        assert result.returncode == 0, result.stderr

    return run


@pytest.fixture(scope="session")
def demo_run(clausewise, tmp_path_factory):
    """The results of the whole demo workflow, in `results/demo` of an otherwise empty folder."""
    folder = tmp_path_factory.mktemp("demo run")
    result = clausewise("run", "--cores", "2", cwd=folder)
    assert result.returncode == 0, result.stderr[-5000:]
    return folder / "results" / "demo"
