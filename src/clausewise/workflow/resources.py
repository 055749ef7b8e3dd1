"""Memory and run time that grow with a job's input."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

Resource = Callable[..., int]

# The role jobs take features of four million words of bitext at most, which is about this input.
_FEATURED_MB = 80
_OWN_GROUP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def machine_memory_mb() -> int:
    """What a local run's jobs may ask for together. A tenth is left to Snakemake and the system."""
    limits = [psutil.virtual_memory().total, *_control_group_limits()]
    return int(0.9 * min(limits) / 1e6)


def _control_group_limits() -> Iterator[int]:
    """The bytes that a container or an interactive Slurm job is held to, under cgroup v2."""
    with suppress(OSError):
        group = Path(_OWN_GROUP.read_text().rpartition("::")[2].strip().lstrip("/"))
        for file in (_GROUPS / folder / "memory.max" for folder in (group, *group.parents)):
            if file.exists() and (limit := file.read_text().strip()).isdigit():
                yield int(limit)


def scaled(
    base: float,
    per_input_mb: float = 0,
    per_featured_mb: float = 0,
    most_input_mb: float = math.inf,
) -> Resource:
    """A Snakemake resource. A retry after a job was killed asks for more."""

    def resource(wildcards: Any, input: Any, attempt: int) -> int:
        size = min(sum(map(_megabytes, input)), most_input_mb)
        amount = base + per_input_mb * size + per_featured_mb * min(size, _FEATURED_MB)
        return max(1, round(attempt * amount))

    return resource


def _megabytes(file: str) -> float:
    path = Path(file)
    return sum(part.stat().st_size for part in [path, *path.rglob("*")] if part.is_file()) / 1e6
