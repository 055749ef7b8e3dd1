"""A labeller corrected by a few labels, which may be in a scheme of their own.

Each stage keeps its old scorer, and a small model learns only what the labels add to it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from clausewise.learning.linear import FINE_STEP, LinearModel, log_softmax
from clausewise.learning.logistic import Training, train_logistic
from clausewise.patterns import Between
from clausewise.roles.bootstrap.procedure import SupervisedModel
from clausewise.roles.labeller import extended_templates as extended
from clausewise.roles.labeller.arguments import are_arguments
from clausewise.roles.labeller.classification import RoleClassifier
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import (
    YES_OR_NO,
    Scorer,
    specimen_frames,
    stage_bundle,
    stored_labels,
    stored_scorer,
    stored_templates,
)
from clausewise.roles.labeller.senses import SenseChooser
from clausewise.roles.labeller.words import NO_WORD
from clausewise.store import Bundle

# The old scores are dense features whose weights never move.
_TRAINING = Training(l2=1.0, rate=0.1, most_epochs=8, dense_rate=0.0)
_FLOOR = 1e-4  # of an old probability, so that some labels can overrule it
_OLD_NAME_WEIGHT = 0.5  # in labels: the belief that a role is what it was
_ANY_NAME_WEIGHT = 0.1  # and that it is any of the new corpus's
_MISTAKE_WEIGHT = 0.2  # of a correction to another old role, which seldom means a new scheme
_MAPPING_ROUNDS = 10


@dataclass(frozen=True)
class AdaptedScorer:
    """An old scorer whose labels are mapped to new ones, plus a linear model."""

    kind: ClassVar[str] = "adapted"
    labels: list[str]
    old: Scorer
    mapping: np.ndarray  # float32[old labels, labels]; each row is a distribution
    templates: tuple[str, ...]
    model: LinearModel  # of the hashed features alone

    @classmethod
    def train(
        cls,
        old: Scorer,
        names: Mapping[str, str],
        templates: tuple[str, ...],
        frames: Frames,
        wanted: list[str],
        seed: int,
    ) -> "AdaptedScorer":
        """A scorer fitted to the `wanted` labels. `names` says what the old ones are called now."""
        labels = list(dict.fromkeys([*(names[one] for one in old.labels if one in names), *wanted]))
        place = {label: at for at, label in enumerate(labels)}
        targets = np.array([place[label] for label in wanted], np.int32)
        chances = np.exp(old.log_probabilities(frames))
        mapping = np.array(
            [[names.get(one) == label for label in labels] for one in old.labels], np.float32
        )
        if old.labels != YES_OR_NO and wanted:
            mapping = _learn_mapping(chances, mapping, targets)
        fitted = train_logistic(
            frames.features(templates),
            targets,
            len(labels),
            replace(_TRAINING, seed=seed),
            dense=_mapped(chances, mapping),
            dense_start=np.eye(len(labels)),
        )
        rows = np.r_[: len(fitted.keys), -1]
        model = LinearModel.from_weights(fitted.keys, fitted.weights[rows, : len(labels)])
        return cls(labels, old, mapping, templates, model.rounded(FINE_STEP))

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        old = _mapped(np.exp(self.old.log_probabilities(frames)), self.mapping)
        return log_softmax(old + self.model.scores(frames.features(self.templates)))

    def to_bundle(self) -> Bundle:
        bundle = stage_bundle(self.old, labels=self.labels, templates=list(self.templates))
        bundle.arrays["mapping"], bundle.parts["weights"] = self.mapping, self.model.to_bundle()
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "AdaptedScorer":
        labels, old = stored_labels(bundle), stored_scorer(bundle)
        mapping = bundle.array("mapping", np.float32, [len(old.labels), len(labels)], Between(0, 1))
        model = LinearModel.from_bundle(bundle.parts["weights"], len(labels))
        return cls(labels, old, mapping, stored_templates(bundle), model)


@dataclass(frozen=True)
class BlendedScorer:
    """The mean of two scorers' probabilities. The first has all the labels of the second."""

    kind: ClassVar[str] = "blended"
    first: Scorer
    second: Scorer
    share: float  # the second's

    @property
    def labels(self) -> list[str]:
        return self.first.labels

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        scores = self.first.log_probabilities(frames) + np.float32(np.log(1 - self.share))
        other = self.second.log_probabilities(frames) + np.float32(np.log(self.share))
        columns = list(map(self.labels.index, self.second.labels))
        scores[:, columns] = np.logaddexp(scores[:, columns], other)
        return scores

    def to_bundle(self) -> Bundle:
        parts = {"first": stage_bundle(self.first), "second": stage_bundle(self.second)}
        return Bundle({"share": self.share}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "BlendedScorer":
        first, second = (stored_scorer(bundle.parts[name]) for name in ("first", "second"))
        bundle.require({*second.labels} <= {*first.labels}, "second")
        return cls(first, second, bundle.value("share", Between(0.001, 0.999)))


def _mapped(chances: np.ndarray, mapping: np.ndarray) -> np.ndarray:
    return np.log(np.einsum("no,ol->nl", chances, mapping) + _FLOOR, dtype=np.float32)


def _learn_mapping(chances: np.ndarray, same: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The chance of each new label given each old one, by expectation maximisation.

    `same` marks each old label's own name. The more of the targets have names that the old model
    lacks, the less an old label that has not come up yet is believed to keep its own.
    """
    wanted, is_old = np.eye(same.shape[1])[targets], same.sum(axis=0) > 0
    old_share = (is_old[targets].sum() + 5) / (len(targets) + 5)
    prior = _OLD_NAME_WEIGHT * old_share**2 * same
    prior = prior + _ANY_NAME_WEIGHT * (1.01 - old_share) * wanted.mean(axis=0)
    trust = np.where(is_old & (same == 0), _MISTAKE_WEIGHT, 1.0)
    mapping = np.ones(same.shape)
    for _ in range(_MAPPING_ROUNDS):
        blame = chances * mapping[:, targets].T + 1e-12
        counts = prior + trust * ((blame / blame.sum(axis=1, keepdims=True)).T @ wanted)
        mapping = counts / counts.sum(axis=1, keepdims=True)
    return mapping.astype(np.float32)


def adapt(old: Labeller, names: Mapping[str, str], seed: int, target: SupervisedModel) -> Labeller:
    """The `old` labeller, corrected by the target's corpus.

    `names` has the corpus's name for each old role that is still in use.
    """
    own, gold = target.labeller, Frames.of(target.corpus)

    def corrected(
        scorer: Scorer, templates: tuple[str, ...], frames: Frames, wanted: np.ndarray
    ) -> Scorer:
        answers = [YES_OR_NO[answer] for answer in wanted.tolist()]
        same = {answer: answer for answer in YES_OR_NO}
        return AdaptedScorer.train(scorer, same, templates, frames, answers, seed)

    predicates = old.predicates
    if not own.predicates.is_heuristic:  # A classifier would learn a partial corpus's gaps.
        predicates = replace(predicates, tags=sorted({*predicates.tags, *own.predicates.tags}))
        words = predicates.candidates(gold.words)
        wanted = np.isin(words.predicates, gold.predicates)
        scorer = corrected(predicates.scorer, extended.PREDICATE, words, wanted)
        predicates = replace(predicates, scorer=scorer)

    arguments = replace(
        old.arguments, shapes=sorted({*old.arguments.shapes, *own.arguments.shapes})
    )
    candidates = arguments.candidates(gold)
    wanted = are_arguments(candidates, gold)
    scorer = corrected(arguments.scorer, extended.IDENTIFICATION, candidates, wanted)

    roles = _roles(old, names, gold, target.corpus.roles.strings(), seed)
    repeated = set(own.roles.scorer.labels) - own.roles.unique_roles
    unique = (roles.unique_roles - repeated) | (own.roles.unique_roles - set(names.values()))
    return replace(
        old,  # whose class may know where spans end
        predicates=predicates,
        senses=_senses(old.senses, own.senses, gold),
        arguments=replace(arguments, scorer=scorer),
        roles=replace(roles, unique_roles=unique),
        calibration=own.calibration,
    )


def renamed(old: Labeller, names: Mapping[str, str]) -> Labeller:
    """The labeller with its roles renamed or merged, and without those that `names` lacks."""
    if all(names.get(role) == role for role in old.roles.scorer.labels):
        return old
    nothing = specimen_frames().select(np.zeros(0, np.int64))
    return replace(old, roles=_roles(old, names, nothing, [], 0))


def _roles(
    old: Labeller, names: Mapping[str, str], gold: Frames, wanted: list[str], seed: int
) -> RoleClassifier:
    scorer = AdaptedScorer.train(old.roles.scorer, names, extended.ROLE, gold, wanted, seed)
    sources = Counter(names.get(role) for role in old.roles.scorer.labels)
    unique = {names[role] for role in old.roles.unique_roles if role in names}
    return RoleClassifier(scorer, frozenset(role for role in unique if sources[role] == 1))


def _senses(old: SenseChooser, own: SenseChooser, gold: Frames) -> SenseChooser:
    """The old chooser, except for a lemma whose commonest sense would have been right more often.

    If it is mostly wrong, the senses are of another inventory, and it is given up.
    """
    words, predicates = gold.words, gold.predicates
    senses = np.array(gold.senses.strings())
    right = np.array(old.choose(words, predicates).strings()) == senses
    if right.sum() + 2 < (~right).sum():
        return own
    plain = np.flatnonzero(words.relative("particle")[predicates] == NO_WORD)
    rows = defaultdict(list)
    for row, lemma in zip(plain, words.lemmas.take(predicates[plain]).strings(), strict=True):
        rows[lemma].append(row)
    inventory = dict(old.inventory)
    for lemma, some in rows.items():
        [(sense, count)] = Counter(senses[some].tolist()).most_common(1)
        if count > right[some].sum():
            inventory[lemma] = [sense]
    return replace(old, inventory=inventory)
