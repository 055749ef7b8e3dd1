"""The translation options of one input: table phrases, the input's own, and copied words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.lm.language_model import UNKNOWN
from clausewise.phrases.lm.ngrams import find_child
from clausewise.phrases.packing import Packed, prefetch_row, read_row
from clausewise.phrases.table import phrase_table as layout
from clausewise.phrases.table.phrase_table import FIRST_ENTRY, SCORE_UNIT, PhraseTable, TableArrays
from clausewise.runtime.kernels import lean_kernel

# An option's source words, and its rows of `Options.tokens`.
_SPAN = np.dtype([(name, np.int64) for name in ("start", "end", "first_token", "end_token")])
_MATCH = np.dtype([(name, np.int64) for name in ("start", "end", "node")])
# The columns of `Options.tokens`: what each language model reads, the table's word number, and a
# bit for each word of the span that the token is linked to.
LANGUAGE_MODELS = ("language_model", "class_model", "bilingual_model")
STREAMS = len(LANGUAGE_MODELS)
WORD_STREAM, CLASS_STREAM, BILINGUAL_STREAM, OUTPUT_WORD, LINKS = range(5)

# The first columns of `Options.features`. The table's follow, then those that inputs name.
COUNT_FEATURES = ("words", "phrases", "unknown")
_COUNTS = len(COUNT_FEATURES)
_LOOKAHEAD = 8
# For options that were not learnt from the corpus.
DEFAULT_ORIENTATIONS = np.log(np.array([0.7, 0.06, 0.12, 0.12] * 2, np.float32))


class Options(NamedTuple):
    """The translation options of one input, a row for each."""

    spans: np.ndarray
    tokens: np.ndarray
    features: np.ndarray
    orientations: np.ndarray  # log probabilities towards the previous phrase, then the next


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
    matches, width = np.empty(len(words) * table.max_length, _MATCH), len(table.feature_names)
    matched, count = _match(table.arrays.nodes, numbers, zone_ends(source), matches)
    total, entries = count + len(given), np.empty((count, layout.FIRST_FEATURE + width), np.int32)
    spans = np.empty(total, _SPAN)
    token = _read_entries(table.arrays, matches[:matched], entries, spans)
    tokens = np.empty((token + sum(len(option.words) for option in given), LINKS + 1), np.int32)
    _read_tokens(table.arrays.corpus, entries, spans, tokens)
    features = np.zeros((total, len(columns)), np.float32)
    orientations = np.empty((total, len(DEFAULT_ORIENTATIONS)), np.float32)
    _copy_scores(entries, features, orientations)
    orientations[count:] = DEFAULT_ORIENTATIONS
    for row, option in enumerate(given, count):
        spans[row] = option.start, option.end, token, token + len(option.words)
        features[row, :2] = len(option.words), 1
        for name, value in option.features.items():
            features[row, columns[name]] += value
        for word in option.words:
            tokens[token] = UNKNOWN, UNKNOWN, UNKNOWN, table.word_number(word), layout.ALL_LINKS
            token += 1
    return Options(spans, tokens, features, orientations), given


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
    nodes: np.ndarray, words: np.ndarray, zone_ends: np.ndarray, matches: np.ndarray
) -> tuple[int, int]:
    """List the input's phrases that the trie has, and count them and their entries."""
    matched = entries = 0
    for start in range(len(words)):
        node, end = words[start], start + 1
        while node >= 0:
            match = matches[matched]
            match.start, match.end, match.node = start, end, node
            matched += 1
            entries += nodes[node + 1, FIRST_ENTRY] - nodes[node, FIRST_ENTRY]
            if end == zone_ends[start]:
                break
            node = find_child(nodes, node, words[end])
            end += 1
    return matched, entries


@lean_kernel
def _read_entries(
    table: TableArrays, matches: np.ndarray, entries: np.ndarray, spans: np.ndarray
) -> int:
    """Unpack each entry of each match, write its span, and count the words of them all."""
    nodes, row, token = table.nodes, 0, 0
    for match in matches:
        for entry in range(nodes[match.node, FIRST_ENTRY], nodes[match.node + 1, FIRST_ENTRY]):
            read_row(table.entries, entry, entries[row])
            span, length = spans[row], entries[row, layout.TARGET_LENGTH]
            span.start, span.end = match.start, match.end
            span.first_token, span.end_token = token, token + length
            row, token = row + 1, token + length
    return token


@lean_kernel
def _read_tokens(
    corpus: Packed, entries: np.ndarray, spans: np.ndarray, tokens: np.ndarray
) -> None:
    """Copy each entry's words and links from its example."""
    for row in range(len(entries)):
        prefetch_row(corpus, entries[min(row + _LOOKAHEAD, len(entries) - 1), layout.EXAMPLE])
        for place in range(entries[row, layout.TARGET_LENGTH]):
            token = tokens[spans[row].first_token + place]
            read_row(corpus, entries[row, layout.EXAMPLE] + place, token[: layout.CORPUS_COLUMNS])
            word, bilingual = token[layout.TARGET_WORD], token[layout.BILINGUAL_WORD]
            inset = token[layout.FIRST_LINK] - entries[row, layout.SOURCE_START]
            token[LINKS] = token[layout.LINK_BITS] << (inset & 31)
            token[OUTPUT_WORD], token[BILINGUAL_STREAM] = word, bilingual


@lean_kernel
def _copy_scores(entries: np.ndarray, features: np.ndarray, orientations: np.ndarray) -> None:
    for row, entry in enumerate(entries):
        features[row, 0], features[row, 1] = entry[layout.TARGET_LENGTH], 1
        for column in range(len(entry) - layout.FIRST_FEATURE):
            features[row, _COUNTS + column] = entry[layout.FIRST_FEATURE + column] * SCORE_UNIT
        for column in range(orientations.shape[1]):
            orientations[row, column] = entry[layout.FIRST_ORIENTATION + column] * SCORE_UNIT
