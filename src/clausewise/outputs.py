"""The check that an output destroys no input."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from clausewise.errors import InputError

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, by any path or link, or is part of an input model."""
    outputs = list(outputs)
    read = {_identity(path, _STANDARD_INPUT): path for path in inputs}
    read.pop(None, None)
    for output in outputs:
        if (same := read.get(_identity(output, _STANDARD_OUTPUT))) is not None:
            name = "standard output" if str(output) == "-" else output
            alias = {str(name): "also an input", "-": "also standard input"}
            cause = f"is {alias.get(str(same), f'the input {same}')}, which writing would destroy"
            raise InputError(name, None, f"{cause}; name another output")
        for folder in () if str(output) == "-" else output.resolve().parents:
            if (model := read.get(_identity(folder))) is not None:
                raise InputError(output, None, f"lies inside the input {model}; write elsewhere")
    places = [path.resolve() for path in outputs if path.is_file() or not path.exists()]
    for first, second in combinations(places, 2):
        if first.is_relative_to(second) or second.is_relative_to(first):
            raise InputError(second, None, "is named for two outputs; give each its own name")


def _identity(path: Path, descriptor: int | None = None) -> tuple[int, int] | None:
    """What all names of a file or folder share. A pipe or a terminal has nothing to lose."""
    with suppress(OSError):
        status = os.stat(descriptor if descriptor is not None and str(path) == "-" else path)
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            return status.st_dev, status.st_ino
    return None
