"""The pairs of a bitext that training can use."""

from collections.abc import Sequence

import numpy as np

from clausewise.corpus.bitext import ParallelText
from clausewise.corpus.formats.text import word_count
from clausewise.corpus.sides import Side
from clausewise.corpus.treebank import Treebank


def usable_pairs(
    text: ParallelText[Side], ambiguous: Sequence[int], max_words: int
) -> tuple[ParallelText[Side], dict[str, int]]:
    """The usable pairs, and how many others there are for each cause."""
    shorter, longer = np.sort([_lengths(text.source), _lengths(text.target)], axis=0)
    causes = {
        "not exactly two sides": np.isin(np.arange(len(text)), ambiguous),
        "both sides empty": longer == 0,
        "one side empty": shorter == 0,
        f"over {max_words} words": longer > max_words,
    }
    usable = np.ones(len(text), np.bool_)
    dropped = {}
    for cause, applies in causes.items():
        if count := int((usable & applies).sum()):
            dropped[cause] = count
        usable &= ~applies
    return text.select(np.flatnonzero(usable)) if dropped else text, dropped


def _lengths(side: Side) -> np.ndarray:
    if isinstance(side, Treebank):
        return side.lengths
    return np.array([word_count(line) for line in side], np.int64)
