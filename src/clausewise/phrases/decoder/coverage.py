"""Which source words a hypothesis has translated, and the scores that follow from that alone.

A coverage is (gap, mask): all words before `gap` are translated, and bit i of `mask` stands for
word `gap + i`. The distortion limit keeps the mask short however long the sentence is.
"""

import numpy as np

from clausewise.phrases.table.extraction import JUMP_LEFT, JUMP_RIGHT, MONOTONE, SWAP
from clausewise.runtime.kernels import lean_step
from clausewise.settings.methods import MAX_DISTORTION_LIMIT


@lean_step
def _bits(length: int) -> int:
    """The mask of a span of this length."""
    return (1 << min(length, MAX_DISTORTION_LIMIT + 1)) - 1


@lean_step
def is_free(gap: int, mask: int, start: int, end: int) -> bool:
    """Whether no word of the span is translated."""
    return (mask >> (start - gap)) & _bits(end - start) == 0


@lean_step
def _is_covered(gap: int, mask: int, start: int, end: int) -> bool:
    """Whether every word of the span is translated."""
    start = max(start, gap)
    return start >= end or (~mask >> (start - gap)) & _bits(end - start) == 0


@lean_step
def cover(gap: int, mask: int, start: int, end: int) -> tuple[int, int]:
    """The coverage once the span is translated too."""
    if start > gap:
        return gap, mask | _bits(end - start) << (start - gap)
    gap, mask = end, mask >> min(end - gap, MAX_DISTORTION_LIMIT + 1)
    while mask & 1:
        gap, mask = gap + 1, mask >> 1
    return gap, mask


@lean_step
def orientation(hypothesis: np.record, span: np.record) -> int:
    """The orientation of a span to a hypothesis's last phrase.

    Translated words between the two count as part of one block (Cherry et al. 2012).
    """
    gap, mask, last_end = hypothesis.gap, hypothesis.mask, hypothesis.last_end
    if span.start >= last_end:
        return MONOTONE if _is_covered(gap, mask, last_end, span.start) else JUMP_RIGHT
    return SWAP if _is_covered(gap, mask, span.end, hypothesis.last_start) else JUMP_LEFT


@lean_step
def overtaking(precedence: np.ndarray, gap: int, mask: int, start: int, end: int) -> float:
    """The sum of `precedence` over a span's words and the untranslated words before them."""
    total = 0.0
    if len(precedence):
        for skipped in range(gap, start):
            if not mask >> (skipped - gap) & 1:
                for word in range(start, end):
                    total += precedence[word, skipped]
    return total


@lean_step
def future_cost(future: np.ndarray, gap: int, mask: int, last_end: int) -> tuple[float, int]:
    """The estimated score of the rest, and the least distortion that finishing it takes."""
    score, jumps = 0.0, abs(last_end - gap)
    while mask:
        length = 0
        while not mask & 1:
            length, mask = length + 1, mask >> 1
        score += future[gap, length]
        gap += length
        while mask & 1:
            gap, mask, jumps = gap + 1, mask >> 1, jumps + 1
    return score + future[gap, 0], jumps
