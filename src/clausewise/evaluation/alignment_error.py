"""Precision, recall and error rate of word links (Och and Ney 2003), with every gold link sure."""

from typing import NamedTuple

from clausewise.corpus.links import Links
from clausewise.errors import ClausewiseError


class AlignmentScore(NamedTuple):
    """In percent."""

    precision: float
    recall: float
    error_rate: float


def score_links(gold: Links, system: Links) -> AlignmentScore:
    if len(gold) != len(system):
        raise ClausewiseError(f"{len(gold):,} gold sentence pairs, but links for {len(system):,}")
    wanted, found = (
        {(pair, link) for pair, links in enumerate(side) for link in links}
        for side in (gold, system)
    )
    if not wanted:
        raise ClausewiseError("the gold file has no links")
    right = 100 * len(wanted & found)
    return AlignmentScore(
        right / max(len(found), 1),
        right / len(wanted),
        100 - 2 * right / (len(wanted) + len(found)),
    )
