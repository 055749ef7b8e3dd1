"""The check of a command's outputs, before any work starts."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from clausewise.outputs import check_outputs

_OUTPUTS = {"output", "save", "new_key"}


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with each of its paths taken for an input unless it is one of `_OUTPUTS`."""

    @wraps(command)
    def checked(**arguments: Any) -> None:
        outputs: list[Path] = []
        inputs: list[Path] = []
        for name, value in arguments.items():
            values = value if isinstance(value, list | tuple) else [value]
            (outputs if name in _OUTPUTS else inputs).extend(
                path for path in values if isinstance(path, Path)
            )
        check_outputs(outputs, inputs)
        command(**arguments)

    return checked
