"""What the search knows before it starts: weighted options, and estimates of the future cost."""

from typing import NamedTuple

import numpy as np

from clausewise.phrases.decoder.options import (
    END,
    END_TOKEN,
    FIRST_TOKEN,
    LANGUAGE_MODELS,
    START,
    STREAMS,
    Options,
)
from clausewise.phrases.lm.language_model import NATURAL_LOG_UNIT, NO_CONTEXT, advance
from clausewise.phrases.table.extraction import ORIENTATIONS
from clausewise.runtime.kernels import int64, lean_kernel, lean_step

# The features that depend on a phrase's context. They come first in every feature vector.
CONTEXT_FEATURES = (
    *LANGUAGE_MODELS,
    "distortion",
    "precedence",
    *(f"{direction}_{kind}" for direction in ("previous", "next") for kind in ORIENTATIONS),
)
KINDS = len(ORIENTATIONS)
DISTORTION, PRECEDENCE, PREVIOUS_ORIENTATION = STREAMS, STREAMS + 1, STREAMS + 2
NEXT_ORIENTATION = PREVIOUS_ORIENTATION + KINDS
OPTION_FEATURES = NEXT_ORIENTATION + KINDS

# The columns of `Problem.scores`. Monotone orientations are part of OWN_SCORE, so the columns from
# REORDERING on hold what each orientation adds to that.
OWN_SCORE, ESTIMATE, REORDERING = 0, 1, 2
CACHE_BITS = 15
NONE = -1


class Models(NamedTuple):
    """The language models, a cache of their answers, and the feature weights."""

    nodes: tuple[np.ndarray, np.ndarray, np.ndarray]
    in_use: np.ndarray  # the streams to score
    cache: np.ndarray  # [stream, slot] holds state, word, score and next state
    weights: np.ndarray


def new_cache() -> np.ndarray:
    return np.full((STREAMS, 1 << CACHE_BITS, 4), NONE, np.int32)


class Problem(NamedTuple):
    spans: np.ndarray
    tokens: np.ndarray
    scores: np.ndarray
    best_option: np.ndarray  # [start, length]
    next_option: np.ndarray  # the next best on the same span
    future: np.ndarray  # [start, length]: the best score of a gap; length 0 is the whole rest
    zone_ends: np.ndarray
    precedence: np.ndarray  # empty if the input has none
    distortion_limit: int
    fragment: bool


def new_problem(
    options: Options,
    zone_ends: np.ndarray,
    precedence: np.ndarray | None,
    distortion_limit: int,
    fragment: bool,
) -> Problem:
    """A problem whose scores `prepare` has yet to fill in."""
    size, spans = len(zone_ends), options.spans
    longest = int((spans[:, END] - spans[:, START]).max(initial=1))
    return Problem(
        spans,
        options.tokens,
        np.empty((len(spans), REORDERING + 2 * KINDS), np.float64),
        np.full((size, longest + 1), NONE, np.int64),
        np.empty(len(spans), np.int64),
        np.full((size + 1, distortion_limit + 1), -np.inf),
        zone_ends,
        np.array(np.zeros((0, 0)) if precedence is None else precedence, np.float64, order="C"),
        distortion_limit,
        fragment,
    )


@lean_step
def score_word(models: Models, stream: int, state: int, word: int) -> tuple[int, int]:
    """`advance`, remembered: the search asks the same few questions many times."""
    cache = models.cache
    slot = ((state * 0x9E3779B1 + word) * 0x85EBCA6B >> 20) & ((1 << CACHE_BITS) - 1)
    if cache[stream, slot, 0] != state or cache[stream, slot, 1] != word:
        cache[stream, slot, 0], cache[stream, slot, 1] = state, word
        cache[stream, slot, 2], cache[stream, slot, 3] = advance(models.nodes[stream], state, word)
    return int64(cache[stream, slot, 2]), int64(cache[stream, slot, 3])


@lean_step
def score_phrase(
    models: Models, stream: int, state: int, tokens: np.ndarray, first: int, end: int
) -> tuple[float, int]:
    """The natural log probability of a run of tokens, and the state after it."""
    total = 0
    for token in range(first, end):
        score, state = score_word(models, stream, state, int64(tokens[token, stream]))
        total += score
    return total * NATURAL_LOG_UNIT, state


@lean_kernel
def prepare(problem: Problem, options: Options, models: Models) -> None:
    """Weigh the options, rank them within each span, and estimate the future."""
    spans, scores, weights = problem.spans, problem.scores, models.weights
    # Backwards, because table entries come best first: most then go to the head of their list.
    for option in range(len(spans) - 1, -1, -1):
        own = 0.0
        for column in range(options.features.shape[1]):
            own += weights[OPTION_FEATURES + column] * options.features[option, column]
        for first in range(0, 2 * KINDS, KINDS):
            monotone = weights[PREVIOUS_ORIENTATION + first] * options.orientations[option, first]
            own += monotone
            for kind in range(first, first + KINDS):
                weighted = weights[PREVIOUS_ORIENTATION + kind] * options.orientations[option, kind]
                scores[option, REORDERING + kind] = weighted - monotone
        scores[option, OWN_SCORE] = own
        for stream in models.in_use:
            first, end = spans[option, FIRST_TOKEN], spans[option, END_TOKEN]
            alone = score_phrase(models, stream, int64(NO_CONTEXT), problem.tokens, first, end)
            own += weights[stream] * alone[0]
        scores[option, ESTIMATE] = own
        _rank(problem, option)
    _estimate_future(problem)


@lean_step
def _rank(problem: Problem, option: int) -> None:
    start = problem.spans[option, START]
    length = problem.spans[option, END] - start
    better, worse = NONE, problem.best_option[start, length]
    while worse != NONE and problem.scores[worse, ESTIMATE] > problem.scores[option, ESTIMATE]:
        better, worse = worse, problem.next_option[worse]
    problem.next_option[option] = worse
    if better == NONE:
        problem.best_option[start, length] = option
    else:
        problem.next_option[better] = option


@lean_step
def _estimate_future(problem: Problem) -> None:
    """future(span) = max over its first phrase of estimate(phrase) + future(the rest)."""
    future, size = problem.future, len(problem.zone_ends)
    future[size, 0] = 0.0
    for start in range(size - 1, -1, -1):
        for length in range(1, min(problem.best_option.shape[1], size - start + 1)):
            option = problem.best_option[start, length]
            if option == NONE or start + length > problem.zone_ends[start]:
                continue
            score = problem.scores[option, ESTIMATE]
            future[start, 0] = max(future[start, 0], score + future[start + length, 0])
            for gap in range(length, future.shape[1]):
                rest = future[start + length, gap - length] if gap > length else 0.0
                future[start, gap] = max(future[start, gap], score + rest)
