"""What each translation system is made of. The workflow reads this too, so it imports little."""

from collections.abc import Iterable
from dataclasses import dataclass

from clausewise.errors import ClausewiseError

DEFAULT_SYSTEM = "best"
BASELINE = "phrase"
CONTROL = "best-no-clauses"
AEP_SYSTEMS = ("aep", "aep-first-best", "aep-lattice")
SYSTEMS = (BASELINE, "restructured", *AEP_SYSTEMS, CONTROL, DEFAULT_SYSTEM)
# The control is only for measuring, and would add a phrase table to the translator.
PACKAGED_SYSTEMS = tuple(name for name in SYSTEMS if name != CONTROL)

CLAUSE_INGREDIENTS = ("clause-order", "soft-order", "aep-guidance")
WORD_INGREDIENTS = (
    "morphology",
    "unknown-words",
    "class-model",
    "bilingual-model",
    "table-features",
)
INGREDIENTS = (*CLAUSE_INGREDIENTS, *WORD_INGREDIENTS)

ORIGINAL, RESTRUCTURED, LEARNT = "original", "restructured", "learnt"
SIMPLIFIED = "-simplified"


@dataclass(frozen=True)
class Recipe:
    order: str = ORIGINAL  # of the German, in training and in translation
    aeps: str | None = None  # the AEP system that builds the sentence, if one does
    ingredients: tuple[str, ...] = ()

    def __contains__(self, ingredient: str) -> bool:
        return ingredient in self.ingredients

    @property
    def german(self) -> str:
        """The name of the version of the training German that the system learns from."""
        return self.order + (SIMPLIFIED if "morphology" in self else "")

    @property
    def is_tuned(self) -> bool:
        """The other AEP systems leave the decoder no choice, and use the baseline's weights."""
        return self.aeps in (None, "aep-lattice")

    def parts(self) -> list[str]:
        """The models that it needs, each named `kind` or `kind@german`."""
        parts = ["language-model", "true-caser", f"phrase-table@{self.german}"]
        if self.order == LEARNT:
            parts.append("clause-order")
        if self.aeps == "aep":
            parts.append("aep-slides")
        elif self.aeps or "aep-guidance" in self:
            parts.append("aep-model")
        return parts


def recipe_of(system: str, without: Iterable[str] = ()) -> Recipe:
    """`best-no-X` lacks an ingredient, `best-seed-N` is `best` again; all lack `without`."""
    if system in (BASELINE, *AEP_SYSTEMS):
        return Recipe(aeps=None if system == BASELINE else system)
    if system == "restructured":
        return Recipe(RESTRUCTURED)
    lacking = {*without, system.removeprefix("best-no-")}
    if system == CONTROL:
        lacking.update(CLAUSE_INGREDIENTS)
    elif system not in [f"best-no-{name}" for name in INGREDIENTS] and seed_of(system) is None:
        raise ClausewiseError(f"there is no system {system!r}; choose from {', '.join(SYSTEMS)}")
    if "clause-order" in lacking:
        lacking.add("soft-order")
    ingredients = tuple(name for name in INGREDIENTS if name not in lacking)
    return Recipe(LEARNT if "clause-order" in ingredients else ORIGINAL, None, ingredients)


def seed_of(system: str) -> int | None:
    """What a repeat of `best` adds to the tuning seed."""
    if system == DEFAULT_SYSTEM:
        return 0
    number = system.removeprefix("best-seed-")
    return int(number) if number != system and number.isdecimal() else None
