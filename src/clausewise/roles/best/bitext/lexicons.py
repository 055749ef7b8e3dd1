"""The four lexicons of target words that `best` learns from the bitext."""

from collections.abc import Iterator

import numpy as np

from clausewise.roles.best.bitext.annotation_projection import AnnotationProjection
from clausewise.roles.best.bitext.factorisation import (
    Contexts,
    averaged_vectors,
    factorised_vectors,
    profile_vectors,
)
from clausewise.roles.best.lexicon import VectorLexicon
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.labeller.frames import Frames, conjunction
from clausewise.roles.labeller.words import NO_WORD, Words

_WORD_SIZE = 96  # dimensions
_FRAME_SIZE = 48
_PROFILE_SHARE = 0.003  # rarer contexts stay out of a predicate's valency


def learn_lexicons(projection: AnnotationProjection, seed: int) -> dict[str, VectorLexicon]:
    words, frames = projection.parallel.target, projection.pairs.target
    everything, predicates = np.arange(words.count), frames.predicates
    return {
        "usage": factorised_vectors(words, everything, _usage(projection), _WORD_SIZE, seed),
        "translation": _translations(projection.parallel, seed),
        "frames": factorised_vectors(words, predicates, _frames(projection), _FRAME_SIZE, seed),
        "valency": profile_vectors(words, predicates, map(_common, _valency(projection))),
    }


def _dependencies(words: Words) -> Iterator[Contexts]:
    lemma, relation, marker = map(words.attribute, ("lemma", "relation", "preposition"))
    has_head = words.tree.parent != NO_WORD
    children = np.flatnonzero(has_head & words.is_content)
    heads, link = words.tree.parent[children], conjunction(relation[children], marker[children])
    yield Contexts(children, conjunction(link, lemma[heads]))
    yield Contexts(heads, conjunction(relation[children], lemma[children]))
    yield Contexts(children, link)
    yield Contexts(heads, link)


def _monolingual(words: Words) -> Iterator[Contexts]:
    yield from _dependencies(words)
    for side in ("previous", "next"):
        yield Contexts(np.arange(words.count), words.attribute("form")[words.relative(side)[:-1]])


def _usage(projection: AnnotationProjection) -> Iterator[Contexts]:
    """A word's own contexts, and its translation with the contexts and role of that."""
    parallel = projection.parallel
    yield from _monolingual(parallel.target)
    for sources, hashes in _dependencies(parallel.source):
        targets = projection.translation[sources]
        yield Contexts(targets[targets != NO_WORD], hashes[targets != NO_WORD])
    yield Contexts(parallel.target_ends, parallel.source.attribute("lemma")[parallel.source_ends])
    marked_roles = conjunction(
        projection.best_roles.ids, projection.pairs.source.atom("a.preposition")
    )
    yield Contexts(projection.pairs.target.arguments, marked_roles)


def _translations(parallel: ParallelWords, seed: int) -> VectorLexicon:
    """The mean vector of a word's translations, which are often commoner than the word."""
    source, everything = parallel.source, np.arange(parallel.source.count)
    vectors = factorised_vectors(source, everything, _monolingual(source), _WORD_SIZE, seed)
    _, examples, lemma_of = np.unique(source.lemmas.ids, return_index=True, return_inverse=True)
    partners = lemma_of[parallel.source_ends]
    by_lemma = vectors.of(source, examples)
    return averaged_vectors(parallel.target, parallel.target_ends, partners, by_lemma)


def _frames(projection: AnnotationProjection) -> Iterator[Contexts]:
    """A predicate's source senses, and how each source role is expressed beside it."""
    frames, roles = projection.pairs.target, projection.best_roles.ids
    for expression in (
        [frames.atom("a.relation")],
        [frames.atom("a.introducer.lemma"), frames.atom("a.case")],
        [projection.pairs.source.atom("a.relation"), projection.pairs.source.atom("a.preposition")],
        [frames.atom("a.lemma")],
    ):
        yield Contexts(frames.frame_of, conjunction(roles, *expression))
    yield Contexts(np.arange(len(frames.predicates)), frames.senses.hashes())
    yield _constructions(frames, "complements", "reflexives")


def _valency(projection: AnnotationProjection) -> Iterator[Contexts]:
    frames = projection.pairs.target
    yield Contexts(
        frames.frame_of, conjunction(projection.best_roles.ids, frames.atom("a.relation"))
    )
    yield _constructions(frames, "complements", "reflexives", "voice")


def _constructions(frames: Frames, *attributes: str) -> Contexts:
    hashes = conjunction(*(frames.words.attribute(name)[frames.predicates] for name in attributes))
    return Contexts(np.arange(len(frames.predicates)), hashes)


def _common(contexts: Contexts) -> Contexts:
    _, kind_of, counts = np.unique(contexts.hashes, return_inverse=True, return_counts=True)
    kept = counts[kind_of] > _PROFILE_SHARE * len(kind_of)
    return Contexts(contexts.occurrences[kept], contexts.hashes[kept])
