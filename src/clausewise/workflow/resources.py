"""Memory and run time that grow with a job's input."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

Resource = Callable[..., int]

# The role jobs take features of four million words of bitext at most, which is about this input.
_FEATURED_MB = 80


def scaled(base: float, per_input_mb: float = 0, per_featured_mb: float = 0) -> Resource:
    """A Snakemake resource. A retry after a job was killed asks for more."""

    def resource(wildcards: Any, input: Any, attempt: int) -> int:
        size = sum(map(_megabytes, input))
        amount = base + per_input_mb * size + per_featured_mb * min(size, _FEATURED_MB)
        return max(1, round(attempt * amount))

    return resource


def _megabytes(file: str) -> float:
    path = Path(file)
    return sum(part.stat().st_size for part in [path, *path.rglob("*")] if part.is_file()) / 1e6
