"""An input's hints, demands and guards. Each adds to a feature of the options that it concerns."""

from collections.abc import Mapping

import numpy as np

from clausewise.phrases.decoder.options import LINKS, OUTPUT_WORD, Options
from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.runtime.kernels import lean_kernel, lean_step

_HINT = np.dtype([("position", int), ("word", int), ("value", float), ("column", int)])
_NO_WORDS = np.empty(0, np.int32)


def apply_rules(
    table: PhraseTable,
    source: Input,
    options: Options,
    given: list[Option],
    columns: Mapping[str, int],
) -> None:
    """Add to the features of the options, of which `given` are the last."""
    spans, tokens, features = options.spans, options.tokens, options.features
    if source.hints:
        hints = [(at, table.word_number(w), value, columns[f]) for at, w, value, f in source.hints]
        _hint(spans, tokens, features, np.array(hints, _HINT))
    if not (source.demands or source.guards):
        return
    bound = np.ones(len(spans), bool)
    bound[len(spans) - len(given) :] = [not option.forced for option in given]
    breaches = np.empty(len(spans), bool)
    for position, words, feature in source.demands:
        numbers = _NO_WORDS if words is None else table.numbered(words)
        _unmet(spans, tokens, position, numbers, words is None, breaches)
        features[:, columns[feature]] += breaches & bound
    for guarded, licences, feature in source.guards:
        _unlicensed(spans, tokens, np.array(licences, np.int64), table.numbered(guarded), breaches)
        features[:, columns[feature]] += breaches & bound


@lean_kernel
def _hint(spans: np.ndarray, tokens: np.ndarray, features: np.ndarray, hints: np.ndarray) -> None:
    """Add each hint's value to the options that cover its position and output its word."""
    for row, span in enumerate(spans):
        for hint in hints:
            if span.start <= hint.position < span.end:
                for token in range(span.first_token, span.end_token):
                    if tokens[token, OUTPUT_WORD] == hint.word:
                        features[row, hint.column] += hint.value
                        break


@lean_step
def _outputs_one_of(span: np.record, tokens: np.ndarray, words: np.ndarray) -> bool:
    """Whether an option has one of the words, which are sorted."""
    for token in range(span.first_token, span.end_token if len(words) else 0):
        low, size = 0, len(words)
        while size > 1:
            low += (size >> 1) * (words[low + (size >> 1)] <= tokens[token, OUTPUT_WORD])
            size -= size >> 1
        if words[low] == tokens[token, OUTPUT_WORD]:
            return True
    return False


@lean_kernel
def _unmet(
    spans: np.ndarray,
    tokens: np.ndarray,
    position: int,
    words: np.ndarray,
    link_will_do: bool,
    breaches: np.ndarray,
) -> None:
    """Mark the options that cover a position, but do not meet its demand."""
    for row, span in enumerate(spans):
        unmet = span.start <= position < span.end and not _outputs_one_of(span, tokens, words)
        for token in range(span.first_token, span.end_token if unmet and link_will_do else 0):
            unmet &= not tokens[token, LINKS] >> min(position - span.start, 31) & 1
        breaches[row] = unmet


@lean_kernel
def _unlicensed(
    spans: np.ndarray,
    tokens: np.ndarray,
    licences: np.ndarray,
    words: np.ndarray,
    breaches: np.ndarray,
) -> None:
    """Mark the options that output one of the words, and cover none of the licences."""
    for row, span in enumerate(spans):
        breaches[row] = _outputs_one_of(span, tokens, words)
        for position in licences:
            breaches[row] &= not span.start <= position < span.end
