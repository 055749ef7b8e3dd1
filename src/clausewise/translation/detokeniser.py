"""English as it is written: spacing, hyphens, the form of numbers, and copied names and codes."""

import re
from collections.abc import Iterator

from clausewise.corpus.sentence import NO_SPACE, Sentence

GERMAN_QUOTES = frozenset("„“”»«")

_GROUPED = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)%?")
_ORDINAL = re.compile(r"\d{1,2}\.")
_SWAP_SEPARATORS = str.maketrans(".,", ",.")


def english_form(word: str) -> str:
    """A copied German word in its English form: 1.234,5 becomes 1,234.5, and 21. becomes 21st."""
    if _GROUPED.fullmatch(word):
        return word.translate(_SWAP_SEPARATORS)
    if _ORDINAL.fullmatch(word):
        number = int(word[:-1])
        suffixes = {} if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}
        return f"{number}{suffixes.get(number % 10, 'th')}"
    return '"' if word in GERMAN_QUOTES else word


def join_copies(english: str, source: Sentence) -> str:
    """The English, with no spaces in copies of what the source wrote with none."""
    for run in _unspaced_runs(source):
        pattern = r"(?<!\w)" + " ?".join(map(re.escape, run)) + r"(?!\w)"
        english = re.sub(pattern, lambda match: match[0].replace(" ", ""), english, flags=re.I)
    return english


def _unspaced_runs(sentence: Sentence) -> Iterator[list[str]]:
    """Each run of words with no space, from its first with a letter or digit to its last."""
    start = 0
    for last, misc in enumerate(sentence.misc):
        if NO_SPACE not in misc or last + 1 == len(sentence):
            if last - start > 1:
                run = sentence.forms[start : last + 1]
                filled = [i for i, word in enumerate(run) if any(map(str.isalnum, word))]
                if len(filled) > 1:
                    yield run[filled[0] : filled[-1] + 1]
            start = last + 1
