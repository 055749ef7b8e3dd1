"""What a reader finds wrong with a file."""

from dataclasses import dataclass, field

import numpy as np

from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.progress import note


@dataclass
class Faults:
    """The faults of one file. The first raises an error, unless they are being listed."""

    path: StrPath
    listing: bool = False
    errors: dict[int, str] = field(default_factory=dict)  # the first cause on each line
    slips: list[tuple[int, str]] = field(default_factory=list)  # whose right reading was clear
    omissions: dict[str, list[int]] = field(default_factory=dict)  # the lines of each kind

    def refuse(self, line: int, cause: str) -> None:
        if not self.listing:
            raise InputError(self.path, line, cause)
        self.errors.setdefault(line, cause)

    def mend(self, line: int, what: str) -> None:
        if self.listing:
            self.slips.append((line, what))

    def leave_out(self, lines: np.ndarray, what: str) -> None:
        if len(lines):
            self.omissions.setdefault(what, []).extend(lines.tolist())

    def tell_omissions(self) -> None:
        """Say once for each kind what was not read, unless every line is being listed."""
        for what, lines in () if self.listing else self.omissions.items():
            more = f" ({len(lines):,}, from this line on)" if len(lines) > 1 else " (only this)"
            note(f"warning: {InputError(self.path, min(lines), f'left out: {what}{more}')}")
        if not self.listing:
            self.omissions.clear()
