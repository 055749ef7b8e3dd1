"""A line of the source language, in another order."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from clausewise.translation.reading.line import Line
from clausewise.translation.text.spacing import Spacing, Written, with_parts
from clausewise.translation.writing.marks import with_marks


def reordered_text(line: Line, orders: Sequence[Sequence[int]]) -> str:
    """The line, with the words of each sentence in another order. Neighbours keep their spacing."""
    starts = [0, *accumulate(len(sentence.words) for sentence in line.sentences)]
    order = [start + at for start, own in zip(starts, orders, strict=False) for at in own]
    words = line.words
    forms = [form for sentence in line.sentences for form in sentence.tree.forms]
    marked = with_parts([forms[at] for at in order])
    written = Written([words[at].form for at in order], Spacing().joined(marked))
    for place, (before, at) in enumerate(pairwise(order), 1):
        first, second = words[before], words[at]
        if at == before + 1 and first.start == second.start:  # the words of a contraction
            written.pieces[place - 1 : place + 1] = [line.text[first.start : first.end], ""]
            written.joined[place] = True
        elif at == before + 1:
            between = line.text[first.end : second.start]
            written.pieces[place - 1] += "-" * (between == "-")
            written.joined[place] = between in ("", "-")
    links = [(at, place) for place, at in enumerate(order)]
    return with_marks(line, written, links, starts)[0]
