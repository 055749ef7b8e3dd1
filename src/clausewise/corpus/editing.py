"""One predicate or role changed. Words count through the whole corpus."""

from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans


def with_sense(corpus: RoleCorpus, word: int, sense: str) -> RoleCorpus:
    """The word as a predicate with this sense. One that it was already keeps its arguments."""
    at = int(np.searchsorted(corpus.predicates, word))
    if word in corpus.predicates[at : at + 1]:
        senses = corpus.senses.changed(np.array([at]), Column.constant(sense, 1))
        return replace(corpus, senses=senses.compacted())
    spans = corpus.predicate_spans
    return replace(
        corpus,
        predicates=np.insert(corpus.predicates, at, word),
        senses=_inserted(corpus.senses, at, sense),
        argument_offsets=np.insert(corpus.argument_offsets, at, corpus.argument_offsets[at]),
        predicate_spans=None if spans is None else np.insert(spans, at, [word, word + 1], axis=0),
        layout=Layout.UP_ENGLISH if corpus.layout == Layout.CONLLU else corpus.layout,
    )


def with_role(
    corpus: RoleCorpus, frame: int, word: int, role: str, span: tuple[int, int] | None
) -> RoleCorpus:
    """The word with this role and no other under predicate number `frame`."""
    old = (corpus.predicate_of == frame) & (corpus.arguments == word)
    if span is not None:
        corpus = replace(corpus, spans=argument_spans(corpus))
    elif corpus.spans is not None and old.any():
        span = corpus.spans[old.argmax()]
    corpus = corpus.select_arguments(~old)
    offsets, spans, confidence = corpus.argument_offsets, corpus.spans, corpus.confidence
    at = int(offsets[frame] + (corpus.arguments[offsets[frame] : offsets[frame + 1]] < word).sum())
    corpus = replace(
        corpus,
        argument_offsets=offsets + (np.arange(len(offsets)) > frame),
        arguments=np.insert(corpus.arguments, at, word),
        roles=_inserted(corpus.roles, at, role),
        spans=None,
        bare_spans=None if corpus.bare_spans is None else np.insert(corpus.bare_spans, at, False),
        confidence=None if confidence is None else np.insert(confidence, at, np.nan),
    )
    if spans is None:
        return corpus
    stated = argument_spans(corpus)[at] if span is None else span
    return replace(corpus, spans=np.insert(spans, at, stated, axis=0))


def _inserted(column: Column, at: int, label: str) -> Column:
    longer = Column.concatenate([column, Column.constant(label, 1)])
    return longer.take(np.insert(np.arange(len(column)), at, len(column))).compacted()
