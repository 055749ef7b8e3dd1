"""Closing up what a tokeniser cut apart: hyphenated English, and copied names and codes."""

import re
from collections.abc import Container, Iterator, Sequence

import numpy as np

from clausewise.corpus.sentence import NO_SPACE, Sentence
from clausewise.corpus.treebank import Treebank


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
    """Words that the source wrote with no space between them, where all were copied in order."""
    for run in _unspaced_runs(source):
        pattern = r"(?<!\w)" + " ?".join(map(re.escape, run)) + r"(?!\w)"
        english = re.sub(pattern, lambda match: match[0].replace(" ", ""), english, flags=re.I)
    return english


def _unspaced_runs(sentence: Sentence) -> Iterator[list[str]]:
    """Each from its first word with a letter or digit to its last."""
    start = 0
    for last, misc in enumerate(sentence.misc):
        if NO_SPACE not in misc or last + 1 == len(sentence):
            if last - start > 1:
                run = sentence.forms[start : last + 1]
                filled = [i for i, word in enumerate(run) if any(map(str.isalnum, word))]
                if len(filled) > 1:
                    yield run[filled[0] : filled[-1] + 1]
            start = last + 1
