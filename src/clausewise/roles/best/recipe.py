"""The role classifier's settings: chosen once on development data, the same for every language.

`knowledge.py` explains the names of the views. `benchmarks/fit_kernel_weights.py` refits them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from clausewise.roles.best.kernel_ridge import Term

_LINEAR_GROWTH = 0.65
_PLAIN_GROWTH = 0.005


@dataclass(frozen=True)
class KernelRecipe:
    """The kernels, and the weights of ridge regression, a linear model and a role's log count."""

    terms: tuple[Term, ...]
    noise: float
    ridge_weight: float
    linear_weight: float
    count_weight: float
    linear_views: tuple[str, ...] = (
        "guess:role",
        "guess:syntax",
        "others:role",
        "a:usage",
        "p:usage",
    )
    landmarks: int = 1500
    most_plain_share: float = 0.5

    def for_size(self, count: int) -> "KernelRecipe":
        """The recipe for `count` examples. Beyond the landmarks, the linear model gains weight."""
        linear = self.linear_weight * max(1.0, count / self.landmarks) ** _LINEAR_GROWTH
        total = 1 + linear - self.linear_weight
        return replace(
            self,
            ridge_weight=self.ridge_weight / total,
            linear_weight=linear / total,
            count_weight=self.count_weight / total,
        )

    def plain_share(self, count: int) -> float:
        """The weight of the model of the labels alone, which is worth more the more there are."""
        return min(self.most_plain_share, _PLAIN_GROWTH * float(count**0.5))

    def without(self, dropped: Callable[[str], bool]) -> "KernelRecipe":
        terms = tuple(
            Term(weight, {view: value for view, value in strengths.items() if not dropped(view)})
            for weight, strengths in self.terms
        )
        kept = tuple(view for view in self.linear_views if not dropped(view))
        return replace(self, terms=terms, linear_views=kept)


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
    ridge_weight=9.5,
    linear_weight=0.3,
    count_weight=0.15,
)


def _has_source(*sources: str) -> Callable[[str], bool]:
    return lambda view: view.partition(":")[2] in sources


ABLATIONS = {
    "stacking": BASE.without(_has_source("role", "syntax")),
    "rest-of-frame": BASE.without(lambda view: view.startswith("others:")),
    "word-vectors": BASE.without(_has_source("usage", "translation")),
    "predicate-profiles": BASE.without(_has_source("frames", "valency")),
    "bitext": BASE.without(lambda view: ":" in view),
    "kernel": replace(BASE, ridge_weight=0.0, linear_weight=1.0, count_weight=0.0),
    "linear-model": replace(BASE, linear_weight=0.0, most_plain_share=0.0),
}
"""`BASE` with one ingredient taken out, and nothing tuned again."""
