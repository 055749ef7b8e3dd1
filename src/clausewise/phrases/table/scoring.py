"""From an aligned corpus to the phrase table: counting, smoothing and pruning."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.kneser_ney import discounts, estimate_ngrams
from clausewise.phrases.lm.language_model import MARKERS, LanguageModel
from clausewise.phrases.lm.ngrams import Level, new_trie, ngram_levels
from clausewise.phrases.packing import Packed, pack
from clausewise.phrases.table.extraction import ORIENTATIONS, extract
from clausewise.phrases.table.phrase_table import (
    CORPUS_COLUMNS,
    EXAMPLE,
    FEATURES,
    FIRST_ENTRY,
    FIRST_FEATURE,
    FIRST_ORIENTATION,
    SCORE_UNIT,
    SOURCE_START,
    TARGET_LENGTH,
    PhraseTable,
    TableArrays,
)
from clausewise.phrases.table.word_scores import (
    bilingual_words,
    domain_scores,
    link_columns,
    side_sums,
)
from clausewise.runtime.kernels import read_only
from clausewise.settings.methods import TableSettings

_COLUMNS = FIRST_FEATURE + len(FEATURES)
# A pair that changes a number or a name ("15 Uhr", "3 p.m.") must be seen this often.
CHANGED_CONTENT_COUNT = 3
# How many occurrences the orientations of a phrase's edge words count for.
ORIENTATION_PRIOR = 4.0
_SLICE = 100_000  # occurrences scored at once


MAX_SINGLETON_LENGTH = 3  # longer source phrases are kept only if they occur twice
BILINGUAL_ORDER = 4


class _Entries(NamedTuple):
    sources: np.ndarray  # numbered within their level, ascending
    rows: np.ndarray


def build_table(
    text: AlignedText,
    settings: TableSettings,
    domain_sample: Tokens | None = None,
    bilingual: bool = True,
) -> PhraseTable:
    """The phrase table of a text. `domain_sample` is target text of the kind to be translated.

    Without `bilingual`, the model of bilingual words knows only one.
    """
    nodes, entries = _score_levels(text, settings, domain_sample)
    target = text.target
    joined = bilingual_words(text) if bilingual else np.zeros_like(target.words.ids)
    columns = target.words.ids, joined + MARKERS, *link_columns(text, settings.max_length)
    corpus = pack([np.stack(columns, axis=1)], CORPUS_COLUMNS)
    size, order = int(joined.max(initial=0)) + 1, BILINGUAL_ORDER if bilingual else 1
    ngrams = estimate_ngrams(joined, target.offsets, size, order, prune_from=3)
    return PhraseTable(
        text.source.words.vocabulary,
        target.words.vocabulary,
        FEATURES,
        settings.max_length,
        TableArrays(read_only(nodes), entries, corpus),
        LanguageModel.from_ngrams([], ngrams).nodes,
    )


def _score_levels(
    text: AlignedText, settings: TableSettings, sample: Tokens | None
) -> tuple[np.ndarray, Packed]:
    """The trie of source phrases, and their entries."""
    words, prefixes, last_words, sizes = text.source.words, [], [], []

    def rows() -> Iterator[np.ndarray]:
        scorer, renumbered = _Scorer(text, settings, sample), np.zeros(1, np.int32)
        levels = ngram_levels(
            words.ids, text.source.offsets, len(words.vocabulary), settings.max_length
        )
        for length, level in enumerate(levels, 1):
            kept = level.counts >= (0 if length <= MAX_SINGLETON_LENGTH else 2)
            level_sizes = np.zeros(len(kept), np.int32)
            for entries in scorer.entries(length, level, kept):
                starts = _group_starts(entries.sources)
                level_sizes[entries.sources[starts[:-1]]] = np.diff(starts)
                yield entries.rows
            prefixes.append(renumbered[level.prefixes[kept]])
            last_words.append(level.words[kept])
            sizes.append(level_sizes[kept])
            renumbered = np.cumsum(kept, dtype=np.int32) - 1

    entries = pack(rows(), _COLUMNS)
    nodes = new_trie(prefixes, last_words, FIRST_ENTRY + 1)
    nodes[1:, FIRST_ENTRY] = np.cumsum(np.concatenate(sizes))
    return nodes, entries


def _group_starts(sorted_keys: np.ndarray) -> np.ndarray:
    """Where each run of equal keys starts, and then the number of keys."""
    changes = np.ones(len(sorted_keys) + 1, bool)
    changes[1:-1] = sorted_keys[1:] != sorted_keys[:-1]
    return np.flatnonzero(changes)


def _over(sums: np.ndarray, found: np.ndarray, side: str) -> np.ndarray:
    """The total of a word score over one side of each occurrence."""
    start = found[side].astype(np.intp)
    return sums[start + found[f"{side}_length"]] - sums[start]


def _edge_word(text: Tokens, found: np.ndarray, side: str, direction: str) -> np.ndarray:
    """The word of each phrase that faces the previous or the next phrase."""
    inset = 0 if direction == "previous" else found[f"{side}_length"] - 1
    return text.words.ids[found[side] + inset]


def _orientation_counts(groups: np.ndarray, orientations: np.ndarray, size: int) -> np.ndarray:
    kinds = len(ORIENTATIONS)
    counts = np.bincount(groups.astype(np.intp) * kinds + orientations, minlength=size * kinds)
    return counts.reshape(size, kinds).astype(np.float32)


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / np.einsum("ij->i", rows)[:, None]


class _OrientationModel:
    """Orientation counts of a pair, smoothed towards those of its two edge words."""

    def __init__(self, text: AlignedText, found: np.ndarray, direction: str) -> None:
        self.direction = direction
        self.sides = {"source": text.source, "target": text.target}
        counts = {
            side: _orientation_counts(
                _edge_word(tokens, found, side, direction),
                found[direction],
                len(tokens.words.vocabulary),
            )
            for side, tokens in self.sides.items()
        }
        self.overall = _normalised(counts["source"].sum(0, keepdims=True) + 0.5)
        # One occurrence of a word stands at the edge of several phrases.
        prior = 5 * ORIENTATION_PRIOR * self.overall
        self.by_word = {side: _normalised(table + prior) for side, table in counts.items()}

    def log_probabilities(self, examples: np.ndarray, counts: np.ndarray) -> np.ndarray:
        source, target = (
            self.by_word[side].take(_edge_word(tokens, examples, side, self.direction), axis=0)
            for side, tokens in self.sides.items()
        )
        prior = _normalised(source * target / self.overall)
        return np.log(_normalised(counts + np.float32(ORIENTATION_PRIOR) * prior))


class _Scorer:
    """Scores the pairs of one source length at a time."""

    def __init__(self, text: AlignedText, settings: TableSettings, sample: Tokens | None) -> None:
        self.settings, self.source_offsets = settings, text.source.offsets
        self.found = extract(text, settings.max_length)
        self.source_sums, self.target_sums = side_sums(text)
        self.orientations = [_OrientationModel(text, self.found, d) for d in ("previous", "next")]
        self.targets = self._number_targets(text.target)
        self.target_counts = np.bincount(self.targets, minlength=1)
        scores = (
            np.zeros(len(text.target)) if sample is None else domain_scores(text.target, sample)
        )
        self.domain = np.repeat(scores, text.target.lengths).astype(np.float32)

    def _number_targets(self, target: Tokens) -> np.ndarray:
        size, longest = len(target.words.vocabulary), self.settings.max_length
        numbers = np.empty((longest, len(target.words)), np.int32)
        first = 0
        for row, level in enumerate(ngram_levels(target.words.ids, target.offsets, size, longest)):
            numbers[row] = first + level.starting_at
            first += len(level.words)
        return numbers[self.found["target_length"] - 1, self.found["target"]]

    def entries(self, length: int, level: Level, kept: np.ndarray) -> Iterator[_Entries]:
        """The entries of one source length, in slices that never part a source phrase's."""
        chosen, keys = self._by_pair(length, level, kept)
        taken = discounts(np.diff(_group_starts(keys)))
        source_keys = keys[::_SLICE] - keys[::_SLICE] % len(self.target_counts)
        cuts = np.unique(np.append(np.searchsorted(keys, source_keys), len(keys)))
        for start, end in pairwise(cuts.tolist()):
            yield self._score(self.found.take(chosen[start:end]), keys[start:end], taken)

    def _by_pair(
        self, length: int, level: Level, kept: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The occurrences of this length, and their keys, sorted by source and then target."""
        chosen = np.flatnonzero(self.found["source_length"] == length).astype(np.uint32)
        sources = level.starting_at[self.found["source"][chosen]]
        chosen, sources = chosen[kept[sources]], sources[kept[sources]]
        keys = sources * np.int64(len(self.target_counts)) + self.targets[chosen]
        # Stable, so that each pair's example is its first occurrence on every machine.
        order = np.argsort(keys, kind="stable")
        return chosen[order], keys[order]

    def _score(self, found: np.ndarray, keys: np.ndarray, taken: np.ndarray) -> _Entries:
        starts = _group_starts(keys)
        counts, examples = np.diff(starts), found.take(starts[:-1])
        pair_sources, targets = np.divmod(keys[starts[:-1]], len(self.target_counts))
        siblings = pair_sources - pair_sources[0]
        discounted = counts - taken[np.minimum(counts, 3)]
        direct = discounted / np.bincount(siblings, counts)[siblings]
        features = self._features(found, starts, direct, discounted / self.target_counts[targets])
        pairs = self._prune(pair_sources, examples, counts, features)
        examples = examples.take(pairs)
        rows = np.empty((len(pairs), _COLUMNS), np.int32)
        sentences = np.searchsorted(self.source_offsets, examples["source"], side="right") - 1
        rows[:, EXAMPLE] = examples["target"]
        rows[:, SOURCE_START] = examples["source"] - self.source_offsets[sentences]
        rows[:, TARGET_LENGTH] = examples["target_length"]
        pair_of = np.repeat(np.arange(len(counts)), counts)
        orientations = [
            model.log_probabilities(
                examples,
                _orientation_counts(pair_of, found[model.direction], len(counts)).take(pairs, 0),
            )
            for model in self.orientations
        ]
        scores = np.hstack([*orientations, features.take(pairs, 0)]) / np.float32(SCORE_UNIT)
        rows[:, FIRST_ORIENTATION:] = np.clip(np.rint(scores), -32767, 32767)
        return _Entries(pair_sources[pairs], rows)

    def _features(
        self, found: np.ndarray, starts: np.ndarray, direct: np.ndarray, inverse: np.ndarray
    ) -> np.ndarray:
        """One row for each pair, with the columns of FEATURES."""
        first, counts = starts[:-1], np.diff(starts)
        source, target = self.source_sums, self.target_sums
        columns = [
            np.log(direct),
            np.log(inverse),
            np.maximum.reduceat(_over(target.lexical, found, "target"), first),
            np.maximum.reduceat(_over(source.lexical, found, "source"), first),
            1 / counts,
            np.add.reduceat(_over(source.unlinked, found, "source"), first) / counts,
            np.add.reduceat(_over(target.unlinked, found, "target"), first) / counts,
            np.add.reduceat(self.domain[found["target"]], first) / counts,
        ]
        return np.stack(columns, axis=1, dtype=np.float32)

    def _prune(
        self, sources: np.ndarray, examples: np.ndarray, counts: np.ndarray, features: np.ndarray
    ) -> np.ndarray:
        """The pairs to keep: each source phrase's best, in order."""
        faithful = _over(self.source_sums.content, examples, "source") == _over(
            self.target_sums.content, examples, "target"
        )
        pairs = np.flatnonzero(faithful | (counts >= CHANGED_CONTENT_COUNT))
        quality = features[:, 0] + 0.3 * (features[:, 1] + features[:, 2] + features[:, 3])
        cost = np.rint(-quality[pairs] / SCORE_UNIT).astype(np.int64)
        pairs = pairs[np.argsort((sources[pairs].astype(np.int64) << 32) + cost, kind="stable")]
        starts = _group_starts(sources[pairs])
        ranks = np.arange(len(pairs)) - np.repeat(starts[:-1], np.diff(starts))
        return pairs[ranks < self.settings.max_translations]
