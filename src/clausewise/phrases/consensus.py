"""Consensus decoding (DeNero, Chiang and Knight 2009): minimum Bayes risk in linear time."""

import numpy as np

from clausewise.phrases.candidates import Candidates
from clausewise.phrases.overlap import log_bleu, statistics


def by_consensus(candidates: Candidates, scale: float) -> np.ndarray:
    """The candidates in order of their BLEU against the model's expected n-gram counts."""
    shares = np.exp(scale * (candidates.scores - candidates.scores.max()))
    rows = statistics(candidates.outputs, candidates.outputs, shares / shares.sum())
    return np.argsort(-log_bleu(rows), kind="stable")
