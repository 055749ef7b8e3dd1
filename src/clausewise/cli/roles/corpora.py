"""`clausewise roles check`."""

import typer

import clausewise as cw
from clausewise.cli.roles.options import Corpus


def check(corpus: Corpus) -> None:
    """List a corpus's faults and likely typing errors by line, and count its roles."""
    report = cw.check(corpus)
    print(report)
    raise typer.Exit(int(report.has_errors))
