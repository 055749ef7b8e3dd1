"""The one decoder behind every system: inputs in, n-best translations out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain
from typing import Self, TypeVar

import numpy as np

from clausewise.phrases.decoder.candidates import Candidates, Decoded, pool
from clausewise.phrases.decoder.nbest import best_derivations
from clausewise.phrases.decoder.options import (
    BILINGUAL_STREAM,
    COUNT_FEATURES,
    LANGUAGE_MODELS,
    OUTPUT_WORD,
    STREAMS,
    collect,
)
from clausewise.phrases.decoder.problem import (
    CONTEXT_FEATURES,
    OPTION_FEATURES,
    Scorers,
    new_problem,
)
from clausewise.phrases.decoder.rules import apply_rules
from clausewise.phrases.decoder.search import search
from clausewise.phrases.inputs import VIOLATION_WEIGHT, VIOLATIONS, Input, Translation
from clausewise.phrases.lm.language_model import Automaton
from clausewise.phrases.lm.target_models import TargetModels
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.runtime.threads import thread_map
from clausewise.settings.methods import MAX_DISTORTION_LIMIT, Search

Result = TypeVar("Result")
_CHUNK_SENTENCES = 50


@dataclass(frozen=True)
class SearchSettings(Search):
    """The search's limits, and the beam's width in the language models' log probability."""

    beam: float = 16.0

    def __post_init__(self) -> None:
        if self.pop_limit < 1 or not 0 <= self.distortion_limit <= MAX_DISTORTION_LIMIT:
            raise ValueError(
                f"pop_limit must be positive, and distortion_limit 0 to {MAX_DISTORTION_LIMIT}"
            )


class Decoder:
    """A phrase-based decoder: language models, a phrase table and the weights of their features.

    A feature with no weight counts for nothing, and its model is not consulted.
    """

    def __init__(
        self,
        target: TargetModels,
        table: PhraseTable,
        weights: Mapping[str, float],
        settings: SearchSettings | None = None,
    ) -> None:
        self.target, self.table = target, table
        self.weights, self.settings = dict(weights), settings or SearchSettings()
        self._streams = target.encode(table.target_vocabulary)

    def reweighted(self, weights: Mapping[str, float]) -> Self:
        other = copy(self)
        other.weights = dict(weights)
        return other

    def feature_names(self, sentences: Iterable[Sequence[Input]]) -> list[str]:
        """The columns of the feature vectors when these sentences are decoded."""
        own = [*CONTEXT_FEATURES, *COUNT_FEATURES, *self.table.feature_names]
        return own + sorted(named_features(sentences) - set(own))

    def translate(
        self, sentences: Sequence[Sequence[Input]], n_best: int = 1, threads: int = 1
    ) -> list[list[Translation]]:
        """For each sentence, the best distinct translations of all its inputs together."""
        names = self.feature_names(sentences)

        def finish(_: int, found: Candidates) -> list[Translation]:
            return found.translations(self.table.target_vocabulary, names)

        return self.decode(sentences, n_best, finish, threads)

    def decode(
        self,
        sentences: Sequence[Sequence[Input]],
        n_best: int,
        use: Callable[[int, Candidates], Result],
        threads: int = 1,
    ) -> list[Result]:
        """What `use` makes of each sentence's number and candidates, which are too big to keep."""
        names = self.feature_names(sentences)
        known = self.weights | {VIOLATIONS: VIOLATION_WEIGHT}
        weights = np.array([known.get(name, 0.0) for name in names])
        in_use = np.array([s for s in range(STREAMS) if names[s] in self.weights], np.int64)
        scorers = Scorers(self._models(), in_use, weights)
        columns = {name: column for column, name in enumerate(names[OPTION_FEATURES:])}

        def decode_chunk(first: int) -> list[Result]:
            results = []
            for index in range(first, min(first + _CHUNK_SENTENCES, len(sentences))):
                decoded = [self._decode(s, scorers, columns, n_best) for s in sentences[index]]
                results.append(use(index, pool(decoded, weights, n_best)))
            return results

        chunks = thread_map(decode_chunk, range(0, len(sentences), _CHUNK_SENTENCES), threads)
        return list(chain.from_iterable(chunks))

    def _models(self) -> tuple[Automaton, ...]:
        """Each stream's model. The words' stands in for any that is absent or has no weight."""
        words, classes = self.target.words, self.target.classes
        models = zip(LANGUAGE_MODELS, (words, classes, self.table.bilingual_model), strict=True)
        return tuple(
            ((name in self.weights and model) or words).automaton for name, model in models
        )

    def _decode(
        self, source: Input, scorers: Scorers, columns: Mapping[str, int], n_best: int
    ) -> Decoded:
        options, given = collect(self.table, source, columns)
        apply_rules(self.table, source, options, given, columns)
        given_words = [word.lower() for option in given for word in option.words]
        tokens, from_table = options.tokens, len(options.tokens) - len(given_words)
        table_words = tokens[:from_table, OUTPUT_WORD]
        tokens[:from_table, :BILINGUAL_STREAM] = self._streams.take(table_words, 0)
        tokens[from_table:, :BILINGUAL_STREAM] = self.target.encode(given_words)

        settings = self.settings
        problem = new_problem(source, options, scorers, settings.distortion_limit)
        beam = settings.beam * float(np.abs(scorers.weights[:STREAMS]).sum() or np.inf)
        arcs, last = search(problem, scorers, settings.pop_limit, beam)
        derivations = best_derivations(problem, options, arcs, last, n_best)
        for name, value in source.features.items():
            derivations.features[:, OPTION_FEATURES + columns[name]] += value
        return Decoded(source, options, given, derivations)


def named_features(sentences: Iterable[Sequence[Input]]) -> set[str]:
    """The features that the inputs bring with them."""
    names: set[str] = set()
    for source in chain.from_iterable(sentences):
        names.update(source.features, *(option.features for option in source.options))
        for rules in (source.hints, source.demands, source.guards):
            names.update(rule.feature for rule in rules)
        if source.precedence is not None:
            names.add("precedence")
    return names
