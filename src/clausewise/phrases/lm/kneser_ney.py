"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.language_model import (
    BEGIN,
    END,
    MARKERS,
    NO_CONTEXT,
    LanguageModel,
    Ngrams,
)
from clausewise.phrases.lm.ngrams import ngram_levels
from clausewise.settings.methods import LanguageModelSettings

# For corpora too small or too regular to estimate discounts from.
FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


class _CountedLevel(NamedTuple):
    prefixes: np.ndarray
    words: np.ndarray
    suffixes: np.ndarray  # numbered in the level before
    counts: np.ndarray  # below the highest order: the number of distinct words to the left
    kept: np.ndarray


def discounts(counts: np.ndarray) -> np.ndarray:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    having = np.array([np.count_nonzero(counts == count) for count in range(1, 5)], float)
    if not having[:3].all():
        return FALLBACK_DISCOUNTS
    ratio = having[0] / (having[0] + 2 * having[1])
    count = np.arange(1, 4)
    amounts = count - (count + 1) * ratio * having[1:] / having[:3]
    if (amounts <= 0).any() or (amounts >= count).any():
        return FALLBACK_DISCOUNTS
    return np.concatenate([[0.0], amounts])


def estimate(
    text: Tokens, order: int = LanguageModelSettings.order, prune_from: int | None = None
) -> LanguageModel:
    """The model of a text. N-grams of `prune_from` or more words that occur once are dropped."""
    levels = estimate_ngrams(
        text.words.ids, text.offsets, len(text.words.vocabulary), order, prune_from
    )
    return LanguageModel.from_ngrams(list(text.words.vocabulary), levels)


def estimate_ngrams(
    words: np.ndarray, offsets: np.ndarray, size: int, order: int, prune_from: int | None
) -> list[Ngrams]:
    """The levels of a model of words numbered from 0 to `size`."""
    padded_offsets = offsets + 2 * np.arange(len(offsets))
    padded = np.full(padded_offsets[-1], -1, np.int32)
    padded[padded_offsets[:-1]] = BEGIN
    padded[padded_offsets[1:] - 1] = END
    padded[padded < 0] = words + MARKERS
    return _interpolate(_count(padded, padded_offsets, size + MARKERS, order, prune_from))


def _count(
    words: np.ndarray, offsets: np.ndarray, size: int, order: int, prune_from: int | None
) -> Iterator[_CountedLevel]:
    """Each level, as soon as the next has settled its counts."""
    levels = ngram_levels(words, offsets, size, order)
    prefixes, last_words, counts, shorter_at = next(levels)
    counts[BEGIN] = 0
    shorter = _CountedLevel(prefixes, last_words, prefixes, counts, np.ones(size, bool))
    for length, (prefixes, last_words, counts, starting_at) in enumerate(levels, 2):
        suffixes = np.zeros(len(counts) + 1, np.int32)  # the last takes the places with no n-gram
        suffixes[starting_at[:-1]] = shorter_at[1:]
        suffixes, shorter_at = suffixes[:-1], starting_at
        # Only n-grams that begin a sentence have nothing to their left. They keep their count.
        shorter.counts[suffixes] = 0
        np.add.at(shorter.counts, suffixes, np.int32(1))
        yield shorter
        kept = counts > int(prune_from is not None and length >= prune_from)
        shorter = _CountedLevel(prefixes, last_words, suffixes, counts, kept)
    del shorter_at
    yield shorter


def _interpolate(levels: Iterator[_CountedLevel]) -> list[Ngrams]:
    """p(w | h) = (c(hw) - D) / c(h) + backoff(h) p(w | h without its first word)."""
    result: list[Ngrams] = []
    lower, lower_start, renumbered = np.ones(1), NO_CONTEXT, np.zeros(1, np.int32)
    for prefixes, words, suffixes, counts, kept in levels:
        taken, totals = discounts(counts), np.zeros(len(renumbered), np.int32)
        np.add.at(totals, prefixes, counts)
        if not result:
            lower /= len(words) - 1  # uniform over all but BEGIN
        prefixes, counts = prefixes[kept], counts[kept]
        probabilities = (counts - taken[np.minimum(counts, 3)]) / np.maximum(totals[prefixes], 1)
        prefixes, suffixes = renumbered[prefixes], renumbered[suffixes[kept]]
        backoffs = 1 - np.bincount(prefixes, probabilities, len(lower))
        probabilities += backoffs[prefixes] * lower[suffixes]
        log_probabilities = np.log10(probabilities).astype(np.float32)
        if result:
            result[-1].backoffs[:] = np.log10(backoffs)
        else:
            log_probabilities[BEGIN] = -np.inf
        suffixes += lower_start
        no_backoffs = np.zeros_like(log_probabilities)
        result.append(Ngrams(prefixes, words[kept], suffixes, log_probabilities, no_backoffs))
        lower_start += len(lower)
        lower, renumbered = probabilities, np.cumsum(kept, dtype=np.int32) - 1
        del totals, backoffs, counts
    return result
