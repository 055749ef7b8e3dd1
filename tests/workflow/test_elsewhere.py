"""The demo through Slurm and through conda. Each takes minutes, so each is opt-in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RUN = [sys.executable, "-m", "clausewise", "run"]


def opt_in(variable, program):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable}=1 to run it; it needs {program}")
    assert shutil.which(program), f"{program} is not installed"


def tables(results):
    return {path.name: path.read_bytes() for path in (results / "tables").glob("*.tsv")}


def test_the_demo_runs_through_slurm(tmp_path, request):
    opt_in("CLAUSEWISE_TEST_SLURM", "slurmctld")
    script = Path(__file__).with_name("one_node_slurm.sh")
    private_slurm = ["unshare", "--net", "--pid", "--fork", "--mount-proc", script, tmp_path / "s"]
    options = "--profile profiles/slurm --slurm-status-command squeue --slurm-no-account"
    impatient = "--slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2"
    command = [*private_slurm, *RUN, *options.split(), *impatient.split()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-5000:]
    assert "submitted with SLURM jobid" in result.stderr
    assert tables(tmp_path / "results/demo") == tables(request.getfixturevalue("demo_run"))


def test_the_demo_runs_in_a_conda_environment(tmp_path, request):
    opt_in("CLAUSEWISE_TEST_CONDA", "conda")
    result = subprocess.run([*RUN, "--sdm", "conda"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-5000:]
    assert "Activating conda environment" in result.stderr
    assert tables(tmp_path / "results/demo") == tables(request.getfixturevalue("demo_run"))
