"""BLEU and chrF by sacrebleu, ignoring case, and whether two systems' BLEU differs by chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import BLEU, CHRF

from clausewise.errors import ClausewiseError

TRIALS = 10_000
_ORDERS = 4

Statistics = NDArray[np.int64]
"""A row for each sentence: matches and n-grams of each order, its length, the reference's."""


@dataclass(frozen=True)
class Scored:
    """One system's BLEU and chrF, and the statistics behind its BLEU."""

    bleu: float
    chrf: float
    statistics: Statistics


class TranslationScorer:
    """BLEU and chrF of detokenised translations, against one reference for each sentence."""

    def __init__(self, references: Sequence[str]) -> None:
        if not references:
            raise ClausewiseError("there are no reference sentences")
        self._references = list(references)
        self._bleu = BLEU(lowercase=True, references=[self._references])
        self._chrf = CHRF(lowercase=True, references=[self._references])

    def signatures(self) -> dict[str, str]:
        return {"BLEU": str(self._bleu.get_signature()), "chrF": str(self._chrf.get_signature())}

    def score(self, translations: Sequence[str]) -> Scored:
        if len(translations) != len(self._references):
            raise ClausewiseError(
                f"{len(translations):,} translations of {len(self._references):,} sentences"
            )
        sentences = (
            self._bleu.corpus_score([translation], [[reference]])
            for translation, reference in zip(translations, self._references, strict=True)
        )
        statistics = np.array([[*s.counts, *s.totals, s.sys_len, s.ref_len] for s in sentences])
        chrf = self._chrf.corpus_score(translations, None).score
        return Scored(float(bleu_of(statistics.sum(axis=0, keepdims=True))[0]), chrf, statistics)


def bleu_of(sums: Statistics) -> NDArray[np.float64]:
    """Corpus BLEU for each row of summed statistics."""
    return np.array(
        [
            BLEU.compute_bleu(row[:_ORDERS], row[_ORDERS:-2], row[-2], row[-1], "exp").score
            for row in sums.tolist()
        ]
    )


def randomisation_p(first: Statistics, second: Statistics, seed: int) -> float:
    """Paired approximate randomisation, two-sided (Riezler and Maxwell 2005).

    How often does swapping each sentence's two translations at random give as wide a gap?
    """
    random = np.random.default_rng(seed)
    sums = first.sum(axis=0), second.sum(axis=0)
    change = (second - first).astype(np.float64)  # exact, and multiplied far faster than integers

    def gaps(swapped: NDArray[np.bool_]) -> NDArray[np.float64]:
        moved = (swapped @ change).astype(np.int64)
        return np.abs(bleu_of(sums[0] + moved) - bleu_of(sums[1] - moved))

    observed = gaps(np.zeros((1, len(first)), np.bool_))[0]
    batches = (random.integers(2, size=(100, len(first)), dtype=bool) for _ in range(TRIALS // 100))
    as_wide = sum(int((gaps(swapped) >= observed).sum()) for swapped in batches)
    return (as_wide + 1) / (TRIALS + 1)
