"""An n-best list as arrays, which is how tuning reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clausewise.corpus.ragged import offsets_of, select_rows
from clausewise.phrases.decoder.nbest import Derivations
from clausewise.phrases.decoder.options import END_TOKEN, FIRST_TOKEN, OUTPUT_WORD, Options
from clausewise.phrases.inputs import Input, Option, Segment


class Outputs(NamedTuple):
    """Word sequences, numbered as the phrase table numbers them."""

    offsets: np.ndarray
    words: np.ndarray

    def select(self, rows: np.ndarray) -> "Outputs":
        offsets, words = select_rows(self.offsets, rows)
        return Outputs(offsets, self.words[words])

    def keys(self) -> list[bytes]:
        data, bounds = self.words.tobytes(), (self.offsets * self.words.itemsize).tolist()
        return [data[start:end] for start, end in pairwise(bounds)]


def join_outputs(parts: Sequence[Outputs]) -> Outputs:
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    return Outputs(offsets_of(lengths), np.concatenate([part.words for part in parts]))


@dataclass(frozen=True)
class Decoded:
    """The derivations of one input."""

    source: Input
    options: Options
    given: list[Option]  # the last of the options, which are not from the table
    derivations: Derivations

    def outputs(self) -> Outputs:
        spans, steps = self.options.spans, self.derivations.options
        token_offsets = np.concatenate([[0], spans[:, END_TOKEN]])
        by_phrase, tokens = select_rows(token_offsets, steps[steps >= 0])
        offsets = by_phrase[offsets_of((steps >= 0).sum(axis=1))]
        return Outputs(offsets, self.options.tokens[tokens, OUTPUT_WORD])

    def segments(self, derivation: int, vocabulary: list[str]) -> tuple[Segment, ...]:
        spans, steps = self.options.spans, self.derivations.options[derivation]
        first_given = len(spans) - len(self.given)
        segments = []
        for option in steps[steps >= 0].tolist():
            span = spans[option].tolist()
            if option >= first_given:
                words = tuple(self.given[option - first_given].words)
            else:
                numbers = self.options.tokens[span[FIRST_TOKEN] : span[END_TOKEN], OUTPUT_WORD]
                words = tuple(vocabulary[number] for number in numbers.tolist())
            segments.append(Segment(span[0], span[1], words))
        return tuple(segments)


@dataclass(frozen=True)
class Candidates:
    """The pooled translations of a sentence's inputs: distinct, and best first."""

    decoded: list[Decoded]
    origins: np.ndarray  # each candidate's input and derivation
    outputs: Outputs
    features: np.ndarray
    scores: np.ndarray


def weighted(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The product, summed in order: the result must not depend on BLAS or on unused features."""
    scores = np.zeros(len(features))
    for column in np.flatnonzero(weights).tolist():
        scores += features[:, column] * weights[column]
    return scores


def pool(decoded: list[Decoded], weights: np.ndarray, n_best: int) -> Candidates:
    origins = [
        (index, derivation)
        for index, part in enumerate(decoded)
        for derivation in range(len(part.derivations.options))
    ]
    if not origins:
        raise ValueError("the walls and forced options leave no way to translate the input")
    features = np.concatenate([part.derivations.features for part in decoded])
    outputs, scores = (
        join_outputs([part.outputs() for part in decoded]),
        weighted(features, weights),
    )
    keys = outputs.keys()
    distinct: dict[bytes, int] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        distinct.setdefault(keys[row], row)
    rows = np.array(list(distinct.values())[:n_best])
    return Candidates(
        decoded, np.array(origins)[rows], outputs.select(rows), features[rows], scores[rows]
    )
