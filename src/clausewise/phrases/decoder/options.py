"""The translation options of one input: table phrases, the input's own, and copied words."""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.lm.language_model import UNKNOWN
from clausewise.phrases.lm.ngrams import find_child
from clausewise.phrases.table import phrase_table as layout
from clausewise.phrases.table.phrase_table import FIRST_ENTRY, SCORE_UNIT, PhraseTable, TableArrays
from clausewise.runtime.kernels import lean_kernel

# An option's source words, and its rows of `Options.tokens`.
_SPAN = np.dtype([(name, np.int64) for name in ("start", "end", "first_token", "end_token")])
_MATCH = np.dtype([(name, np.int64) for name in ("start", "end", "node")])
_HINT = np.dtype([("position", int), ("word", int), ("value", float), ("column", int)])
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
    """The translation options of one input, a row for each."""

    spans: np.ndarray
    tokens: np.ndarray
    features: np.ndarray
    orientations: np.ndarray  # log probabilities towards the previous phrase, then the next


def word_number(table: PhraseTable, word: str) -> int:
    """A target word's number. One that the table lacks gets a hash, to compare outputs by."""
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
    matches = np.empty(len(words) * table.max_length, _MATCH)
    matched, count, token = _match(table.arrays, numbers, zone_ends(source), matches)
    total = count + len(given)
    options = Options(
        np.empty(total, _SPAN),
        np.empty((token + sum(len(option.words) for option in given), STREAMS + 1), np.int32),
        np.zeros((total, len(columns)), np.float32),
        np.empty((total, len(DEFAULT_ORIENTATIONS)), np.float32),
    )
    _copy_entries(table.arrays, matches[:matched], options)
    options.orientations[count:] = DEFAULT_ORIENTATIONS
    for row, option in enumerate(given, count):
        options.spans[row] = option.start, option.end, token, token + len(option.words)
        options.features[row, :2] = len(option.words), 1
        for name, value in option.features.items():
            options.features[row, columns[name]] += value
        for word in option.words:
            options.tokens[token] = UNKNOWN, UNKNOWN, UNKNOWN, word_number(table, word)
            token += 1
    if source.hints:
        hints = [(at, word_number(table, w), value, columns[f]) for at, w, value, f in source.hints]
        _apply_hints(options, np.array(hints, _HINT))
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


@lean_kernel
def _match(
    table: TableArrays, words: np.ndarray, zone_ends: np.ndarray, matches: np.ndarray
) -> tuple[int, int, int]:
    """List the input's phrases that the trie has, and count them, their entries and their words."""
    matched = entries = tokens = 0
    for start in range(len(words)):
        node, end = words[start], start + 1
        while node >= 0:
            match = matches[matched]
            match.start, match.end, match.node = start, end, node
            matched += 1
            for entry in range(table.nodes[node, FIRST_ENTRY], table.nodes[node + 1, FIRST_ENTRY]):
                entries += 1
                tokens += table.entries[entry, layout.TARGET_LENGTH]
            if end == zone_ends[start]:
                break
            node = find_child(table.nodes, node, words[end])
            end += 1
    return matched, entries, tokens


@lean_kernel
def _copy_entries(table: TableArrays, matches: np.ndarray, options: Options) -> None:
    """Write each table entry of each match as an option."""
    nodes, entries, tokens, features = table.nodes, table.entries, options.tokens, options.features
    row = token = 0
    for match in matches:
        for entry in range(nodes[match.node, FIRST_ENTRY], nodes[match.node + 1, FIRST_ENTRY]):
            span, length = options.spans[row], entries[entry, layout.TARGET_LENGTH]
            span.start, span.end = match.start, match.end
            span.first_token, span.end_token = token, token + length
            for position in range(table.examples[entry], table.examples[entry] + length):
                tokens[token, OUTPUT_WORD] = table.corpus[position, layout.TARGET_WORD]
                tokens[token, BILINGUAL_STREAM] = table.corpus[position, layout.BILINGUAL_WORD]
                token += 1
            features[row, 0], features[row, 1] = length, 1
            for column in range(entries.shape[1] - layout.FIRST_FEATURE):
                stored = entries[entry, layout.FIRST_FEATURE + column]
                features[row, _COUNTS + column] = stored * SCORE_UNIT
            for column in range(options.orientations.shape[1]):
                stored = entries[entry, layout.FIRST_ORIENTATION + column]
                options.orientations[row, column] = stored * SCORE_UNIT
            row += 1


@lean_kernel
def _apply_hints(options: Options, hints: np.ndarray) -> None:
    """Add each hint's value to the options that cover its position and output its word."""
    for row, span in enumerate(options.spans):
        for hint in hints:
            if span.start <= hint.position < span.end:
                for token in range(span.first_token, span.end_token):
                    if options.tokens[token, OUTPUT_WORD] == hint.word:
                        options.features[row, hint.column] += hint.value
                        break
