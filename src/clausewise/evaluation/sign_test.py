"""The sign test, and its use on BLEU by Collins, Koehn and Kučerová (2005)."""

from typing import NamedTuple

from scipy.special import bdtr

from clausewise.evaluation.bleu import Statistics, bleu_of


class Votes(NamedTuple):
    """How many items found a system better than another, worse, or as good."""

    better: int
    worse: int
    tied: int

    @property
    def p(self) -> float:
        """The two-sided chance of so uneven a split by a fair coin. Ties are left out."""
        fewer = min(self.better, self.worse)
        return min(1.0, 2 * float(bdtr(fewer, self.better + self.worse, 0.5)))


def bleu_votes(baseline: Statistics, system: Statistics) -> Votes:
    """The sentences' votes, by how the baseline's BLEU moves when one alone is the system's."""
    sums = baseline.sum(axis=0, keepdims=True)
    changes = bleu_of(sums + system - baseline) - bleu_of(sums)
    return Votes(int((changes > 0).sum()), int((changes < 0).sum()), int((changes == 0).sum()))
