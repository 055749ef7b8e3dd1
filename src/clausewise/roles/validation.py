"""Cross-validation on the user's own corpus: an estimate of accuracy, and calibrated confidence."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple, get_args

import numpy as np

from clausewise.corpus.repeats import seen_by_parser
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import Counts, score_roles
from clausewise.roles.labeller.calibration import Calibration, Evidence, fit_coefficients
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.sampling import arguments_by_sentence, folds
from clausewise.runtime.threads import thread_map
from clausewise.settings.methods import Given

_FOLDS = 5
# On a large corpus, further folds would cost much and tell little.
_ENOUGH_HELD_OUT = 3000
_FEWEST_UNSEEN = 300


_Outcome = tuple[Counts, np.ndarray]
"""A fold's counts, and a column for each judged argument: its `Evidence`, and if it was right."""


class Estimate(NamedTuple):
    """For each thing that can be given, the scores on held-out sentences and their calibration."""

    counts: dict[str, Counts]
    calibration: Calibration


def stands_for_new_text(corpus: RoleCorpus) -> bool:
    """Whether enough of the corpus was new to its parser for an estimate."""
    unseen = arguments_by_sentence(corpus)[~seen_by_parser(corpus.trees)].sum()
    return bool(unseen >= min(_FEWEST_UNSEEN, len(corpus.arguments) / 2))


def validation_folds(corpus: RoleCorpus, seed: int) -> list[tuple[RoleCorpus, RoleCorpus]]:
    """Folds of a fifth of the labels at most, from the sentences that were new to the parser."""
    eligible = ~seen_by_parser(corpus.trees) | (not stands_for_new_text(corpus))
    labels = int(arguments_by_sentence(corpus)[eligible].sum())
    count = -(-_FOLDS * labels // len(corpus.arguments))
    return list(
        islice(folds(corpus, count, seed, eligible), -(-_ENOUGH_HELD_OUT * count // labels))
    )


def cross_validate(
    fit: Callable[[RoleCorpus], Sequence[Labeller]],
    corpus: RoleCorpus,
    partial: bool,
    seed: int,
    threads: int = 1,
) -> list[Estimate]:
    """An estimate for each of the labellers that `fit` trains; none if the corpus has no folds."""

    def evaluate(split: tuple[RoleCorpus, RoleCorpus]) -> list[list[_Outcome]]:
        rest, gold = split
        frames = Frames.of(gold)
        return [_outcomes(labeller, gold, frames, partial) for labeller in fit(rest)]

    by_fold = thread_map(evaluate, validation_folds(corpus, seed), threads)
    return [_estimate(folds) for folds in zip(*by_fold, strict=True)]


def _outcomes(
    labeller: Labeller, gold: RoleCorpus, frames: Frames, partial: bool
) -> list[_Outcome]:
    outcomes = []
    for given in get_args(Given):
        scores, evidence = labeller.analyse(frames, given)
        report = score_roles(gold, scores.labelled(), partial=partial)
        counts = report.cells if given == "arguments" else report.arguments
        outcomes.append((counts, np.stack([*evidence, report.right])[:, report.judged]))
    return outcomes


def _estimate(by_fold: Sequence[list[_Outcome]]) -> Estimate:
    totals, coefficients = {}, {}
    for given, outcomes in zip(get_args(Given), zip(*by_fold, strict=True), strict=True):
        totals[given] = sum((counts for counts, _ in outcomes), Counts(0, 0, 0))
        role, argument, right = np.hstack([judged for _, judged in outcomes])
        coefficients[given] = fit_coefficients(Evidence(role, argument), right)
    return Estimate(totals, Calibration(coefficients))
