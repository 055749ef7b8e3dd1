import os
import shutil
import subprocess
import sys

import pytest

from clausewise.runtime.fingerprint import PACKAGE

HEADER = "from clausewise.runtime.kernels import kernel\n"
REPORT = """
import sys
from clausewise.toy import toy
print(repr(toy(eval(sys.argv[1]))), sum(toy.stats.cache_hits.values()))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "clausewise"
    shutil.copytree(PACKAGE / "runtime", folder / "runtime", ignore=lambda *_: ["__pycache__"])
    for module in PACKAGE.glob("*.py*"):
        shutil.copy(module, folder)
    (folder / "toy.py").write_text(f"{HEADER}@kernel\ndef toy(x): return x + x")
    return folder


def start(package, argument, prelude="", **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")} | variables
    command = [sys.executable, "-B", "-c", prelude + REPORT, argument]
    return subprocess.Popen(
        command, cwd=package.parent, env=environment, stdout=subprocess.PIPE, text=True
    )


def answer_and_hits(job):
    answer, hits = job.communicate()[0].split()
    return answer, int(hits)


@pytest.mark.parametrize(
    ("definition", "use"), [("@kernel\ndef inner(): return {}", "inner()"), ("inner = {}", "inner")]
)
def test_a_kernel_follows_a_callee_or_constant_in_another_file(package, definition, use):
    caller = f"from clausewise.inner import inner\n@kernel\ndef toy(x): return {use}"
    (package / "toy.py").write_text(HEADER + caller)
    for value in ("1", "2"):
        (package / "inner.py").write_text(HEADER + definition.format(value))
        assert answer_and_hits(start(package, "0")) == (value, 0)


def test_a_job_that_outlives_an_edit_does_not_pass_on_its_old_code(package):
    edit = "import clausewise.toy as t; s = open(t.__file__).read().replace('+', '-'); "
    assert answer_and_hits(start(package, "2", f"{edit}open(t.__file__, 'w').write(s)")) == ("4", 0)
    assert answer_and_hits(start(package, "2")) == ("0", 0)


def test_jobs_that_compile_at_once_each_keep_their_own_code(package):
    jobs = [("2", {}), ("0.25", {}), ("1j", {}), ("2", {"NUMBA_CPU_NAME": "generic"})]
    for hits in (0, 1):
        running = [start(package, argument, **variables) for argument, variables in jobs]
        assert list(map(answer_and_hits, running)) == [(x, hits) for x in ("4", "0.5", "2j", "4")]


def test_a_cache_that_cannot_be_written_costs_only_time(package):
    # A file in each folder's place stops even root, whom permissions would not.
    (package / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(package / "toy.py"))
    for _ in range(2):
        assert answer_and_hits(start(package, "2", **nowhere)) == ("4", 0)


def test_a_write_that_fails_midway_leaves_nothing_to_load(package):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert answer_and_hits(start(package, "2", no_room)) == ("4", 0)
    assert not list((package / "__pycache__").iterdir())
    assert [answer_and_hits(start(package, "2")) for _ in range(2)] == [("4", 0), ("4", 1)]


def test_a_damaged_file_is_rebuilt(package):
    def flipped(data):
        return (
            data[: len(data) // 3] + bytes([data[len(data) // 3] ^ 1]) + data[len(data) // 3 + 1 :]
        )

    answer_and_hits(start(package, "2"))
    (file,) = (package / "__pycache__").iterdir()
    for damage in (lambda data: data[:-9], lambda data: b"", flipped):
        file.write_bytes(damage(file.read_bytes()))
        assert answer_and_hits(start(package, "2")) == ("4", 0)
    assert answer_and_hits(start(package, "2")) == ("4", 1)


def test_code_without_bounds_checks_never_stands_in_for_code_with_them(package):
    assert answer_and_hits(start(package, "2")) == ("4", 0)
    assert answer_and_hits(start(package, "2", NUMBA_BOUNDSCHECK="1")) == ("4", 0)
