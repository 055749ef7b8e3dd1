"""Writing a language model in the ARPA text format.

ARPA cannot hold a word that has a space in it or is spelt like a marker. Such words are written
percent-encoded behind `<escaped>`, which other programs read as an ordinary word.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from clausewise.corpus.ragged import offsets_of
from clausewise.files import StrPath, open_output
from clausewise.phrases.lm.language_model import BACKOFF, LOG_PROBABILITY, UNKNOWN, LanguageModel
from clausewise.phrases.lm.ngrams import FIRST_CHILD, WORD
from clausewise.runtime.kernels import lean_kernel

MARKER_NAMES = ["<unk>", "<s>", "</s>"]
CAPITAL_UNKNOWN = "<UNK>"  # as some toolkits write it; KenLM reads both spellings
UNKNOWN_NAMES = {MARKER_NAMES[UNKNOWN], CAPITAL_UNKNOWN}
ESCAPED = "<escaped>"
_ORDINARY = re.compile(rf"(?!{ESCAPED})\S+", re.ASCII)  # a no-break space parts no words
_BUFFER_BYTES = 1 << 22
_NUMBERS_BYTES = 32  # of a line's two numbers, its tabs and its end
_TAB, _LINE_FEED, _SPACE, _MINUS, _POINT, _ZERO = b"\t\n -.0"


class _Spellings(NamedTuple):
    offsets: np.ndarray
    text: np.ndarray


def write_arpa(path: StrPath, model: LanguageModel) -> None:
    with open_output(path) as stream:
        stream.writelines(_pieces(model))


def _escape(word: str) -> str:
    plain = _ORDINARY.fullmatch(word) and word not in MARKER_NAMES and word != CAPITAL_UNKNOWN
    return word if plain else ESCAPED + quote(word)


def _pieces(model: LanguageModel) -> Iterator[bytes]:
    names = [name.encode() for name in (*MARKER_NAMES, *map(_escape, model.vocabulary))]
    sizes = list(map(len, names))
    spellings = _Spellings(offsets_of(sizes), np.frombuffer(b"".join(names), np.uint8))
    longest_line = _NUMBERS_BYTES + len(model.sizes) * (max(sizes) + 1)
    buffer = np.empty(_BUFFER_BYTES + longest_line, np.uint8)
    starts = offsets_of(model.sizes)
    yield b"\\data\\\n"
    yield from (b"ngram %d=%d\n" % declared for declared in enumerate(model.sizes, 1))
    for length in range(1, len(starts)):
        yield b"\n\\%d-grams:\n" % length
        path = starts[:length].copy()
        while path[-1] < starts[length]:
            used = _write_lines(model.nodes, spellings, path, starts[length], buffer)
            yield buffer[:used].tobytes()
    yield b"\n\\end\\\n"


@lean_kernel
def _write_lines(
    nodes: np.ndarray, spellings: _Spellings, path: np.ndarray, stop: int, buffer: np.ndarray
) -> int:
    """Fill the buffer with the nodes from `path[-1]` on. The rest of `path` trails its prefixes."""
    at = 0
    while path[-1] < stop and at < _BUFFER_BYTES:
        for depth in range(len(path) - 2, -1, -1):
            while nodes[path[depth] + 1, FIRST_CHILD] <= path[depth + 1]:
                path[depth] += 1
        at = _write_millionths(nodes[path[-1], LOG_PROBABILITY], buffer, at)
        for depth in range(len(path)):
            buffer[at] = _SPACE if depth else _TAB
            at += 1
            word = nodes[path[depth], WORD]
            for letter in range(spellings.offsets[word], spellings.offsets[word + 1]):
                buffer[np.uint64(at)] = spellings.text[np.uint64(letter)]
                at += 1
        if nodes[path[-1], BACKOFF]:
            buffer[at] = _TAB
            at = _write_millionths(nodes[path[-1], BACKOFF], buffer, at + 1)
        buffer[at] = _LINE_FEED
        at += 1
        path[-1] += 1
    return at


@lean_kernel
def _write_millionths(value: int, buffer: np.ndarray, at: int) -> int:
    """Write value / 10^6 with six decimals, and return the position after it."""
    buffer[at] = _MINUS
    at += value < 0
    rest = np.uint64(abs(value))
    point = at + 1 + (abs(value) >= 10**7) + (abs(value) >= 10**8) + (abs(value) >= 10**9)
    buffer[point] = _POINT
    for place in range(point + 6, at - 1, -1):
        if place != point:
            buffer[place] = _ZERO + rest % np.uint64(10)
            rest //= np.uint64(10)
    return point + 7
