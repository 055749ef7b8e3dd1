"""`clausewise roles score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from clausewise.cli.roles.options import Corpus


def score(
    gold: Corpus,
    system: Annotated[Path, typer.Argument(help="The same sentences, labelled by a system.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Score only the predicates that GOLD labels.")
    ] = False,
) -> None:
    """Print the accuracy of roles, and CoNLL-2009's precision, recall and F1, in percent."""
    from clausewise.library.roles.scoring import score_report

    report = score_report(gold, system, partial)
    print(json.dumps(report.as_dict(), indent=1) if as_json else report)
