"""What a reader finds wrong with a file."""

from dataclasses import dataclass, field

from clausewise.errors import InputError
from clausewise.files import StrPath


@dataclass
class Faults:
    """The faults of one file. The first raises an error, unless they are being listed."""

    path: StrPath
    listing: bool = False
    errors: dict[int, str] = field(default_factory=dict)  # the first cause on each line
    slips: list[tuple[int, str]] = field(default_factory=list)  # whose right reading was clear

    def refuse(self, line: int, cause: str) -> None:
        if not self.listing:
            raise InputError(self.path, line, cause)
        self.errors.setdefault(line, cause)

    def mend(self, line: int, what: str) -> None:
        if self.listing:
            self.slips.append((line, what))
