"""The role classifier's settings: chosen once on development data, the same for every language.

`knowledge.py` explains the names of the views. `benchmarks/fit_kernel_weights.py` refits them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from clausewise.roles.best import prior
from clausewise.roles.best.kernel_ridge import Term

_LINEAR_GROWTH = 0.65
_PLAIN_GROWTH = 0.005
_USUAL_ROLES, _MOST_SHARPENING = 50, 1.75
_PRIOR_DISPLACES = 0.7  # of its own weight, from the learners'


@dataclass(frozen=True)
class KernelRecipe:
    """The kernels, and the weights of ridge regression and a linear model."""

    terms: tuple[Term, ...]
    noise: float
    ridge_weight: float
    linear_weight: float
    linear_views: tuple[str, ...] = (
        "guess:role",
        "guess:syntax",
        "others:role",
        "a:usage",
        "p:usage",
    )
    landmarks: int = 1500
    most_plain_share: float = 0.5
    has_prior: bool = True

    def for_roles(self, count: int) -> "KernelRecipe":
        """The recipe for `count` roles. The more there are, the more chance the wrong ones take."""
        scale = min(max(1.0, (count / _USUAL_ROLES) ** 0.5), _MOST_SHARPENING)
        return self._scaled(self.linear_weight, scale)

    def for_size(self, count: int) -> "KernelRecipe":
        """The recipe for `count` examples. Beyond the landmarks, the linear model gains weight."""
        linear = self.linear_weight * max(1.0, count / self.landmarks) ** _LINEAR_GROWTH
        scale = (1 - _PRIOR_DISPLACES * self.prior_share(count)) / (1 + linear - self.linear_weight)
        return self._scaled(linear, scale)

    def _scaled(self, linear: float, scale: float) -> "KernelRecipe":
        return replace(self, ridge_weight=self.ridge_weight * scale, linear_weight=linear * scale)

    def prior_share(self, count: int) -> float:
        """The weight of the prior's logarithm, which matters only while labels are few."""
        return self.has_prior * prior.prior_share(count)

    def plain_share(self, count: int) -> float:
        """The weight of the model of the labels alone, which is worth more the more there are."""
        return min(self.most_plain_share, _PLAIN_GROWTH * float(count**0.5))

    def without(self, dropped: Callable[[str], bool]) -> "KernelRecipe":
        terms = tuple(
            Term(weight, {view: value for view, value in strengths.items() if not dropped(view)})
            for weight, strengths in self.terms
        )
        kept = tuple(view for view in self.linear_views if not dropped(view))
        return replace(
            self,
            terms=terms,
            linear_views=kept,
            has_prior=self.has_prior and not dropped(prior.VIEW),
        )


BASE = KernelRecipe(
    terms=(
        # the source role, alone and with the preposition
        Term(1.0, {"guess:role": 0.13}),
        Term(0.5, {"guess:role": 0.1, "a.preposition": 0.05}),
        # the whole frame, for predicates that behave alike
        Term(0.4, {"others:role": 0.32, "guess:role": 0.12, "p:valency": 0.1, "p:usage": 0.1}),
        # the argument's form, for predicates that mean much the same
        Term(
            0.35,
            {
                "guess:syntax": 0.35,
                "a.case": 0.2,
                "a.introducer.lemma": 0.2,
                "a:translation": 0.12,
                "p:translation": 0.4,
                "p:usage": 0.15,
                "p:frames": 0.12,
                "p.lemma": 0.06,
            },
        ),
        # the argument's own words
        Term(0.15, {"a.introducer:usage": 0.28, "a:usage": 0.26, "a:translation": 0.06}),
    ),
    noise=0.08,
    ridge_weight=6.8,
    linear_weight=0.22,
)


def _has_source(*sources: str) -> Callable[[str], bool]:
    return lambda view: view.partition(":")[2] in sources


ABLATIONS = {
    "stacking": BASE.without(_has_source("role", "syntax")),
    "rest-of-frame": BASE.without(lambda view: view.startswith("others:")),
    "word-vectors": BASE.without(_has_source("usage", "translation")),
    "predicate-profiles": BASE.without(_has_source("frames", "valency")),
    "bitext": BASE.without(lambda view: ":" in view),
    "kernel": replace(BASE, ridge_weight=0.0, linear_weight=1.0),
    "linear-model": replace(BASE, linear_weight=0.0, most_plain_share=0.0),
}
"""`BASE` with one ingredient taken out, and nothing tuned again."""
