"""Votes and agreement of people who compared two systems. A judgement is 1, -1 or 0 (a tie)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from clausewise.evaluation.sign_test import Votes

Judgements = Mapping[str, int]


class Agreement(NamedTuple):
    """How far two judges agree."""

    items: int
    share: float
    kappa: float | None  # undefined when both judges gave one and the same answer throughout


def count_votes(judgements: Iterable[int]) -> Votes:
    counts = Counter(judgements)
    return Votes(counts[1], counts[-1], counts[0])


def majority(judges: Iterable[Judgements]) -> dict[str, int]:
    """The majority's judgement of each item. Judges of one sentence are not independent trials."""
    sums: Counter[str] = Counter()
    for judgements in judges:
        sums.update(judgements)
    return {item: (total > 0) - (total < 0) for item, total in sums.items()}


def agreement(first: Judgements, second: Judgements) -> Agreement | None:
    """The share of equal answers and Cohen's kappa, on the items that both judged, if any."""
    # Here, since writing a sheet imports this module and scikit-learn is slow to load.
    from sklearn.metrics import accuracy_score, cohen_kappa_score

    items = [item for item in first if item in second]
    if not items:
        return None
    ours, theirs = ([judge[item] for item in items] for judge in (first, second))
    kappa = float(cohen_kappa_score(ours, theirs)) if len({*ours, *theirs}) > 1 else None
    return Agreement(len(items), float(accuracy_score(ours, theirs)), kappa)
