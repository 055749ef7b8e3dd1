"""English as it is written: spacing, hyphens, the form of numbers, and copied names and codes."""

import re
from collections.abc import Container, Iterator, Sequence

import numpy as np

from clausewise.corpus.sentence import NO_SPACE, Sentence
from clausewise.corpus.treebank import Treebank

APOSTROPHES = ("'", "’")
CLITICS = ("s", "t", "re", "m", "ve", "d", "ll")
JOINS_LEFT = frozenset(
    [*",.;:!?%)]}”»/…", "..."]
    + [mark + clitic for mark in APOSTROPHES for clitic in CLITICS]
    + [f"n{mark}t" for mark in APOSTROPHES]
)
JOINS_RIGHT = frozenset("([{$£€“‘«`/")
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


def detokenise(words: Sequence[str]) -> str:
    pieces: list[str] = []
    open_quotes: set[str] = set()
    joined = True
    for index, word in enumerate(words):
        left, right = _attachment(words, index, open_quotes)
        pieces += [word] if joined or left else [" ", word]
        joined = right
    return "".join(pieces)


def _attachment(words: Sequence[str], index: int, open_quotes: set[str]) -> tuple[bool, bool]:
    """Whether the word joins the one before it, and the one after it."""
    word, before = words[index], words[index - 1].lower() if index else ""
    following = words[index + 1].lower() if index + 1 < len(words) else ""
    if word in APOSTROPHES and following in CLITICS:
        return True, True
    if word in open_quotes:
        open_quotes.remove(word)
        return True, False
    if word == "’" or (word == "'" and before.endswith("s") and word not in words[index + 1 :]):
        return True, False
    if word in ("'", '"'):
        open_quotes.add(word)
        return not following, True
    return word.lower() in JOINS_LEFT or (before, word) == ("can", "not"), word in JOINS_RIGHT


def hyphenated_words(trees: Treebank) -> list[str]:
    """The lower-case words after which a `-` token is mostly a hyphen, not a dash."""
    words = trees.form.lowered()
    joined = trees.misc.satisfies(lambda misc: NO_SPACE in misc)
    marks = np.flatnonzero(words.matches({"-"})[1:]) + 1
    votes = np.where(joined[marks - 1] & joined[marks], 1, -1)
    totals = np.bincount(words.ids[marks - 1], votes, len(words.vocabulary))
    return sorted(words.vocabulary[word] for word in np.flatnonzero(totals > 0))


def join_hyphens(words: Sequence[str], hyphenated: Container[str]) -> list[str]:
    joined: list[str] = []
    for index, word in enumerate(words):
        is_second = index > 1 and words[index - 1] == "-" and word[:1].isalnum()
        if is_second and words[index - 2].lower() in hyphenated:
            joined[-2:] = [f"{joined[-2]}-{word}"]
        else:
            joined.append(word)
    return joined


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
