"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998)."""

from dataclasses import dataclass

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


@dataclass
class _CountedLevel:
    prefixes: np.ndarray
    words: np.ndarray
    suffixes: np.ndarray  # numbered in the level before
    counts: np.ndarray  # below the highest order: the number of distinct words to the left
    kept: np.ndarray


def discounts(counts: np.ndarray) -> np.ndarray:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    having = np.bincount(np.minimum(counts, 5), minlength=6)[1:5].astype(float)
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
) -> list[_CountedLevel]:
    levels: list[_CountedLevel] = []
    shorter_at = words
    for length, level in enumerate(ngram_levels(words, offsets, size, order), 1):
        suffixes = np.zeros(len(level.words), np.int32)
        kept = np.ones(len(level.words), bool)
        if levels:
            fits = np.flatnonzero(level.starting_at >= 0)
            suffixes[level.starting_at[fits]] = shorter_at[fits + 1]
            # Only n-grams that begin a sentence have nothing to their left. They keep their count.
            contexts = np.bincount(suffixes, minlength=len(levels[-1].words))
            levels[-1].counts[contexts > 0] = contexts[contexts > 0]
            if prune_from is not None and length >= prune_from:
                kept = level.counts > 1
        levels.append(_CountedLevel(level.prefixes, level.words, suffixes, level.counts, kept))
        shorter_at = level.starting_at
    levels[0].counts[BEGIN] = 0
    return levels


def _interpolate(levels: list[_CountedLevel]) -> list[Ngrams]:
    """p(w | h) = (c(hw) - D) / c(h) + backoff(h) p(w | h without its first word)."""
    result: list[Ngrams] = []
    lower = np.array([1 / (len(levels[0].words) - 1)])  # uniform over all but BEGIN
    lower_kept = np.ones(1, bool)
    lower_start = NO_CONTEXT
    while levels:
        level = levels.pop(0)
        discounted = level.counts - discounts(level.counts)[np.minimum(level.counts, 3)]
        discounted *= level.kept
        totals = np.maximum(np.bincount(level.prefixes, level.counts, len(lower)), 1)
        backoffs = 1 - np.bincount(level.prefixes, discounted, len(lower)) / totals
        probabilities = discounted / totals[level.prefixes]
        probabilities += backoffs[level.prefixes] * lower[level.suffixes]
        log_probabilities = np.log10(probabilities[level.kept]).astype(np.float32)
        if result:
            result[-1].backoffs[:] = np.log10(backoffs[lower_kept])
        else:
            log_probabilities[BEGIN] = -np.inf
        renumbered = np.cumsum(lower_kept, dtype=np.int32) - 1
        result.append(
            Ngrams(
                renumbered[level.prefixes[level.kept]],
                level.words[level.kept],
                lower_start + renumbered[level.suffixes[level.kept]],
                log_probabilities,
                np.zeros(len(log_probabilities), np.float32),
            )
        )
        lower_start += int(lower_kept.sum())
        lower, lower_kept = probabilities, level.kept
    return result
