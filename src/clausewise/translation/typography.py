"""English as it is written: spacing, sentence capitals, and the form of numbers."""

import re
from collections.abc import Sequence

APOSTROPHES = ("'", "’")
CLITICS = ("s", "t", "re", "m", "ve", "d", "ll")
JOINS_LEFT = frozenset(
    [*",.;:!?%)]}”»/…", "..."]
    + [mark + clitic for mark in APOSTROPHES for clitic in CLITICS]
    + [f"n{mark}t" for mark in APOSTROPHES]
)
JOINS_RIGHT = frozenset("([{$£€“‘«`/")
SENTENCE_ENDS = frozenset(".!?")
GERMAN_QUOTES = frozenset("„“”»«")

_GROUPED = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)%?")
_ORDINAL = re.compile(r"\d{1,2}\.")
_SWAP_SEPARATORS = str.maketrans(".,", ",.")


def english_form(word: str) -> str:
    """A German word that is copied to the output: 1.234,5 becomes 1,234.5, and 21. becomes 21st."""
    if _GROUPED.fullmatch(word):
        return word.translate(_SWAP_SEPARATORS)
    if _ORDINAL.fullmatch(word):
        number = int(word[:-1])
        suffixes = {} if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}
        return f"{number}{suffixes.get(number % 10, 'th')}"
    return '"' if word in GERMAN_QUOTES else word


def capitalise(words: Sequence[str]) -> list[str]:
    """A capital for the first word of each sentence, unless it has one further in (eBay)."""
    result, opening = [], True
    for word in words:
        result.append(word[0].upper() + word[1:] if opening and word.islower() else word)
        opening = word in SENTENCE_ENDS or (opening and not any(map(str.isalnum, word)))
    return result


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
