"""Progress on standard error: a bar on a terminal, nothing in a log."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import Progress

    def tracked() -> Iterable[Item]:
        console = Console(stderr=True)
        # Results may be going to standard output, which the bar must leave alone.
        with Progress(console=console, transient=True, redirect_stdout=False) as progress:
            yield from progress.track(items, total=total, description=description)

    return tracked()


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
