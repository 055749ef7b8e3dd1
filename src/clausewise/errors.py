"""Errors that users can act on. The command line prints them without a traceback."""

from os import PathLike


class ClausewiseError(Exception):
    """Something that the user asked for cannot be done."""


class InputError(ClausewiseError):
    """A fault in a file, with its line and cause."""

    def __init__(self, path: str | PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        name = "standard input" if str(self.path) == "-" else str(self.path)
        place = name if self.line is None else f"{name}:{self.line}"
        return f"{place}: {self.cause}"
