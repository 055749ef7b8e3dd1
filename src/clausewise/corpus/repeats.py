"""Keys that tell whether two sentences are the same text, however each is tokenised."""

import re
from collections.abc import Sequence

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank

# A parser's trees are too good on its own training sentences to stand for new text.
SEEN_BY_PARSER = "# seen_by_parser = yes"
_RANGE_LINE = re.compile("[0-9]+-")
_BASE = 0x9E3779B97F4A7C15


def sentence_keys(text: Treebank | Tokens | Sequence[str]) -> np.ndarray:
    """A uint64 hash of each sentence's letters and digits, without case; 0 if it has none.

    Stored parsers depend on these values.
    """
    if isinstance(text, Treebank):
        text = _written_tokens(text)
    elif not isinstance(text, Tokens):
        text = Tokens.from_sentences(line.split() for line in text)
    letters = ["".join(filter(str.isalnum, word.casefold())) for word in text.words.vocabulary]
    sizes = np.array([len(word) for word in letters], np.int64)
    codes = np.frombuffer("".join(letters).encode("utf-32-le"), np.uint32).astype(np.uint64)
    words = _joined(codes, np.ones(len(codes), np.int64), offsets_of(sizes))
    return _joined(words[text.words.ids], sizes[text.words.ids], text.offsets)


def seen_by_parser(trees: Treebank) -> np.ndarray:
    """Which sentences were parsed by a parser that had been trained on them."""
    lines = trees.other_lines
    return np.diff(offsets_of(lines.words.matches({SEEN_BY_PARSER}))[lines.offsets]) > 0


def _joined(hashes: np.ndarray, sizes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The hash of each row of strings, by `hash(a + b) = hash(a) + BASE ** len(a) * hash(b)`."""
    starts = offsets_of(sizes)
    places = starts[:-1] - np.repeat(starts[offsets[:-1]], np.diff(offsets))
    powers = np.cumprod(np.full(places.max(initial=0) + 1, _BASE, np.uint64))
    sums = np.cumsum(np.append(np.uint64(0), hashes * np.append(np.uint64(1), powers)[places]))
    return np.diff(sums[offsets])


def _written_tokens(trees: Treebank) -> Tokens:
    """The forms, with each multiword token in the place of its words."""
    lines = trees.other_lines
    ranges = np.flatnonzero(lines.words.satisfies(_RANGE_LINE.match))
    distinct = lines.words.take(ranges).compacted()
    cells = [line.split("\t") for line in distinct.vocabulary]
    ends = np.array([row[0].split("-") for row in cells], np.int64).reshape(-1, 2)[distinct.ids]
    ends += trees.offsets[row_of(lines.offsets)[ranges], None] - 1
    ids, known = trees.form.ids.copy(), len(trees.form.vocabulary)
    for step in range(int(np.diff(ends).max(initial=0)) + 1):
        ids[np.minimum(ends[:, 0] + step, ends[:, 1])] = known
    ids[ends[:, 0]] = known + 1 + distinct.ids
    vocabulary = [*trees.form.vocabulary, "", *(row[1] for row in cells)]
    return Tokens(trees.offsets, Column(ids, vocabulary))
