"""Cross-validation on the user's own corpus: an estimate of accuracy, and calibrated confidence."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, get_args

import numpy as np

from clausewise.corpus.repeats import seen_by_parser
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import Counts
from clausewise.roles.labeller.calibration import Calibration, Evidence, fit_coefficients
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Given, Labeller
from clausewise.roles.sampling import arguments_by_sentence, folds

_FOLDS = 5
# On a large corpus, further folds would cost much and tell little.
_ENOUGH_HELD_OUT = 3000
_FEWEST_UNSEEN = 300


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
