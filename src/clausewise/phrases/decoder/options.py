"""The translation options of one input: table phrases, the input's own, and copied words."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.lm.language_model import UNKNOWN
from clausewise.phrases.lm.ngrams import find_child
from clausewise.phrases.table.phrase_table import (
    BILINGUAL_WORD,
    FIRST_ENTRY,
    FIRST_FEATURE,
    FIRST_ORIENTATION,
    SCORE_UNIT,
    TARGET_LENGTH,
    TARGET_WORD,
    PhraseTable,
    TableArrays,
)
from clausewise.runtime.kernels import lean_kernel

# The columns of `Options.spans`.
START, END, FIRST_TOKEN, END_TOKEN = range(4)
# The columns of `Options.tokens`: what each language model reads, and the table's word number.
LANGUAGE_MODELS = ("language_model", "class_model", "bilingual_model")
STREAMS = len(LANGUAGE_MODELS)
WORD_STREAM, CLASS_STREAM, BILINGUAL_STREAM, OUTPUT_WORD = range(4)

# The first columns of `Options.features`. The table's follow, then those that inputs name.
COUNT_FEATURES = ("words", "phrases", "unknown")
_COUNTS = len(COUNT_FEATURES)
# For options that were not learnt from the corpus.
DEFAULT_ORIENTATIONS = np.log(np.array([0.7, 0.06, 0.12, 0.12] * 2, np.float32))


class Options(NamedTuple):
    spans: np.ndarray
    tokens: np.ndarray
    features: np.ndarray
    orientations: np.ndarray  # log probabilities towards the previous phrase, then the next


def word_number(table: PhraseTable, word: str) -> int:
    """A word that the table lacks is numbered by its hash, which is enough to compare outputs."""
    word = word.lower()
    number = table.target_numbers.get(word)
    return number if number is not None else 2**30 + zlib.crc32(word.encode()) % 2**30


def collect(
    table: PhraseTable, source: Input, columns: Mapping[str, int]
) -> tuple[Options, list[Option]]:
    """All options, and those among them (the last) that do not come from the table.

    `columns` places each feature. The word and class streams are left for the caller to fill.
    """
    _check(source)
    words = [word.lower() for word in source.words]
    numbers = np.array([table.source_numbers.get(word, -1) for word in words], np.int64)
    forced = np.zeros(len(words), bool)
    for option in source.options:
        forced[option.start : option.end] |= option.forced
    numbers[forced] = -1
    given = [*source.options] + [
        Option(position, position + 1, [source.words[position]], {"unknown": 1.0})
        for position, word in enumerate(words)
        if not forced[position] and not table.translates(word)
    ]
    matches = np.empty((len(words) * table.max_length, 3), np.int64)
    matched, count, token_count = _match(table.arrays, numbers, zone_ends(source), matches)
    total = count + len(given)
    options = Options(
        np.empty((total, 4), np.int32),
        np.empty((token_count + sum(len(option.words) for option in given), STREAMS + 1), np.int32),
        np.zeros((total, len(columns)), np.float32),
        np.empty((total, len(DEFAULT_ORIENTATIONS)), np.float32),
    )
    _copy_entries(table.arrays, matches[:matched], options)
    _append(options, given, token_count, table, columns)
    if source.hints:
        hints = [
            (at, word_number(table, word), columns[name]) for at, word, _, name in source.hints
        ]
        values = np.array([hint.value for hint in source.hints], np.float64)
        _apply_hints(options, np.array(hints, np.int64), values)
    return options, given


def zone_ends(source: Input) -> np.ndarray:
    """For each position, the first wall after it."""
    walls = np.array(sorted({*source.walls, len(source.words)}), np.int64)
    return walls[np.searchsorted(walls, np.arange(len(source.words)), side="right")]


def _check(source: Input) -> None:
    size = len(source.words)
    if not all(0 <= option.start < option.end <= size for option in source.options):
        raise ValueError("an option's span must have at least one word, and lie inside the input")
    if not all(0 <= wall <= size for wall in source.walls):
        raise ValueError("a wall lies outside the input")
    if source.precedence is not None and source.precedence.shape != (size, size):
        raise ValueError("the precedence matrix must have a row and a column for each word")


def _append(
    options: Options,
    given: Sequence[Option],
    token: int,
    table: PhraseTable,
    columns: Mapping[str, int],
) -> None:
    first = len(options.spans) - len(given)
    options.orientations[first:] = DEFAULT_ORIENTATIONS
    for row, option in enumerate(given, first):
        options.spans[row] = option.start, option.end, token, token + len(option.words)
        options.features[row, :2] = len(option.words), 1
        for name, value in option.features.items():
            options.features[row, columns[name]] += value
        for word in option.words:
            options.tokens[token] = UNKNOWN, UNKNOWN, UNKNOWN, word_number(table, word)
            token += 1


@lean_kernel
def _match(
    table: TableArrays, words: np.ndarray, zone_ends: np.ndarray, matches: np.ndarray
) -> tuple[int, int, int]:
    """Write (start, end, node) of each phrase in the trie. Count them, their entries and words."""
    matched = entries = tokens = 0
    for start in range(len(words)):
        node, end = words[start], start + 1
        while node >= 0:
            matches[matched, 0], matches[matched, 1], matches[matched, 2] = start, end, node
            matched += 1
            for entry in range(table.nodes[node, FIRST_ENTRY], table.nodes[node + 1, FIRST_ENTRY]):
                entries += 1
                tokens += table.entries[entry, TARGET_LENGTH]
            if end == zone_ends[start]:
                break
            node = find_child(table.nodes, node, words[end])
            end += 1
    return matched, entries, tokens


@lean_kernel
def _copy_entries(table: TableArrays, matches: np.ndarray, options: Options) -> None:
    nodes, entries, examples, corpus = table
    spans, tokens, features, orientations = options
    row = token = 0
    for match in range(len(matches)):
        start, end, node = matches[match, 0], matches[match, 1], matches[match, 2]
        for entry in range(nodes[node, FIRST_ENTRY], nodes[node + 1, FIRST_ENTRY]):
            length, example = entries[entry, TARGET_LENGTH], examples[entry]
            spans[row, START], spans[row, END] = start, end
            spans[row, FIRST_TOKEN], spans[row, END_TOKEN] = token, token + length
            for position in range(example, example + length):
                tokens[token, OUTPUT_WORD] = corpus[position, TARGET_WORD]
                tokens[token, BILINGUAL_STREAM] = corpus[position, BILINGUAL_WORD]
                token += 1
            features[row, 0], features[row, 1] = length, 1
            for column in range(entries.shape[1] - FIRST_FEATURE):
                features[row, _COUNTS + column] = (
                    entries[entry, FIRST_FEATURE + column] * SCORE_UNIT
                )
            for column in range(orientations.shape[1]):
                orientations[row, column] = entries[entry, FIRST_ORIENTATION + column] * SCORE_UNIT
            row += 1


@lean_kernel
def _apply_hints(options: Options, hints: np.ndarray, values: np.ndarray) -> None:
    """Each row of `hints` is a position, a word and a feature's column."""
    spans = options.spans
    for row in range(len(spans)):
        for hint in range(len(hints)):
            if spans[row, START] <= hints[hint, 0] < spans[row, END]:
                for token in range(spans[row, FIRST_TOKEN], spans[row, END_TOKEN]):
                    if options.tokens[token, OUTPUT_WORD] == hints[hint, 1]:
                        options.features[row, hints[hint, 2]] += values[hint]
                        break
