"""Where the sentences of a line end."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from clausewise.syntax.fast.tokeniser.periods import Period
from clausewise.translation.reading.line import Word

# Final marks, with the closing marks that follow. An ellipsis ends a sentence before a capital.
_END = re.compile(
    r"""[.!?…。！？؟।]++["'”“’»«」』]*+(?:(?<=[。！？”」』])|(?<=\.)\)? |(?= ))(?= *(\S))"""
)
_SPEECH = re.compile(r"""(?:: |：)(?=["„“«»「](\w))""")


def sentence_starts(
    text: str, words: Sequence[Word], periods: Sequence[Period], breaks: Sequence[int]
) -> list[int]:
    """The first word of each sentence. One also starts at each of `breaks` in the text."""
    ends = {period.place: period.ends_sentence for period in periods}
    places = list(breaks)
    for match in _END.finditer(text):
        is_period = text[match.start()] == "." and text[match.start() + 1] not in ".!?"
        is_cry = text[match.start()] in "!?" and match[0][-1] in "!?"
        goes_on = match[1] in ",;:.!?)–-" or (match[1].islower() and not (is_period or is_cry))
        if not goes_on and (ends.get(match.start(), True) or not is_period):
            places.append(match.end())
    places += [match.end() for match in _SPEECH.finditer(text) if not match[1].islower()]
    starts = [word.start for word in words] if places else []
    return sorted({0, *(bisect_left(starts, place) for place in places)} - {len(words)})
