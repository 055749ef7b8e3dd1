"""Language models in the ARPA text format.

ARPA cannot hold a word that has a space in it or is spelt like a marker. Such words are written
percent-encoded behind `<escaped>`, which other programs read as an ordinary word.
"""

import math
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

import numpy as np

from clausewise.errors import InputError
from clausewise.files import StrPath, read_lines, write_lines
from clausewise.phrases.language_model import (
    BACKOFF,
    IMPOSSIBLE,
    LOG10_UNIT,
    LOG_PROBABILITY,
    MARKERS,
    NO_CONTEXT,
    LanguageModel,
    Ngrams,
)
from clausewise.phrases.ngrams import FIRST_CHILD, WORD

MARKER_NAMES = ["<unk>", "<s>", "</s>"]
_ESCAPED = "<escaped>"
_SEPARATOR = re.compile(r"[ \t]+")


def write_arpa(path: StrPath, model: LanguageModel) -> None:
    write_lines(path, _lines(model))


def _escape(word: str) -> str:
    plain = word.split() == [word] and word not in MARKER_NAMES and not word.startswith(_ESCAPED)
    return word if plain else _ESCAPED + quote(word)


def _unescape(word: str) -> str:
    return unquote(word.removeprefix(_ESCAPED)) if word.startswith(_ESCAPED) else word


def _lines(model: LanguageModel) -> Iterator[str]:
    yield "\\data\\"
    yield from (f"ngram {length}={size}" for length, size in enumerate(model.sizes, 1))
    names = MARKER_NAMES + [_escape(word) for word in model.vocabulary]
    texts, start = names, 0
    for length, size in enumerate(model.sizes, 1):
        yield from ("", f"\\{length}-grams:")
        rows = model.nodes[start : start + size]
        if length > 1:
            children = np.diff(model.nodes[start - len(texts) : start + 1, FIRST_CHILD])
            prefixes = np.repeat(np.arange(len(texts)), children).tolist()
            pairs = zip(prefixes, rows[:, WORD].tolist(), strict=True)
            texts = [f"{texts[prefix]} {names[word]}" for prefix, word in pairs]
        scores, backoffs = ((rows[:, c] * LOG10_UNIT).tolist() for c in (LOG_PROBABILITY, BACKOFF))
        for text, score, backoff in zip(texts, scores, backoffs, strict=True):
            yield f"{score:.6f}\t{text}" + (f"\t{backoff:.6f}" if backoff else "")
        start += size
    yield from ("", "\\end\\")


def read_arpa(path: StrPath) -> LanguageModel:
    numbers = {name: number for number, name in enumerate(MARKER_NAMES)}
    levels: list[Ngrams] = []
    trie = _Trie()
    for length, (first_line, lines) in enumerate(_sections(path), 1):
        words, values = _parse(path, first_line, lines, length, numbers)
        if length == 1:
            # A model may leave out <unk>, and then cannot produce it.
            missing = np.setdiff1d(np.arange(MARKERS), words)
            words = np.concatenate([words, missing[:, None]])
            values = np.concatenate([values, np.tile([IMPOSSIBLE, 0.0], (len(missing), 1))])
            trie.size = len(numbers)
        levels.append(trie.add(path, first_line, words, values))
    levels[-1].backoffs[:] = 0
    return LanguageModel.from_ngrams([_unescape(word) for word in numbers][MARKERS:], levels)


def _sections(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """The first line number and the lines of the unigrams, the bigrams, and so on."""
    lines = [line.strip(" \t") for line in read_lines(path)]
    if "\\data\\" not in lines:
        raise InputError(path, None, "is not an ARPA file: it has no \\data\\ line")
    position, sizes = lines.index("\\data\\") + 1, []
    lines += ["", ""]
    while declared := re.fullmatch(r"ngram\s+\d+\s*=\s*(\d+)", lines[position]):
        sizes.append(int(declared[1]))
        position += 1
    if not sizes:
        raise InputError(path, position + 1, "expected 'ngram 1=' and a count")
    headings = [f"\\{length}-grams:" for length in range(1, len(sizes) + 1)]
    for heading, size in zip([*headings, "\\end\\"], [*sizes, None], strict=True):
        while position < len(lines) - 1 and not lines[position]:
            position += 1
        if position >= len(lines) or lines[position] != heading:
            cause = f"expected {heading}; the file is cut short, or its counts are wrong"
            raise InputError(path, min(position + 1, len(lines) - 2), cause)
        if size is not None:
            yield position + 2, lines[position + 1 : position + 1 + size]
            position += 1 + size


def _parse(
    path: StrPath, first_line: int, lines: list[str], length: int, numbers: dict[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The words of each n-gram, and its log probability and back-off."""
    words, values = np.empty((len(lines), length), np.int32), np.zeros((len(lines), 2))
    for row, line in enumerate(lines):
        fields = _SEPARATOR.split(line)
        try:
            if len(fields) not in (length + 1, length + 2):
                raise ValueError
            score, backoff = float(fields[0]), float(fields[-1]) if fields[length + 1 :] else 0.0
            if not (score <= 0 and backoff < -IMPOSSIBLE) or math.isnan(backoff):
                raise ValueError
            if length == 1:
                numbers.setdefault(fields[1], len(numbers))
            words[row], values[row] = [numbers[w] for w in fields[1 : length + 1]], (score, backoff)
        except ValueError:
            cause = f"expected a log probability, {length} word(s) and perhaps a back-off weight"
            raise InputError(path, first_line + row, cause) from None
        except KeyError as error:
            raise InputError(path, first_line + row, f"{error} is not a unigram") from None
    return words, values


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
            places = np.searchsorted(keys, wanted)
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
