"""Votes and agreement of people who compared two systems. A judgement is 1, -1 or 0 (a tie)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from clausewise.evaluation.sign_test import Votes

Judgements = Mapping[str, int]


class Agreement(NamedTuple):
    items: int
    share: float
    kappa: float | None  # undefined when both judges gave one and the same answer throughout


def count_votes(judgements: Iterable[int]) -> Votes:
    counts = Counter(judgements)
    return Votes(counts[1], counts[-1], counts[0])


def majority(judges: Iterable[Judgements]) -> dict[str, int]:
    """One judgement for each item: judges of the same sentence are not independent trials."""
    sums: Counter[str] = Counter()
    for judgements in judges:
        sums.update(judgements)
    return {item: (total > 0) - (total < 0) for item, total in sums.items()}


def agreement(first: Judgements, second: Judgements) -> Agreement | None:
    """The share of equal answers and Cohen's kappa, on the items that both judged, if any."""
    items = [item for item in first if item in second]
    if not items:
        return None
    share = sum(first[item] == second[item] for item in items) / len(items)
    counts = [Counter(judge[item] for item in items) for judge in (first, second)]
    chance = sum(counts[0][answer] * counts[1][answer] for answer in counts[0]) / len(items) ** 2
    return Agreement(len(items), share, (share - chance) / (1 - chance) if chance < 1 else None)
