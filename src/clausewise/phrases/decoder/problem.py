"""What the search knows before it starts: weighted options, and estimates of the future cost."""

from typing import NamedTuple

import numpy as np

from clausewise.phrases.decoder.options import LANGUAGE_MODELS, STREAMS, Options, zone_ends
from clausewise.phrases.inputs import Input
from clausewise.phrases.lm.language_model import (
    NATURAL_LOG_UNIT,
    NO_CONTEXT,
    Automaton,
    advance,
    expect,
)
from clausewise.phrases.table.extraction import ORIENTATIONS
from clausewise.runtime.kernels import inline_kernel, int64, lean_kernel, lean_step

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
NONE = -1

# An option's weighted scores. Monotone orientations are part of `own_score`, so `reordering` holds
# what each orientation adds to that. `next_best` is the next option on the same span.
_RANKED = np.dtype(
    [
        ("own_score", float),
        ("estimate", float),
        ("reordering", float, 2 * KINDS),
        ("next_best", int),
    ]
)


class Scorers(NamedTuple):
    """The language models, and the feature weights."""

    models: tuple[Automaton, ...]  # of each stream
    in_use: np.ndarray  # the streams to score
    weights: np.ndarray


class Problem(NamedTuple):
    """One input, as the search reads it."""

    spans: np.ndarray
    tokens: np.ndarray
    ranked: np.ndarray
    best_option: np.ndarray  # [start, length]
    future: np.ndarray  # [start, length]: the best score of a gap; length 0 is the whole rest
    zone_ends: np.ndarray
    precedence: np.ndarray  # empty if the input has none; -inf where a word is pinned
    distortion_limit: int
    fragment: bool


def new_problem(source: Input, options: Options, scorers: Scorers, limit: int) -> Problem:
    """The problem of translating an input with these options, within a distortion limit."""
    size, spans = len(source.words), options.spans
    longest = int((spans["end"] - spans["start"]).max(initial=1))
    precedence = np.zeros((size, size) if source.pinned else (0, 0))
    if source.precedence is not None:
        precedence = np.array(source.precedence, np.float64, order="C")
    for earlier, later in source.pinned:
        precedence[later, earlier] = -np.inf
    problem = Problem(
        spans,
        options.tokens,
        np.empty(len(spans), _RANKED),
        np.full((size, longest + 1), NONE, np.int64),
        np.full((size + 1, limit + 1), -np.inf),
        zone_ends(source),
        precedence,
        limit,
        source.fragment,
    )
    _weigh(problem, options, scorers)
    return problem


@inline_kernel
def expect_option(problem: Problem, scorers: Scorers, states: np.ndarray, option: int) -> None:
    """Start loading what it takes to score an option's first word after these states."""
    span = problem.spans[option]
    if span.first_token < span.end_token:
        for stream in scorers.in_use:
            word = int64(problem.tokens[span.first_token, stream])
            expect(scorers.models[stream], states[stream], word)


@inline_kernel
def score_phrase(
    model: Automaton, stream: int, state: int, tokens: np.ndarray, span: np.record
) -> tuple[float, int]:
    """The natural log probability of an option's tokens, and the state after them."""
    total = 0
    for token in range(span.first_token, span.end_token):
        score, state = advance(model, int64(state), int64(tokens[token, stream]))
        total += score
    return total * NATURAL_LOG_UNIT, state


@lean_kernel
def _weigh(problem: Problem, options: Options, scorers: Scorers) -> None:
    """Weigh the options, rank them within each span, and estimate the future cost.

    estimate = weights · own features + weights · the words' log probabilities with no context.
    """
    weights = scorers.weights
    tokens = problem.tokens
    for stream in scorers.in_use:
        model = scorers.models[stream]
        for token in range(1, len(tokens)):
            expect(model, int64(tokens[token - 1, stream]), int64(tokens[token, stream]))
    # Backwards, because table entries come best first: most then go to the head of their list.
    for option in range(len(problem.spans) - 1, -1, -1):
        span, ranked, own = problem.spans[option], problem.ranked[option], 0.0
        for column in range(options.features.shape[1]):
            own += weights[OPTION_FEATURES + column] * options.features[option, column]
        for first in range(0, 2 * KINDS, KINDS):
            monotone = weights[PREVIOUS_ORIENTATION + first] * options.orientations[option, first]
            own += monotone
            for kind in range(first, first + KINDS):
                weighted = weights[PREVIOUS_ORIENTATION + kind] * options.orientations[option, kind]
                ranked.reordering[kind] = weighted - monotone
        ranked.own_score = ranked.estimate = own
        for stream in scorers.in_use:
            alone = score_phrase(scorers.models[stream], stream, int64(NO_CONTEXT), tokens, span)
            ranked.estimate += weights[stream] * alone[0]
        _rank(problem, option)
    _estimate_future(problem)


@lean_step
def _rank(problem: Problem, option: int) -> None:
    """Insert an option into its span's list, which is in order of estimate."""
    span, ranked = problem.spans[option], problem.ranked
    better, worse = NONE, problem.best_option[span.start, span.end - span.start]
    while worse != NONE and ranked[worse].estimate > ranked[option].estimate:
        better, worse = worse, ranked[worse].next_best
    ranked[option].next_best = worse
    if better == NONE:
        problem.best_option[span.start, span.end - span.start] = option
    else:
        ranked[better].next_best = option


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
            score = problem.ranked[option].estimate
            future[start, 0] = max(future[start, 0], score + future[start + length, 0])
            for gap in range(length, future.shape[1]):
                rest = future[start + length, gap - length] if gap > length else 0.0
                future[start, gap] = max(future[start, gap], score + rest)
