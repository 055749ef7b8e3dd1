"""Decoder inputs with their words rewritten, and everything that points at a word kept in step."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from clausewise.phrases.inputs import Input


def rewrite(source: Input, pieces_of: Mapping[str, list[str]]) -> Input:
    """Replace each word by one or more. A hint or a precedence goes to the last, the head."""
    pieces = [pieces_of.get(word, [word]) for word in source.words]
    starts = [0, *accumulate(map(len, pieces))]
    precedence = source.precedence
    if precedence is not None and starts[-1] > len(pieces):
        heads = np.array(starts[1:]) - 1
        precedence = np.zeros((starts[-1], starts[-1]))
        precedence[np.ix_(heads, heads)] = source.precedence
    return replace(
        source,
        words=list(chain.from_iterable(pieces)),
        walls=[starts[wall] for wall in source.walls],
        options=[replace(o, start=starts[o.start], end=starts[o.end]) for o in source.options],
        hints=[hint._replace(position=starts[hint.position + 1] - 1) for hint in source.hints],
        precedence=precedence,
    )
