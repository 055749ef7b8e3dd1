"""Confidence that matches how often the labeller is right, by Platt scaling on held-out data."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from clausewise.roles.labeller.classification import RoleScores

_CERTAIN = 1 - 1e-4
# The model's own probabilities, and how many examples' worth of pull they keep in the fit.
_UNSCALED = (1.0, 0.0, 0.0)
_PRIOR_STRENGTH = 2.0
_NEWTON_STEPS = 50


class Evidence(NamedTuple):
    """The model's own probabilities for each argument that it labelled."""

    role: np.ndarray  # of its role, given that it is an argument
    argument: np.ndarray  # of its being an argument

    @classmethod
    def of(cls, scores: RoleScores, argument_odds: np.ndarray | None) -> "Evidence":
        role = np.exp(scores.scores[np.arange(len(scores.scores)), scores.best.ids], dtype=float)
        return cls(role, np.ones(len(role)) if argument_odds is None else _sigmoid(argument_odds))

    def design(self) -> np.ndarray:
        """The design matrix: log-odds that both are right, doubt of the argument, a constant."""
        both = np.clip(self.role * self.argument, 1 - _CERTAIN, _CERTAIN)
        return np.stack([np.log(both / (1 - both)), 1 - self.argument, np.ones(len(both))], axis=1)


@dataclass(frozen=True)
class Calibration:
    """Logistic coefficients for each thing that can be given."""

    coefficients: dict[str, list[float]] = field(default_factory=dict)

    def confidence(self, evidence: Evidence, given: str) -> np.ndarray:
        coefficients = np.array(self.coefficients.get(given, _UNSCALED))
        return _sigmoid((evidence.design() * coefficients).sum(axis=1))


def fit_coefficients(evidence: Evidence, correct: np.ndarray) -> list[float]:
    """Three-parameter logistic regression, by Newton's method with bounded steps."""
    design, prior = evidence.design(), np.array(_UNSCALED)
    coefficients = np.zeros(len(prior))
    for _ in range(_NEWTON_STEPS):
        chance = _sigmoid((design * coefficients).sum(axis=1))
        gradient = np.einsum("ni,n->i", design, chance - correct)
        hessian = np.einsum("ni,nj,n->ij", design, design, chance * (1 - chance))
        step = np.linalg.solve(
            hessian + _PRIOR_STRENGTH * np.eye(len(prior)),
            gradient + _PRIOR_STRENGTH * (coefficients - prior),
        )
        coefficients -= step / max(1.0, np.abs(step).max())
    return [round(float(value), 6) for value in coefficients]


def _sigmoid(odds: np.ndarray) -> np.ndarray:
    # Labelling would start later if it imported SciPy for `expit`.
    return 0.5 + 0.5 * np.tanh(0.5 * odds)
