"""Checking role corpora."""

from typing import TYPE_CHECKING

from clausewise.corpus.checks.roles import CorpusReport, check_file
from clausewise.files import StrPath

if TYPE_CHECKING:
    pass  # it imports all of training


def check(corpus: StrPath) -> CorpusReport:
    """Every fault of a role corpus with its line, its likely typing errors, and its role counts."""
    return check_file(corpus)
