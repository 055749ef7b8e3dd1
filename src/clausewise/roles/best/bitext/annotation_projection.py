"""Annotation projection: the source model's frames, carried across the links to the target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausewise.corpus.column import Column
from clausewise.roles.bootstrap.pairing import FramePairs, ParallelWords
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.roles.sampling import thinned_sentences

MOST_WORDS = 4_000_000  # of the target side; beyond them a bitext is thinned evenly
# A tag can head a frame if this share of its linked words translate a source predicate.
_PREDICATE_TAG_RATE = 0.2
_RARE_ROLE_SHARE = 0.001


@dataclass(frozen=True, eq=False)
class AnnotationProjection:
    """Projected frames. Argument `i` of `pairs.target` translates that of `pairs.source`."""

    parallel: ParallelWords
    translation: np.ndarray  # of each source word, or NO_WORD
    source_predicates: np.ndarray  # all of them, paired or not
    pairs: FramePairs
    roles: list[str]
    distributions: np.ndarray  # float32[target arguments, roles], by the source model

    @cached_property
    def best_roles(self) -> Column:
        return Column(self.distributions.argmax(axis=1).astype(np.int32), self.roles)


def project_frames(parallel: ParallelWords, source: Labeller) -> AnnotationProjection:
    if parallel.target.count > MOST_WORDS:
        parallel = parallel.select(thinned_sentences(parallel.target.trees, MOST_WORDS))
    translation = _translations(parallel)
    predicates = source.predicates.find(parallel.source)
    usable = _can_be_predicates(parallel, translation[predicates])
    frames, _ = source.identify(parallel.source, predicates[usable])
    linked = translation[frames.arguments] != NO_WORD
    pairs = _carry_over(frames.keep_arguments(linked), translation, parallel.target)
    scores = source.roles.score(frames)
    chances = np.exp(scores.scores[linked])
    common = np.flatnonzero(chances.mean(axis=0) >= min(_RARE_ROLE_SHARE, 0.5 / chances.shape[1]))
    chances = chances[:, common] + np.float32(1e-6)
    chances /= chances.sum(axis=1, keepdims=True)
    roles = [scores.labels[role] for role in common]
    return AnnotationProjection(parallel, translation, predicates, pairs, roles, chances)


def _translations(parallel: ParallelWords) -> np.ndarray:
    """One-to-one links. Of a word's several partners, the highest in the tree stands for all."""
    source, target = parallel.source_ends, parallel.target_ends
    order = np.argsort(parallel.source.depth[source] + parallel.target.depth[target], kind="stable")
    for ends in (source, target):
        order = order[np.sort(np.unique(ends[order], return_index=True)[1])]
    translation = np.full(parallel.source.count, NO_WORD)
    translation[source[order]] = target[order]
    return translation


def _can_be_predicates(parallel: ParallelWords, translated: np.ndarray) -> np.ndarray:
    tags = parallel.target.trees.upos
    linked = translated != NO_WORD
    tag_of = tags.ids[translated[linked]]
    predicates = np.bincount(tag_of, minlength=len(tags.vocabulary))
    totals = np.bincount(tags.ids[parallel.target_ends], minlength=len(tags.vocabulary))
    linked[linked] = (predicates > _PREDICATE_TAG_RATE * totals)[tag_of]
    return linked


def _carry_over(source: Frames, translation: np.ndarray, words: Words) -> FramePairs:
    """The same frames, senses included, on the target's words."""
    predicates, arguments = translation[source.predicates], translation[source.arguments]
    rows = np.arange(len(arguments))
    target = Frames(words, predicates, source.senses, source.offsets, arguments)
    return FramePairs(source, target, rows, rows).checked()
