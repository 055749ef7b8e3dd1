"""The bootstrapping procedure (section 2): label the bitext, refine the labels, train on them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.logistic import Training
from clausewise.roles.bootstrap.correspondence import CorrespondenceModel
from clausewise.roles.bootstrap.joint import JointLabels, infer_jointly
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
from clausewise.settings.methods import JointInference, Seeded

BLOCK_WORDS = 4_000_000  # of the target side; the features of more would fill the memory


@dataclass(frozen=True)
class Bootstrapping(JointInference, Seeded):
    """The procedure's settings, and what the user has stated of the mapping."""

    mapping: StatedMapping = StatedMapping()  # noqa: RUF009


class SupervisedModel(NamedTuple):
    """A monolingual model and the corpus that it was trained on."""

    labeller: Labeller
    corpus: RoleCorpus


def align_frames(
    parallel: ParallelWords, source: Labeller, target: Labeller, settings: Bootstrapping
) -> FramePairs:
    """Both sides' predicates and arguments, found by their own models, in aligned pairs."""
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
    return pair_arguments(parallel, source_frames, target_frames).checked()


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


def infer_one_way(
    pairs: FramePairs,
    source: RoleScores,
    target: RoleScores,
    settings: Bootstrapping,
    oracle: Column | None = None,
) -> JointLabels:
    """One round of joint inference, in which only the target's roles may change.

    The correspondence model learns from the target model's own roles, or from an `oracle`'s (4.4).
    """
    target = settings.mapping.apply(pairs, source.best, target)
    teacher = target.best if oracle is None else oracle
    target = target.extended(teacher.vocabulary)
    forward = CorrespondenceModel.train(pairs, source.best, teacher, target.labels, settings.seed)
    weight, iterations = settings.projection_weight, settings.iterations
    return infer_jointly(pairs, source, target, [forward], weight, iterations)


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


def bootstrap_one_way(
    parallel: ParallelWords,
    source: Labeller,
    target: SupervisedModel,
    settings: Bootstrapping,
    oracle: Labeller | None = None,
) -> JointLabels:
    """The bitext's roles in the projection setup (2.2.1). A further round starts from COMB."""
    pairs, model = align_frames(parallel, source, target.labeller, settings), target.labeller
    scores = source.roles.score(pairs.source)
    informed = None if oracle is None else oracle.roles.score(oracle.with_senses(pairs.target)).best
    joint = infer_one_way(pairs, scores, model.roles.score(pairs.target), settings, informed)
    for _ in range(settings.rounds - 1):
        model = train_combined(target, joint, settings)
        joint = infer_one_way(pairs, scores, model.roles.score(pairs.target), settings, informed)
    return joint


def bootstrap_both_ways(
    parallel: ParallelWords,
    source: SupervisedModel,
    target: SupervisedModel,
    settings: Bootstrapping,
) -> JointLabels:
    """The bitext's roles in the symmetric setup (2.2.2). A further round starts from COMB."""
    pairs, seed = align_frames(parallel, source.labeller, target.labeller, settings), settings.seed

    def infer(source_model: Labeller, target_model: Labeller) -> JointLabels:
        left, right = source_model.roles.score(pairs.source), target_model.roles.score(pairs.target)
        forward = CorrespondenceModel.train(pairs, left.best, right.best, right.labels, seed)
        back = CorrespondenceModel.train(pairs.flipped(), right.best, left.best, left.labels, seed)
        weight = settings.symmetric_weight
        return infer_jointly(pairs, left, right, [forward, back], weight, settings.iterations)

    joint = infer(source.labeller, target.labeller)
    for _ in range(settings.rounds - 1):
        combined = train_combined(source, joint.flipped(), settings)
        joint = infer(combined, train_combined(target, joint, settings))
    return joint


def train_combined(
    target: SupervisedModel, joint: JointLabels, settings: Bootstrapping
) -> Labeller:
    """COMB: the target's labeller, retrained on the joint labels and on its own corpus."""
    return retrain(target.labeller, joint.pairs, joint.target, settings, target.corpus)
