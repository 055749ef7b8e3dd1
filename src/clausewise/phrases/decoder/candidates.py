"""The n-best list of a sentence as arrays, pooled over its inputs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clausewise.corpus.ragged import join_offsets, offsets_of, select_rows
from clausewise.phrases.decoder.nbest import Derivations
from clausewise.phrases.decoder.options import LINKS, OUTPUT_WORD, Options
from clausewise.phrases.inputs import Input, Option, Segment, Translation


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


@dataclass(frozen=True)
class Decoded:
    """The derivations of one input."""

    source: Input
    options: Options
    given: list[Option]  # the last of the options, which are not from the table
    derivations: Derivations

    def outputs(self) -> Outputs:
        spans, steps = self.options.spans, self.derivations.options
        token_offsets = np.concatenate([[0], spans["end_token"]])
        by_phrase, tokens = select_rows(token_offsets, steps[steps >= 0])
        offsets = by_phrase[offsets_of((steps >= 0).sum(axis=1))]
        return Outputs(offsets, self.options.tokens[tokens, OUTPUT_WORD])

    def segments(self, derivation: int, vocabulary: list[str]) -> tuple[Segment, ...]:
        spans, steps = self.options.spans, self.derivations.options[derivation]
        first_given = len(spans) - len(self.given)
        segments = []
        for option in steps[steps >= 0].tolist():
            start, end, first_token, end_token = spans[option].tolist()
            if option >= first_given:
                words = tuple(self.given[option - first_given].words)
            else:
                numbers = self.options.tokens[first_token:end_token, OUTPUT_WORD]
                words = tuple(vocabulary[number] for number in numbers.tolist())
            segments.append(Segment(start, end, words))
        return tuple(segments)

    def links(self, derivation: int) -> tuple[tuple[int, int], ...]:
        steps = self.derivations.options[derivation]
        words = [
            (start, end, bits)
            for start, end, first_token, end_token in self.options.spans[steps[steps >= 0]].tolist()
            for bits in self.options.tokens[first_token:end_token, LINKS].tolist()
        ]
        links = [
            (position, place)
            for place, (start, end, bits) in enumerate(words)
            for position in range(start, end)
            if bits >> (position - start) & 1
        ]
        return tuple(sorted(links))


@dataclass(frozen=True)
class Candidates:
    """The pooled translations of a sentence's inputs: distinct, and best first."""

    decoded: list[Decoded]
    origins: np.ndarray  # each candidate's input and derivation
    features: np.ndarray
    scores: np.ndarray

    @cached_property
    def outputs(self) -> Outputs:
        offsets, words = zip(*(part.outputs() for part in self.decoded), strict=True)
        firsts = offsets_of([len(own) - 1 for own in offsets])
        rows = firsts[self.origins[:, 0]] + self.origins[:, 1]
        return Outputs(join_offsets(offsets), np.concatenate(words)).select(rows)

    def select(self, rows: np.ndarray) -> "Candidates":
        return Candidates(self.decoded, self.origins[rows], self.features[rows], self.scores[rows])

    def translations(self, vocabulary: list[str], feature_names: list[str]) -> list[Translation]:
        return [
            Translation(
                self.decoded[index].source,
                self.decoded[index].segments(derivation, vocabulary),
                dict(zip(feature_names, self.features[row].tolist(), strict=True)),
                float(self.scores[row]),
                self.decoded[index].links(derivation),
            )
            for row, (index, derivation) in enumerate(self.origins.tolist())
        ]


def weighted(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row's score, summed in order so as not to depend on BLAS or on unused features."""
    return (features * weights).cumsum(axis=1)[:, -1]


def pool(decoded: list[Decoded], weights: np.ndarray, n_best: int) -> Candidates:
    """The `n_best` best distinct translations among those of a sentence's inputs."""
    origins = [
        (index, derivation)
        for index, part in enumerate(decoded)
        for derivation in range(len(part.derivations.options))
    ]
    if not origins:
        raise ValueError("the walls and forced options leave no way to translate the input")
    features = np.concatenate([part.derivations.features for part in decoded])
    found = Candidates(decoded, np.array(origins), features, weighted(features, weights))
    rows = np.argsort(-found.scores, kind="stable")
    if len(decoded) > 1 < n_best:  # the derivations of one input differ already
        keys, distinct = found.outputs.keys(), dict[bytes, int]()
        for row in rows.tolist():
            distinct.setdefault(keys[row], row)
        rows = np.array(list(distinct.values()))
    return found.select(rows[:n_best])
