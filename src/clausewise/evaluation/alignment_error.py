"""Precision, recall and error rate of word links (Och and Ney 2003)."""

from typing import NamedTuple

import numpy as np

from clausewise.corpus.checks.bitext import check_parallel
from clausewise.corpus.links import Links, read_graded_links
from clausewise.corpus.ragged import row_of
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath


class AlignmentScore(NamedTuple):
    """The scores of some links, in percent."""

    precision: float
    recall: float
    error_rate: float


def score_links(gold: Links, system: Links, possible: Links | None = None) -> AlignmentScore:
    """The scores against sure `gold` links. A `possible` link is right, but may be missed."""
    if len(gold) != len(system):
        raise ClausewiseError(f"{len(gold):,} gold sentence pairs, but links for {len(system):,}")
    sure, found = _as_set(gold), _as_set(system)
    if not sure:
        raise ClausewiseError("the gold file has no sure links")
    allowed = sure if possible is None else sure | _as_set(possible)
    recalled, right = 100 * len(sure & found), 100 * len(allowed & found)
    return AlignmentScore(
        right / max(len(found), 1),
        recalled / len(sure),
        100 - (recalled + right) / (len(sure) + len(found)),
    )


def score_link_files(
    gold: StrPath, system: StrPath, gold_from_one: bool = False, system_from_one: bool = False
) -> AlignmentScore:
    """Score a file of links, unless it plainly counts or orders the words otherwise than `gold`."""
    sure, possible = _read(gold, gold_from_one)
    _, found = _read(system, system_from_one)
    check_parallel(gold, sure, system, found)
    right = _agreement(possible, found)
    for path, name, links, other in (
        (gold, "gold", possible, found),
        (system, "system", found, possible),
    ):
        if not _at_zero(links).any() and _agreement(links.counted_from_zero(), other) > right + 1:
            cause = f"the {name} links count words from 1, and the others from 0"
            raise InputError(path, None, f"{cause}; say so with --{name}-from-one")
    flipped = _agreement(possible, found.flipped())
    if flipped - right > 2 * np.sqrt(flipped):
        cause = f"its links are the wrong way round: they must have the same side first as {gold}"
        raise InputError(system, None, cause)
    return score_links(sure, found, possible)


def _read(path: StrPath, from_one: bool) -> tuple[Links, Links]:
    sure, possible = read_graded_links(path)
    if not from_one:
        return sure, possible
    for pair in row_of(possible.offsets)[_at_zero(possible)].tolist():
        raise InputError(path, pair + 1, "has a link to word 0, so it does not count from 1")
    return sure.counted_from_zero(), possible.counted_from_zero()


def _at_zero(links: Links) -> np.ndarray:
    return np.minimum(links.source, links.target) == 0


def _agreement(first: Links, second: Links) -> int:
    return len(_as_set(first) & _as_set(second))


def _as_set(links: Links) -> set[tuple[int, int, int]]:
    columns = row_of(links.offsets), links.source, links.target
    return set(zip(*(column.tolist() for column in columns), strict=True))
