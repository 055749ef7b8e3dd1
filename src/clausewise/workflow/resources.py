"""Memory and run time that grow with a job's input."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

Resource = Callable[..., int]


def scaled(base: float, per_input_mb: float = 0) -> Resource:
    """A Snakemake resource. A retry after a job was killed asks for more."""

    def resource(wildcards: Any, input: Any, attempt: int) -> int:
        return max(1, round(attempt * (base + per_input_mb * sum(map(_megabytes, input)))))

    return resource


def _megabytes(file: str) -> float:
    path = Path(file)
    return sum(part.stat().st_size for part in [path, *path.rglob("*")] if part.is_file()) / 1e6
