"""Decoder inputs with their words rewritten, and everything that points at a word kept in step."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from clausewise.phrases.inputs import Input, moved_hints


def rewrite(source: Input, pieces_of: Mapping[str, list[str]]) -> Input:
    """Replace each word by one or more. A hint or a precedence goes to the last, the head."""
    pieces = [pieces_of.get(word, [word]) for word in source.words]
    words = list(chain.from_iterable(pieces))
    starts = [0, *accumulate(map(len, pieces))]
    if starts[-1] == len(pieces):
        return replace(source, words=words)
    heads, precedence = [start - 1 for start in starts[1:]], source.precedence
    if precedence is not None:
        precedence = np.zeros((starts[-1], starts[-1]))
        precedence[np.ix_(heads, heads)] = source.precedence
    return replace(
        source,
        words=words,
        walls=[starts[wall] for wall in source.walls],
        options=[replace(o, start=starts[o.start], end=starts[o.end]) for o in source.options],
        hints=moved_hints(source.hints, heads),
        precedence=precedence,
    )
