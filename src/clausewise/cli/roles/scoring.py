"""`clausewise roles score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from clausewise.cli.options import Seed
from clausewise.cli.roles.options import Corpus
from clausewise.settings.methods import Seeded
from clausewise.settings.scoring import SHOWN_ROLES, ScoredBy


def score(
    gold: Corpus,
    system: Annotated[Path, typer.Argument(help="The same text, labelled by a system.")],
    other: Annotated[
        Path | None, typer.Argument(help="A second system's labels, for a paired test.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Score only the predicates that GOLD labels.")
    ] = False,
    subset: Annotated[
        bool, typer.Option("--subset", help="Score only the sentences that GOLD has.")
    ] = False,
    by: Annotated[
        ScoredBy | None,
        typer.Option(help="What tells an argument in each role's scores. By default, its head."),
    ] = None,
    top: Annotated[
        int, typer.Option(min=0, help="How many roles and confusions to print; 0 for all.")
    ] = SHOWN_ROLES,
    seed: Seed = Seeded.seed,
) -> None:
    """Score roles by heads and by spans, show the errors, and compare two systems."""
    from clausewise.library.roles.scoring import score_report

    report = score_report(gold, system, partial, other=other, subset=subset, by=by, seed=seed)
    print(json.dumps(report.as_dict(), indent=1) if as_json else report.text(top))
