"""Text with one sentence on each line, raw or tokenised. Every line counts, an empty one too."""

import numpy as np
import pyarrow.compute as pc

from clausewise.corpus.arrow import column_from_arrow, numbers_from_arrow, strings_to_arrow
from clausewise.corpus.limits import MAX_SENTENCE_WORDS, too_long
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import Block, StrPath


def split_words(block: Block) -> Tokens:
    """Words are parted by spaces and tabs alone, as word aligners count them."""
    lines = pc.split_pattern(strings_to_arrow([block.text.replace("\t", " ")]), "\n").values
    pieces = pc.split_pattern(lines[:-1], " ")
    words = column_from_arrow(pieces.values)
    kept = ~words.matches({""})
    offsets = offsets_of(kept)[numbers_from_arrow(pieces.offsets)]
    return Tokens(offsets, words.take(np.flatnonzero(kept)).compacted())


def tokenised_lines(path: StrPath, block: Block) -> Tokens:
    tokens = split_words(block)
    for line in np.flatnonzero(tokens.lengths > MAX_SENTENCE_WORDS).tolist():
        raise InputError(path, block.first_line + line, too_long(tokens.lengths[line]))
    return tokens


def raw_lines(path: StrPath, block: Block) -> list[str]:
    lines = block.text.split("\n")[:-1]
    for number, line in enumerate(lines, block.first_line):
        if len(line) > MAX_SENTENCE_WORDS and (words := word_count(line)) > MAX_SENTENCE_WORDS:
            raise InputError(path, number, too_long(words))
    return lines


def word_count(line: str) -> int:
    """A rough count before tokenising. A long run with no spaces, as in Chinese, is many words."""
    return sum(1 + len(run) // 4 if len(run) > 100 else 1 for run in line.split())
