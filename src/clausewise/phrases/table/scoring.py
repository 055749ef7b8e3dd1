"""From the counts of phrase pairs to the phrase table: smoothing, pruning and rounding."""

from collections.abc import Iterator

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.ngrams import new_trie, ngram_levels
from clausewise.phrases.packing import Packed, pack, rounded
from clausewise.phrases.table.counting import KINDS, Counted, Occurrences, group_starts
from clausewise.phrases.table.extraction import SOURCE, SOURCE_LENGTH, TARGET, TARGET_LENGTH, pieces
from clausewise.phrases.table.phrase_table import (
    CORPUS_COLUMNS,
    FEATURES,
    FIRST_ENTRY,
    FIRST_FEATURE,
    SCORE_UNIT,
    PhraseTable,
    TableArrays,
)
from clausewise.phrases.table.word_scores import link_columns
from clausewise.runtime.kernels import read_only
from clausewise.settings.methods import TableSettings

# A pair that changes a number or a name ("15 Uhr", "3 p.m.") must be seen this often.
CHANGED_CONTENT_COUNT = 3
# How many occurrences the orientations of a phrase's edge words count for.
ORIENTATION_PRIOR = 4.0
MAX_SINGLETON_LENGTH = 3  # longer source phrases are kept only if they occur twice
# The last bits of each score that are dropped. Features with large weights keep more.
_ORIENTATION_BITS = [4, 5, 5, 5] * 2
_DROPPED_BITS = np.array(
    _ORIENTATION_BITS + [{"rarity": 3, "domain": 1}.get(f, 5) for f in FEATURES]
)


def build_table(
    text: AlignedText, settings: TableSettings, domain_sample: Tokens | None = None
) -> PhraseTable:
    """The phrase table of a text. `domain_sample` is target text of the kind to be translated."""
    nodes, entries = _score_levels(text, settings, domain_sample)
    corpus = pack(
        (_corpus_rows(piece, settings.max_length) for piece, _ in pieces(text)), CORPUS_COLUMNS
    )
    return PhraseTable(
        text.source.words.vocabulary,
        text.target.words.vocabulary,
        FEATURES,
        settings.max_length,
        TableArrays(read_only(nodes), entries, corpus),
    )


def _corpus_rows(text: AlignedText, max_length: int) -> np.ndarray:
    words = text.target.words.ids
    return np.column_stack([words, np.zeros_like(words), *link_columns(text, max_length)])


def _score_levels(
    text: AlignedText, settings: TableSettings, sample: Tokens | None
) -> tuple[np.ndarray, Packed]:
    """The trie of source phrases, and their entries."""
    words, offsets = text.source.words, text.source.offsets
    prefixes, last_words, sizes = [], [], []

    def rows() -> Iterator[np.ndarray]:
        found, renumbered = Occurrences(text, settings.max_length, sample), np.zeros(1, np.int32)
        orientations = _OrientationModel(found)
        levels = ngram_levels(words.ids, offsets, len(words.vocabulary), settings.max_length)
        for length, level in enumerate(levels, 1):
            kept = level.counts >= (0 if length <= MAX_SINGLETON_LENGTH else 2)
            level_sizes = np.zeros(len(kept), np.int32)
            for counted in found.count_next(level, kept):
                features = _features(counted)
                chosen = _prune(counted, features, settings.max_translations)
                np.add.at(level_sizes, counted.sources[chosen], np.int32(1))
                pairs = counted.pairs.take(chosen)
                scores = np.hstack(
                    [orientations.log_probabilities(pairs), features.take(chosen, 0)]
                )
                yield _entries(pairs["example"], scores, offsets)
            prefixes.append(renumbered[level.prefixes[kept]])
            last_words.append(level.words[kept])
            sizes.append(level_sizes[kept])
            renumbered = np.cumsum(kept, dtype=np.int32) - 1

    entries = pack(rows(), FIRST_FEATURE + len(FEATURES))
    nodes = new_trie(prefixes, last_words, FIRST_ENTRY + 1)
    nodes[1:, FIRST_ENTRY] = np.cumsum(np.concatenate(sizes))
    return nodes, entries


def _entries(examples: np.ndarray, scores: np.ndarray, source_offsets: np.ndarray) -> np.ndarray:
    starts = examples[:, SOURCE]
    sentences = np.searchsorted(source_offsets, starts, side="right") - 1
    places = examples[:, TARGET], starts - source_offsets[sentences], examples[:, TARGET_LENGTH]
    stored = rounded(np.rint(scores / np.float32(SCORE_UNIT)).astype(np.int32), _DROPPED_BITS)
    return np.column_stack([*places, stored])


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / np.einsum("...j->...", rows)[..., None]


class _OrientationModel:
    """Orientation counts of a pair, smoothed towards those of its two edge words."""

    def __init__(self, found: Occurrences) -> None:
        self.words = found.words
        counts = [table.astype(np.float32) for table in found.by_edge]
        self.overall = _normalised(found.by_edge[0].sum(1, keepdims=True) + 0.5).astype(np.float32)
        # One occurrence of a word stands at the edge of several phrases.
        prior = np.float32(5 * ORIENTATION_PRIOR) * self.overall
        self.by_word = [_normalised(table + prior) for table in counts]

    def log_probabilities(self, pairs: np.ndarray) -> np.ndarray:
        """Towards the previous phrase, and then the next."""
        examples, columns = pairs["example"], []
        for direction in range(2):
            prior = 1 / self.overall[direction]
            for side, words in enumerate(self.words):
                inset = direction * (examples[:, SOURCE_LENGTH + side] - 1)
                edge = words[examples[:, SOURCE + side] + inset]
                prior = prior * self.by_word[side][direction].take(edge, axis=0)
            counts = pairs["orientations"][:, direction * KINDS :][:, :KINDS].astype(np.float32)
            columns.append(_normalised(counts + np.float32(ORIENTATION_PRIOR) * _normalised(prior)))
        return np.log(np.hstack(columns))


def _features(counted: Counted) -> np.ndarray:
    """One row for each pair, with the columns of FEATURES."""
    sources, pairs, discounted, target_counts = counted
    counts, siblings = pairs["count"].copy(), sources - sources[0]
    columns = [
        np.log(discounted / np.bincount(siblings, counts)[siblings]),
        np.log(discounted / target_counts),
        *pairs["lexical"].T[::-1] * SCORE_UNIT,
        1 / counts,
        *pairs["unlinked"].T / counts,
        pairs["domain"] * SCORE_UNIT / counts,
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _prune(counted: Counted, features: np.ndarray, most: int) -> np.ndarray:
    """The pairs to keep: each source phrase's best, in order."""
    sources, pairs = counted.sources, counted.pairs
    chosen = np.flatnonzero((pairs["faithful"] > 0) | (pairs["count"] >= CHANGED_CONTENT_COUNT))
    quality = features[:, 0] + 0.3 * (features[:, 1] + features[:, 2] + features[:, 3])
    cost = np.rint(-quality[chosen] / SCORE_UNIT).astype(np.int64)
    chosen = chosen[np.argsort((sources[chosen] << 32) + cost, kind="stable")]
    starts = group_starts(sources[chosen])
    ranks = np.arange(len(chosen)) - np.repeat(starts[:-1], np.diff(starts))
    return chosen[ranks < most]
