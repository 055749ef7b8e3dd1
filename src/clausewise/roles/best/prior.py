"""What the bitext alone expects of a role: the guessed source role, through a mapping."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clausewise.patterns import Between
from clausewise.roles.best.kernel_ridge import Examples
from clausewise.store import Bundle

VIEW = "guess:role"
# So many examples' worth of belief that a role maps to its namesake, or to any role by its count.
_NAMESAKES, _ANY_ROLE = 30, 0.3
_LEAST_CHANCE = 1e-6
_WORTH_IN_LABELS = 50
_REFINEMENT = re.compile(r"(?<=^A[0-9])[-:].*")


@dataclass(frozen=True)
class RolePrior:
    """A part of each role's score: `weight * chance + log_weight * log(chance)`."""

    mapping: np.ndarray  # float32[source roles, labels]: the chance of each label
    weight: float
    log_weight: float

    def chances(self, examples: Examples) -> np.ndarray:
        return examples[VIEW] ** 2 @ self.mapping

    def scores(self, examples: Examples) -> np.ndarray:
        chances = self.chances(examples)
        return self.weight * chances + self.log_weight * np.log(chances.clip(_LEAST_CHANCE))

    def to_bundle(self) -> Bundle:
        return Bundle({"weights": [self.weight, self.log_weight]}, {"mapping": self.mapping})

    @classmethod
    def from_bundle(cls, bundle: Bundle, label_count: int) -> "RolePrior":
        mapping = bundle.array("mapping", np.float32, [None, label_count], Between(0, 1))
        return cls(mapping, *bundle.value("weights", (Between(0, 100),) * 2))


def prior_share(labels: int) -> float:
    """What the bitext alone counts for, beside so many labels."""
    return _WORTH_IN_LABELS / (labels + _WORTH_IN_LABELS)


def learn_mapping(
    examples: Examples, targets: np.ndarray, source_roles: Sequence[str], labels: Sequence[str]
) -> np.ndarray:
    """How often each guessed source role has each label, starting from the roles' names."""
    counts = targets.sum(axis=0, dtype=np.float64) + 0.01
    alike = np.equal.outer(*([_name(role) for role in side] for side in (source_roles, labels)))
    met = (examples[VIEW] ** 2).T @ targets
    return _shares(met + _NAMESAKES * _shares(alike * counts) + _ANY_ROLE * _shares(counts))


def _name(role: str) -> str:
    """A role's name without its corpus's spelling: `ARG0`, `A0` and `arg0-agt` are one."""
    return _REFINEMENT.sub("", role.upper().replace("ARG", "A"))


def _shares(counts: np.ndarray) -> np.ndarray:
    return (counts / counts.sum(axis=-1, keepdims=True).clip(1e-9)).astype(np.float32)
