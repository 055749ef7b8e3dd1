"""The bootstrapping procedure (section 2): label the bitext, refine the labels, train on them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.learning.logistic import Training
from clausewise.roles.bootstrap.correspondence import ProjectionModel
from clausewise.roles.bootstrap.joint import Inference, JointLabels, infer_jointly
from clausewise.roles.bootstrap.mapping import StatedMapping
from clausewise.roles.bootstrap.pairing import (
    FramePairs,
    ParallelWords,
    link_predicates,
    pair_arguments,
    pair_predicates,
)
from clausewise.roles.labeller import templates
from clausewise.roles.labeller.classification import RoleClassifier, RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import LinearScorer

BLOCK_WORDS = 4_000_000  # of the target side; the features of more would fill the memory


@dataclass(frozen=True)
class Bootstrapping:
    """The procedure's settings. The defaults are the paper's, but for the filter."""

    predicate_pairs: int = 50_000
    only_fully_aligned: bool = False
    projection_weight: float = 0.7
    symmetric_weight: float = 0.5
    iterations: int = 1000
    initial_share: float = 0.3
    rounds: int = 1
    mapping: StatedMapping = StatedMapping()  # noqa: RUF009
    seed: int = 0


class Language(NamedTuple):
    """A monolingual model and the corpus that it was trained on."""

    labeller: Labeller
    corpus: RoleCorpus


def align_frames(
    parallel: ParallelWords, source: Labeller, target: Labeller, settings: Bootstrapping
) -> FramePairs:
    """Find both sides' predicates and arguments with their own models, and pair them."""
    parallel = narrowed(parallel, source, target, settings.predicate_pairs)
    source_predicates, target_predicates = pair_predicates(
        parallel,
        source.predicates.find(parallel.source),
        target.predicates.find(parallel.target),
        settings.predicate_pairs,
        settings.only_fully_aligned,
    )
    source_frames, _ = source.identify(parallel.source, source_predicates)
    target_frames, _ = target.identify(parallel.target, target_predicates)
    pairs = pair_arguments(parallel, source_frames, target_frames)
    if not len(pairs.target_rows):
        raise ClausewiseError(
            "the bitext has no aligned predicates with aligned arguments; check that its source "
            "side comes first, and that it is parsed in the same scheme as the role corpora"
        )
    return pairs


def narrowed(
    parallel: ParallelWords, source: Labeller, target: Labeller, limit: int
) -> ParallelWords:
    """Of a large bitext, only the sentences that `pair_predicates` would choose from."""
    if parallel.target.count <= BLOCK_WORDS:
        return parallel
    sentences, shares = [], []
    blocks = 1 + parallel.target.count // BLOCK_WORDS
    for block in np.array_split(np.arange(len(parallel.target.trees)), blocks):
        part = parallel.select(block)
        found = source.predicates.find(part.source), target.predicates.find(part.target)
        predicates, _, unaligned = link_predicates(part, *found)
        sentences.append(block[part.source.trees.sentence_of[predicates]])
        shares.append(unaligned)
        if np.count_nonzero(np.concatenate(shares) == 0) >= limit:
            break
    best = np.argsort(np.concatenate(shares), kind="stable")[:limit]
    return parallel.select(np.unique(np.concatenate(sentences)[best]))


def project(
    pairs: FramePairs,
    source: RoleScores,
    target: RoleScores,
    settings: Bootstrapping,
    oracle: Column | None = None,
) -> JointLabels:
    """Joint inference in the projection setup (2.2.1).

    The correspondence model learns from the target model's own roles, or from an `oracle`'s (4.4).
    """
    target = settings.mapping.apply(pairs, source.best, target)
    teacher = target.best if oracle is None else oracle
    target = target.extended(teacher.vocabulary)
    forward = ProjectionModel.train(pairs, source.best, teacher, target.labels, settings.seed)
    inference = Inference(settings.projection_weight, settings.iterations)
    return infer_jointly(pairs, source, target, forward, None, inference)


def reconcile(
    pairs: FramePairs, source: RoleScores, target: RoleScores, settings: Bootstrapping
) -> JointLabels:
    """Joint inference in the symmetric setup (2.2.2)."""
    seed = settings.seed
    forward = ProjectionModel.train(pairs, source.best, target.best, target.labels, seed)
    backward = ProjectionModel.train(pairs.flipped(), target.best, source.best, source.labels, seed)
    inference = Inference(settings.symmetric_weight, settings.iterations)
    return infer_jointly(pairs, source, target, forward, backward, inference)


def retrain(
    initial: Labeller,
    pairs: FramePairs,
    roles: Column,
    settings: Bootstrapping,
    corpus: RoleCorpus | None = None,
) -> Labeller:
    """`initial` with a role classifier trained on the target side's `roles`: SELF or JOINT.

    It learns from the aligned arguments only. Joint inference has no evidence about the others,
    whose labels would teach the initial model's errors again.

    With the initial `corpus`, replicated to its share of the automatic data, it is COMB (4.2).
    """
    features = pairs.target.features(templates.ROLE)[pairs.target_rows]
    roles = roles.take(pairs.target_rows)
    if corpus is not None:
        count = len(corpus.arguments)
        copies = max(1, round(settings.initial_share * len(features) / count))
        rows = np.tile(np.arange(count), copies)
        features = np.vstack([features, Frames.of(corpus).features(templates.ROLE)[rows]])
        roles = Column.concatenate([roles, corpus.roles.take(rows)])
    # Automatic labels are noisy, so they are fitted more gently than a large corpus would be.
    training = Training(rate=0.3, min_count=2, seed=settings.seed)
    scorer = LinearScorer.train(templates.ROLE, features, roles, training)
    return replace(initial, roles=RoleClassifier(scorer, initial.roles.unique_roles))


def project_in_rounds(
    pairs: FramePairs,
    source: RoleScores,
    target: Language,
    settings: Bootstrapping,
    oracle: Column | None = None,
) -> JointLabels:
    """The last round's labels. Each round after the first starts from the one before's COMB."""
    joint = project(pairs, source, target.labeller.roles.score(pairs.target), settings, oracle)
    for _ in range(settings.rounds - 1):
        scores = _rescored(target, pairs, joint.target, settings)
        joint = project(pairs, source, scores, settings, oracle)
    return joint


def reconcile_in_rounds(
    pairs: FramePairs, source: Language, target: Language, settings: Bootstrapping
) -> JointLabels:
    source_scores = source.labeller.roles.score(pairs.source)
    joint = reconcile(pairs, source_scores, target.labeller.roles.score(pairs.target), settings)
    for _ in range(settings.rounds - 1):
        source_scores = _rescored(source, pairs.flipped(), joint.source, settings)
        target_scores = _rescored(target, pairs, joint.target, settings)
        joint = reconcile(pairs, source_scores, target_scores, settings)
    return joint


def _rescored(
    language: Language, pairs: FramePairs, roles: Column, settings: Bootstrapping
) -> RoleScores:
    combined = retrain(language.labeller, pairs, roles, settings, language.corpus)
    return combined.roles.score(pairs.target)


def train_combined(
    parallel: ParallelWords, source: Labeller, target: Language, settings: Bootstrapping
) -> Labeller:
    """The paper's method from end to end: COMB in the projection setup."""
    pairs = align_frames(parallel, source, target.labeller, settings)
    joint = project_in_rounds(pairs, source.roles.score(pairs.source), target, settings)
    return retrain(target.labeller, pairs, joint.target, settings, target.corpus)
