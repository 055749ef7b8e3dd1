"""Starting Snakemake on our workflow, and starting our steps from its rules."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from clausewise.errors import InputError
from clausewise.files import StrPath, read_lines, write_lines
from clausewise.runtime.fingerprint import PACKAGE
from clausewise.settings.run import Config
from clausewise.workflow.config import read_yaml
from clausewise.workflow.jobs import as_json

_SETS_CORES = re.compile(r"--(cores|jobs|profile|executor)\b|-[cje]")
_DEFAULT_RATE_LIMIT = 100, 1  # jobs, seconds

# Runs this very package on another environment's Python and libraries.
_RUN_PACKAGE = (
    "import importlib.util as u, runpy, sys; "
    "s = u.spec_from_file_location('clausewise', sys.argv.pop(1)); "
    "sys.modules[s.name] = u.module_from_spec(s); "
    "runpy.run_module(s.name, run_name='__main__')"
)


def workflow_folder() -> Path:
    """The Snakefile's folder: inside the package in a wheel, above it in a checkout."""
    packaged = PACKAGE / "workflow" / "files"
    return packaged if (packaged / "Snakefile").exists() else PACKAGE.parent.parent


def write_config(path: StrPath, start: str = "template") -> None:
    """Write a copy of a shipped config: `labeller`, `translator`, `template`, `open` and so on."""
    if Path(path).exists():
        raise InputError(path, None, "exists already; name another file")
    write_lines(path, read_lines(workflow_folder() / "config" / f"{start}.yaml"))


def shell_prefix(in_conda: bool) -> str:
    """Makes `clausewise` in a rule mean this package, whatever is on the PATH."""
    command = [sys.executable, "-P", "-m", "clausewise"]
    if in_conda:
        command = ["python", "-P", "-c", _RUN_PACKAGE, str(PACKAGE / "__init__.py")]
    prefix = f'set -euo pipefail; clausewise() {{ {shlex.join(command)} "$@"; }}; '
    return prefix.replace("{", "{{").replace("}", "}}")  # Snakemake formats it


def run_checks(config: Config, pairs: Iterable[str]) -> None:
    """Stop if the corpora do not suit each other. A process of its own gives the memory back."""
    command = [sys.executable, "-P", "-m", "clausewise", "step", "corpora.check_corpora"]
    arguments = as_json({"config": config, "requested": sorted(pairs)})
    if status := subprocess.run([*command, arguments]).returncode:
        sys.exit(status)


def lift_default_rate_limit(scheduler: Any) -> None:
    """Free Snakemake's scheduler of its limit on jobs a second, which no option turns off.

    Under a limit, each finished job adds one round of planning every second, for as long as jobs
    are waiting. In a long run that takes a large share of a core.
    """
    limit = getattr(scheduler, "job_rate_limiter", None)
    if limit and (limit.max_jobs, limit.timespan) == _DEFAULT_RATE_LIMIT:
        scheduler.job_rate_limiter = None


def run_snakemake(arguments: list[str]) -> None:
    """Replace this process, so that signals and the exit status are Snakemake's own."""
    folder = workflow_folder()
    arguments = [_shipped(argument, folder) for argument in arguments]
    for flag, value in pairwise(arguments):
        if flag.startswith("--configfile"):
            # Snakemake's own message for faulty YAML names no line.
            read_yaml(Path(value))
    cores = [] if any(map(_SETS_CORES.match, arguments)) else ["--cores", "all"]
    command = ["-m", "snakemake", "--snakefile", str(folder / "Snakefile"), *cores, *arguments]
    os.execv(sys.executable, [sys.executable, *command])


def _shipped(argument: str, folder: Path) -> str:
    """`config/open.yaml` or `profiles/slurm` means ours, unless the user has one here."""
    is_ours = argument.startswith(("config/", "profiles/")) and (folder / argument).exists()
    return str(folder / argument) if is_ours and not Path(argument).exists() else argument
