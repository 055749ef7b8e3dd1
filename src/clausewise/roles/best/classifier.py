"""The role classifier of `best`: kernel ridge regression and a linear model, on the same views."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from clausewise.learning.linear import FINE_STEP, LinearModel, log_softmax
from clausewise.learning.logistic import Training, train_logistic
from clausewise.patterns import Between
from clausewise.roles.best.kernel_ridge import Examples, GaussianKernels, fit_ridge
from clausewise.roles.best.knowledge import FEATURES, BitextKnowledge, Views
from clausewise.roles.best.prior import RolePrior, learn_mapping
from clausewise.roles.best.recipe import KernelRecipe
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import LinearScorer, specimen_frames, stored_labels
from clausewise.roles.sampling import evenly
from clausewise.runtime.threads import one_thread
from clausewise.store import Bundle

_DENSE_SCALE = 2
_MANY_EXAMPLES = 10_000  # beyond them, features seen once are left to the plain model


@dataclass(frozen=True)
class KernelScorer:
    """Kernel ridge regression plus a linear model, with the recipe's weights folded into both."""

    kind: ClassVar[str] = "kernel"
    labels: list[str]
    knowledge: BitextKnowledge
    kernels: GaussianKernels
    coefficients: np.ndarray  # float32[landmarks, labels]
    linear_views: tuple[str, ...]
    linear: LinearModel
    # The model of the labels alone, which also sees senses. Its labels are the first of these.
    plain: LinearScorer | None = None
    plain_share: float = 0
    prior: RolePrior | None = None  # the kernels then give only what differs from it

    @classmethod
    def train(
        cls,
        knowledge: BitextKnowledge,
        examples: Examples,
        targets: np.ndarray,
        labels: list[str],
        recipe: KernelRecipe,
        seed: int,
    ) -> "KernelScorer":
        """A scorer fitted to `targets`, a distribution over `labels` for each example."""
        recipe = recipe.for_roles(len(labels)).for_size(len(targets))
        chosen = evenly(len(targets), recipe.landmarks)
        kernels = GaussianKernels.with_landmarks(recipe.terms, examples, chosen)
        prior, rest = None, targets
        if recipe.has_prior:
            mapping = learn_mapping(examples, targets, knowledge.source_roles, labels)
            prior = RolePrior(mapping, recipe.ridge_weight, recipe.prior_share(len(targets)))
            rest = targets - prior.chances(examples)
        coefficients = recipe.ridge_weight * fit_ridge(kernels, examples, rest, recipe.noise)
        fewest = 1 + (len(targets) > _MANY_EXAMPLES)
        training = Training(l2=0.05, rate=0.25, dense_rate=0.2, min_count=fewest, seed=seed)
        dense = _dense(examples, recipe.linear_views)
        linear = train_logistic(examples[FEATURES], targets, len(labels), training, dense=dense)
        weights = recipe.linear_weight * linear.weights[:, : len(labels)]
        linear = LinearModel.from_weights(linear.keys, weights).rounded(FINE_STEP, 2)
        return cls(
            labels, knowledge, kernels, coefficients, recipe.linear_views, linear, prior=prior
        )

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        scores = [np.empty((0, len(self.labels)), np.float32)]
        with one_thread():
            scores += [self._scores(chunk) for chunk in frames.in_chunks() if len(chunk.arguments)]
        return log_softmax(np.concatenate(scores))

    def _scores(self, frames: Frames) -> np.ndarray:
        views = Views(self.knowledge, frames)
        scores = self.linear.scores(views[FEATURES], _dense(views, self.linear_views))
        for rows, block in self.kernels.in_chunks(views, len(scores)):
            scores[rows] += block @ self.coefficients
        if self.prior is not None:
            scores += self.prior.scores(views)
        if self.plain is None:
            return scores
        plain = self.plain.log_probabilities(frames)
        plain = np.pad(plain, [(0, 0), (0, scores.shape[1] - plain.shape[1])])
        return scores + np.float32(self.plain_share) * (plain - scores)

    def to_bundle(self) -> Bundle:
        bundle = Bundle(
            metadata={"labels": self.labels, "linear_views": list(self.linear_views)},
            arrays={"coefficients": self.coefficients},
            parts={
                "knowledge": self.knowledge.to_bundle(),
                "similarity": self.kernels.to_bundle(),
                "linear": self.linear.to_bundle(),
            },
        )
        if self.plain is not None:
            bundle.metadata["plain_share"] = self.plain_share
            bundle.parts["plain"] = self.plain.to_bundle()
        if self.prior is not None:
            bundle.parts["prior"] = self.prior.to_bundle()
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "KernelScorer":
        labels = stored_labels(bundle)
        kernels = GaussianKernels.from_bundle(bundle.parts["similarity"])
        knowledge = BitextKnowledge.from_bundle(bundle.parts["knowledge"])
        scorer = cls(
            labels,
            knowledge,
            kernels,
            bundle.array("coefficients", np.float32, [len(kernels), len(labels)]),
            tuple(bundle.value("linear_views", [str])),
            LinearModel.from_bundle(bundle.parts["linear"], len(labels), dense=None),
        )
        if "plain" in bundle.parts:
            plain = LinearScorer.from_bundle(bundle.parts["plain"])
            bundle.require(plain.labels == labels[: len(plain.labels)], "plain")
            share = bundle.value("plain_share", Between(0, 1))
            scorer = replace(scorer, plain=plain, plain_share=share)
        if "prior" in bundle.parts:
            prior = RolePrior.from_bundle(bundle.parts["prior"], len(labels))
            scorer = replace(scorer, prior=prior)
        with bundle.trying("views"):
            views = Views(replace(knowledge, transfer=None), specimen_frames())
            if knowledge.transfer is not None:
                views.update(knowledge.transfer.blank_views(len(views.frames.arguments)))
            scorer.linear.scores(views[FEATURES], _dense(views, scorer.linear_views))
            if scorer.prior is not None:
                scorer.prior.scores(views)
            for name, stored in kernels.landmarks.items():
                bundle.require(views[name].shape[1:] == stored.shape[1:], f"similarity {name}")
        return scorer


def _dense(examples: Examples, views: Sequence[str]) -> np.ndarray | None:
    return _DENSE_SCALE * np.hstack([examples[view] for view in views]) if views else None
