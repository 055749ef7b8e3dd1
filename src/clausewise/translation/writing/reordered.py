"""A line of the source language, in another order."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from clausewise.translation.facts.fact import Fact
from clausewise.translation.reading.line import Line, SourceSentence
from clausewise.translation.text.spacing import Spacing, Written, with_parts
from clausewise.translation.text.tokeniser import UNSPACED
from clausewise.translation.writing.marks import with_marks

_WRITTEN_WORD = regex.compile(rf"(?<!\w)(?!{UNSPACED.pattern})\w+(?:[-'’:/.]\w+)+")


def reordered_text(line: Line, orders: Sequence[Sequence[int]]) -> str:
    """The line, with the words of each sentence in another order. Neighbours keep their spacing."""
    starts = [0, *accumulate(len(sentence.words) for sentence in line.sentences)]
    order = [start + at for start, own in zip(starts, orders, strict=False) for at in own]
    words = line.words
    forms = [form for sentence in line.sentences for form in sentence.tree.forms]
    marked = with_parts([forms[at] for at in order])
    written = Written([words[at].form for at in order], Spacing().joined(marked))
    in_marks = {index for start, end in line.marks for index in range(start, end)}
    for place, (before, at) in enumerate(pairwise(order), 1):
        first, second = words[before], words[at]
        if at == before + 1 and first.start == second.start:  # the words of a contraction
            written.pieces[place - 1 : place + 1] = [line.text[first.start : first.end], ""]
            written.joined[place] = True
        elif at == before + 1:
            gap = range(first.end, second.start)
            between = "".join(line.text[index] for index in gap if index not in in_marks)
            written.pieces[place - 1] += "-" * (between == "-")
            written.joined[place] = between in ("", "-")
    links = [(at, place) for place, at in enumerate(order)]
    return with_marks(line, written, links, starts)[0]


def kept_whole(sentence: SourceSentence, order: Sequence[int], facts: Sequence[Fact]) -> list[int]:
    """The order, with the parts of each fact and of each written word where its last part goes."""
    words = sentence.words
    ties = {at for fact in facts for at in range(fact.start, fact.end - 1)}
    for match in _WRITTEN_WORD.finditer(sentence.text, words[0].start, words[-1].end):
        first, stop = (bisect_left(words, at, key=lambda word: word.start) for at in match.span())
        ties.update(range(first, stop - 1))
    places = {word: place for place, word in enumerate(order)}
    for word in sorted(ties, reverse=True):
        places[word] = places[word + 1]
    return sorted(range(len(words)), key=places.__getitem__)
