"""Clocks and tables shared by the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")
CLAUSEWISE = [sys.executable, "-m", "clausewise"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float = 0.0

    def then(self, other: "Cost") -> "Cost":
        peak = max(self.megabytes, other.megabytes)
        return Cost(self.wall + other.wall, self.cpu + other.cpu, peak)

    def without(self, other: "Cost") -> "Cost":
        return self._replace(wall=self.wall - other.wall, cpu=self.cpu - other.cpu)


class Comparison(NamedTuple):
    work: str
    peer: str
    ours: Cost
    theirs: Cost | None = None
    quality: str = ""


def use_cores(cores: int) -> None:
    """Hold this process, and all that it starts, to the same cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(cores)


def time_call(function: Callable[[], Result]) -> tuple[Result, Cost]:
    wall, cpu = time.perf_counter(), time.process_time()
    result = function()
    return result, Cost(time.perf_counter() - wall, time.process_time() - cpu)


def time_command(*command: object, given: Path | None = None, output: Path | None = None) -> Cost:
    """Run a program to its end, start-up included."""
    with (
        open(given or os.devnull, "rb") as text,
        open(output or os.devnull, "wb") as stream,
        TemporaryFile() as errors,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=text, stdout=stream, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{process.args} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row as soon as it is measured."""
    print("|", " | ".join(header), "|")
    print("|" + "---|" * len(header))
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
