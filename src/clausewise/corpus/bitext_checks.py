"""The checks that two texts are the sides of one bitext."""

import re
from collections.abc import Sized

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath

Side = Treebank | Tokens | list[str]

_SAMPLE = 2000
# Common in English, and in no other language that we know of.
_ENGLISH = re.compile(
    r"\b(?:the|and|that|with|this|you|which|from|they|what|were|would|there|it|she|his)\b", re.I
)


def check_parallel(
    source_path: StrPath, source: Sized, target_path: StrPath, target: Sized
) -> None:
    if len(source) != len(target):
        cause = (
            f"has {len(target):,} sentences, but {source_path} has {len(source):,}; the two sides "
            "must match line for line, and empty lines count"
        )
        raise InputError(target_path, min(len(source), len(target)) + 1, cause)


def check_bitext(source_name: StrPath, source: Side, target_name: StrPath, target: Side) -> None:
    """Refuse two sides that do not translate each other line for line."""
    check_parallel(source_name, source, target_name, target)


def check_english_first(
    english_name: StrPath, english: Side, other_name: StrPath, other: Side
) -> None:
    """Refuse a bitext whose English is on the side that should hold the other language."""
    first, second = (len(_ENGLISH.findall(_sample_text(side))) for side in (english, other))
    if second >= 5 * (first + 1):
        cause = f"should be the English side, but {other_name} is; swap the two"
        raise InputError(english_name, None, cause)


def _sample_text(side: Side) -> str:
    chosen = np.arange(0, len(side), 1 + len(side) // _SAMPLE)
    if isinstance(side, list):
        return " ".join(side[line] for line in chosen.tolist())
    tokens = side.tokens() if isinstance(side, Treebank) else side
    return " ".join(tokens.select(chosen).words.strings())
