"""Cross-validation on the user's own corpus: an estimate of accuracy, and calibrated confidence."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import Counts
from clausewise.roles.calibration import Calibration, Evidence, fit_coefficients
from clausewise.roles.frames import Frames
from clausewise.roles.labeller import Given, Labeller
from clausewise.roles.sampling import folds

_FOLDS = 5
# On a large corpus, further folds would cost much and tell little.
_ENOUGH_HELD_OUT = 3000


class Outcome(NamedTuple):
    """What a labeller said about held-out sentences, and whether it was right."""

    evidence: Evidence
    correct: np.ndarray
    gold_count: int

    @property
    def counts(self) -> Counts:
        return Counts(int(self.correct.sum()), self.gold_count, len(self.correct))


HeldOut = dict[str, Outcome]
"""An outcome for each thing that can be given."""


def validation_folds(corpus: RoleCorpus, seed: int) -> list[tuple[RoleCorpus, RoleCorpus]]:
    needed = -(-_ENOUGH_HELD_OUT * _FOLDS // len(corpus.arguments))
    return folds(corpus, _FOLDS, seed)[:needed]


def try_on(labeller: Labeller, held_out: RoleCorpus, partial: bool) -> HeldOut:
    gold = Frames.of(held_out)
    roles = dict(zip(gold.edges.tolist(), held_out.roles.strings(), strict=True))
    outcomes: HeldOut = {}
    for given in get_args(Given):
        scores, evidence = labeller.analyse(gold, given)
        found = scores.frames
        answers = zip(found.edges.tolist(), scores.best.strings(), strict=True)
        correct = np.array([roles.get(edge) == role for edge, role in answers], bool)
        # In a partly annotated corpus nothing is known of the other predicates.
        judged = np.isin(found.predicates[found.frame_of], gold.predicates) | (not partial)
        evidence = Evidence(evidence.role[judged], evidence.argument[judged])
        outcomes[given] = Outcome(evidence, correct[judged], len(roles))
    return outcomes


def pooled(parts: Sequence[HeldOut]) -> HeldOut:
    """The folds' outcomes together; empty if there were no folds."""
    return {given: _joined([part[given] for part in parts]) for given in get_args(Given) if parts}


def _joined(outcomes: list[Outcome]) -> Outcome:
    evidence = zip(*(outcome.evidence for outcome in outcomes), strict=True)
    return Outcome(
        Evidence(*(np.concatenate(arrays) for arrays in evidence)),
        np.concatenate([outcome.correct for outcome in outcomes]),
        sum(outcome.gold_count for outcome in outcomes),
    )


def calibration_of(held_out: HeldOut) -> Calibration:
    return Calibration(
        {given: fit_coefficients(one.evidence, one.correct) for given, one in held_out.items()}
    )
