"""The workflow on a small private file system, which grows each time that it fills."""

import shutil
import subprocess
import sys

import pytest

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
MADE = [
    "models/translation/de-en/phrase-table.original",
    "alignments/de/train.intersection.parquet",
]
SCRIPT = """
mkdir disk; mount -t tmpfs tmpfs disk; cd disk
for size in $(seq 7500 1000 40000); do
    mount -o "remount,size=${size}k" .
    "$@" 2> ../log && break
    echo "full at $size"
done
cp -r results ..
"""


def files(path):
    return {file.name: file.read_bytes() for file in [path, *path.glob("*")] if file.is_file()}


def test_a_run_that_fills_the_disk_ends_with_the_same_bytes(demo_run, tmp_path):
    probe = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs to mount a file system in a namespace of its own")
    run = [sys.executable, "-m", "clausewise", "run", *(f"results/demo/{path}" for path in MADE)]
    command = [*PRIVATE_MOUNTS, "bash", "-ec", SCRIPT, "bash", *run]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.count("full at") >= 2
    for path in MADE:
        assert files(tmp_path / "results/demo" / path) == files(demo_run / path) != {}
    assert not list(tmp_path.rglob(".partial-*"))
