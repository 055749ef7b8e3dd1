"""Reading a language model in the ARPA text format."""

import math
import re
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.cells import renumbered
from clausewise.corpus.formats.text import split_words
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import StrPath, read_blocks
from clausewise.phrases.lm.arpa_writer import CAPITAL_UNKNOWN, ESCAPED, MARKER_NAMES
from clausewise.phrases.lm.language_model import (
    IMPOSSIBLE,
    MARKERS,
    NO_CONTEXT,
    UNKNOWN,
    LanguageModel,
    Ngrams,
)

_CUT_SHORT = "the file is cut short, or its counts are wrong"
_COUNT = re.compile(r"ngram ([0-9]{1,9}) ?= ?([0-9]{1,18})")


class _Lines:
    """A file's lines as words, taken singly or by the block. `number` is that of the last taken."""

    def __init__(self, path: StrPath) -> None:
        self.path, self.number = path, 0
        self._blocks = map(split_words, read_blocks(path))
        self._left = Tokens.from_sentences([])

    def take(self, most: int) -> Tokens:
        """Up to `most` lines; none only at the end of the file."""
        if not len(self._left):
            self._left = next(self._blocks, self._left)
        offsets, words = self._left.offsets, self._left.words
        count = min(most, len(self._left))
        # Both still count from the start of the block's words.
        self._left, self.number = Tokens(offsets[count:], words), self.number + count
        return Tokens(offsets[: count + 1], words)

    def filled(self) -> Iterator[str]:
        while line := self.take(1):
            if line[0]:
                yield " ".join(line[0])


def read_arpa(path: StrPath) -> LanguageModel:
    numbers = {name: number for number, name in enumerate(MARKER_NAMES)}
    levels: list[Ngrams] = []
    trie = _Trie()
    lines = _Lines(path)
    for length, size in enumerate(_sections(lines), 1):
        first_line = lines.number + 1
        words, values = _read_section(lines, size, length, numbers)
        if length == 1:
            names = list(numbers)
            if CAPITAL_UNKNOWN in numbers and UNKNOWN not in words:
                names.remove(CAPITAL_UNKNOWN)
                merged = {name: at for at, name in enumerate(names)} | {CAPITAL_UNKNOWN: UNKNOWN}
                words, numbers = np.array([merged[name] for name in numbers])[words], merged
            # A model may leave out <unk>, and then cannot produce it.
            missing = np.setdiff1d(np.arange(MARKERS), words)
            words = np.concatenate([words, missing[:, None]])
            values = np.concatenate([values, np.tile([IMPOSSIBLE, 0.0], (len(missing), 1))])
            trie.size = len(names)
        levels.append(trie.add(path, first_line, words, values))
    levels[-1].backoffs[:] = 0
    return LanguageModel.from_ngrams([_unescape(word) for word in names[MARKERS:]], levels)


def _unescape(word: str) -> str:
    return unquote(word.removeprefix(ESCAPED)) if word.startswith(ESCAPED) else word


def _sections(lines: _Lines) -> Iterator[int]:
    """The size of each section, when `lines` has just passed its heading."""
    filled = lines.filled()
    if "\\data\\" not in filled:
        raise InputError(lines.path, None, "is not an ARPA file: it has no \\data\\ line")
    sizes: list[int] = []
    while declared := _COUNT.fullmatch(line := next(filled, "")):
        if int(declared[1]) != len(sizes) + 1:
            raise InputError(lines.path, lines.number, f"expected 'ngram {len(sizes) + 1}='")
        sizes.append(int(declared[2]))
    if not sizes:
        raise InputError(lines.path, lines.number, "expected 'ngram 1=' and a count")
    headings = [f"\\{length}-grams:" for length in range(1, len(sizes) + 1)]
    for heading, size in zip([*headings, "\\end\\"], [*sizes, None], strict=True):
        if line != heading:
            raise InputError(lines.path, lines.number, f"expected {heading}; {_CUT_SHORT}")
        if size is not None:
            yield size
            line = next(filled, "")


def _read_section(
    lines: _Lines, size: int, length: int, numbers: dict[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The words of each n-gram, and its log probability and back-off."""
    parts = [(np.zeros((0, length), np.int32), np.zeros((0, 2)))]
    while size and (rows := lines.take(size)):
        parts.append(_parse(lines.path, lines.number - len(rows) + 1, rows, length, numbers))
        size -= len(rows)
    if size:
        raise InputError(lines.path, lines.number, f"expected more {length}-grams; {_CUT_SHORT}")
    words, values = zip(*parts, strict=True)
    return np.concatenate(words), np.concatenate(values)


def _parse(
    path: StrPath, first_line: int, rows: Tokens, length: int, numbers: dict[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    starts, has_backoff = rows.offsets[:-1], rows.lengths == length + 2
    is_whole = has_backoff | (rows.lengths == length + 1)
    values = np.zeros((len(rows), 2))
    values[is_whole, 0] = _floats(rows.words.take(starts[is_whole]))
    values[has_backoff, 1] = _floats(rows.words.take(starts[has_backoff] + length + 1))
    is_sound = is_whole & (values[:, 0] <= 0) & (values[:, 1] < -IMPOSSIBLE)
    for row in np.flatnonzero(~is_sound).tolist():
        cause = f"expected a log probability, {length} word(s) and perhaps a back-off weight"
        raise InputError(path, first_line + row, cause)
    places = (starts[:, None] + np.arange(1, length + 1)).ravel()
    spelt = renumbered(rows.words.ids[places], rows.words.vocabulary)
    for word in spelt.vocabulary if length == 1 else ():
        numbers.setdefault(word, len(numbers))
    words = np.array([numbers.get(word, -1) for word in spelt.vocabulary], np.int32)[spelt.ids]
    for place in np.flatnonzero(words < 0).tolist():
        raise InputError(path, first_line + place // length, f"{spelt[place]!r} is not a unigram")
    return words.reshape(-1, length), values


def _floats(cells: Column) -> np.ndarray:
    used = cells.compacted()
    return np.array([_float(cell) for cell in used.vocabulary], np.float64)[used.ids]


def _float(cell: str) -> float:
    try:
        # Python alone would read -0_5 as -5.
        return math.nan if "_" in cell else float(cell)
    except ValueError:
        return math.nan


class _Trie:
    """The sorted keys of the levels read so far."""

    def __init__(self) -> None:
        self.size = 0
        self.keys: list[np.ndarray] = []

    def find(self, words: np.ndarray) -> np.ndarray:
        """Each row's number within its level, or -1."""
        numbers = np.zeros(len(words), np.int64)
        for keys, column in zip(self.keys, words.T, strict=False):
            wanted = numbers * self.size + column
            # In order, since a search at random misses the cache at every step.
            order, places = np.argsort(wanted), np.empty_like(wanted)
            places[order] = np.searchsorted(keys, wanted[order])
            numbers = np.where(np.append(keys, -self.size - 1)[places] == wanted, places, -1)
        return numbers

    def add(self, path: StrPath, first_line: int, words: np.ndarray, values: np.ndarray) -> Ngrams:
        prefixes = self.find(words[:, :-1])
        keys = prefixes * self.size + words[:, -1]
        order = np.argsort(keys, kind="stable")
        for row in np.flatnonzero(prefixes < 0).tolist():
            raise InputError(path, first_line + row, "the n-gram without its last word is missing")
        for row in order[1:][np.diff(keys[order]) == 0].tolist():
            raise InputError(path, first_line + row, "the n-gram is listed twice")
        suffixes, first_node = np.full(len(words), NO_CONTEXT), 0
        for length, level_keys in enumerate(self.keys, 1):
            found = self.find(words[:, -length:])
            suffixes[found >= 0] = first_node + found[found >= 0]
            first_node += len(level_keys)
        self.keys.append(keys[order])
        return Ngrams(prefixes[order], words[order, -1], suffixes[order], *values[order].T)
