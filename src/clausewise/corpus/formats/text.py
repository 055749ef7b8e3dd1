"""Text with one sentence on each line, raw or tokenised. Every line counts, an empty one too."""

import numpy as np

from clausewise.corpus.formats.cells import renumbered, split_cells
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS, Tokens, too_long
from clausewise.errors import InputError
from clausewise.files import Block, StrPath


def split_words(block: Block) -> Tokens:
    """Each line's words, which only spaces and tabs part, as word aligners count them."""
    pieces = split_cells(block, at_spaces=True)
    kept = ~pieces.words.matches({""})
    words = renumbered(pieces.words.ids[kept], pieces.words.vocabulary)
    return Tokens(offsets_of(kept)[pieces.offsets], words)


def tokenised_lines(block: Block) -> Tokens:
    tokens = split_words(block)
    for line in np.flatnonzero(tokens.lengths > MAX_SENTENCE_WORDS).tolist():
        raise InputError(block.path, block.first_line + line, too_long(tokens.lengths[line]))
    return tokens


def raw_lines(block: Block) -> list[str]:
    lines = block.lines()
    check_lengths(block.path, block.first_line, lines)
    return lines


def check_lengths(path: StrPath, first_line: int, lines: list[str], advice: str = "") -> None:
    for number, line in enumerate(lines, first_line):
        if len(line) > MAX_SENTENCE_WORDS and (words := word_count(line)) > MAX_SENTENCE_WORDS:
            raise InputError(path, number, too_long(words) + advice)


def word_count(line: str) -> int:
    """A rough count before tokenising. A long run with no spaces, as in Chinese, is many words."""
    return sum(1 + len(run) // 4 if len(run) > 100 else 1 for run in line.split())
