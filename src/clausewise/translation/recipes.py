"""The table of translation systems. The workflow and the report read it, so it imports little."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, get_args

from clausewise.errors import ClausewiseError
from clausewise.settings.methods import ClauseIngredient, RetiredIngredient, WordIngredient

BASELINE, CONTROL, DEFAULT_SYSTEM = "phrase", "best-no-clauses", "best"

CLAUSE_INGREDIENTS = get_args(ClauseIngredient)
WORD_INGREDIENTS = get_args(WordIngredient)
INGREDIENTS = (*CLAUSE_INGREDIENTS, *WORD_INGREDIENTS)
RETIRED_INGREDIENTS = get_args(RetiredIngredient)

# The orders of the source. Only stored models have the last.
ORIGINAL, RESTRUCTURED, PREORDERED, LEARNT = "original", "restructured", "preordered", "learnt"
SIMPLIFIED, GUARDED = "-simplified", "-guarded"
VERSIONS = (
    RESTRUCTURED,
    *map("".join, product((ORIGINAL, PREORDERED), ("", SIMPLIFIED), ("", GUARDED))),
)


@dataclass(frozen=True)
class Recipe:
    """What a translation system is made of."""

    order: str = ORIGINAL  # of the source, in training and in translation
    aeps: str | None = None  # the AEP system that builds the sentence, if one does
    ingredients: tuple[str, ...] = ()

    def __contains__(self, ingredient: str) -> bool:
        return ingredient in self.ingredients

    @property
    def version(self) -> str:
        """The name of the version of the source text that the system learns from."""
        return (
            self.order + SIMPLIFIED * ("morphology" in self) + GUARDED * ("meaning-rules" in self)
        )

    @property
    def is_tuned(self) -> bool:
        return self.aeps is None or SYSTEMS[self.aeps].is_tuned

    @property
    def table(self) -> str:
        return f"phrase-table@{self.version}"

    def parts(self) -> list[str]:
        """The models that it needs, each named `kind` or `kind@version`."""
        parts = ["language-model", "true-caser", self.table]
        if self.order == LEARNT:
            parts.append("clause-order")
        if self.aeps or "aep-guidance" in self:
            parts.append(SYSTEMS[self.aeps or DEFAULT_SYSTEM].aep_part)
        return parts


class SystemFacts(NamedTuple):
    """A row of the table of systems."""

    recipe: Recipe
    description: str
    published: tuple[float, ...] = ()  # the 2006 slides' BLEU for it, and for its own baseline
    aep_part: str = "aep-model"
    is_tuned: bool = True  # if not, it leaves the decoder no choice, and has the baseline's weights
    is_packaged: bool = True
    is_explained: bool = False  # whether the report's explorer draws its derivations


SYSTEMS = {
    BASELINE: SystemFacts(
        Recipe(), "The baseline: phrase-based translation, which uses no syntax.", (25.26,)
    ),
    "restructured": SystemFacts(
        Recipe(RESTRUCTURED),
        "The baseline, after six rules have put each German clause in English order.",
        (26.8, 25.2),
    ),
    "aep": SystemFacts(
        Recipe(aeps="aep"),
        "The 2006 system. It predicts one AEP for each clause, translates the modifiers with "
        "the baseline, and chooses among those translations with a re-ranker.",
        (23.96, 25.26),
        aep_part="aep-slides",
        is_tuned=False,
        is_explained=True,
    ),
    "aep-first-best": SystemFacts(
        Recipe(aeps="aep-first-best"),
        "One AEP for each clause, with the baseline's first translation of each modifier.",
        (20.26, 23.11),
        is_tuned=False,
    ),
    "aep-lattice": SystemFacts(
        Recipe(aeps="aep-lattice"),
        "Many AEPs for each clause and many translations of each modifier, among which the "
        "decoder chooses with one language model.",
        (22.03, 23.11),
    ),
    CONTROL: SystemFacts(
        Recipe(ingredients=WORD_INGREDIENTS),
        "The control for best: the same system, with no learnt order.",
        is_packaged=False,  # it is only for measuring, and would add a phrase table
    ),
    DEFAULT_SYSTEM: SystemFacts(
        Recipe(PREORDERED, ingredients=INGREDIENTS),
        "The default system of translate. It is phrase-based. Unless the config leaves them "
        "out, it adds a learnt word order, split words, rules that keep each clause's verb, "
        "arguments and negation, a language model of word classes and more phrase features.",
    ),
}
AEP_SYSTEMS = tuple(name for name, facts in SYSTEMS.items() if facts.recipe.aeps)
PACKAGED_SYSTEMS = tuple(name for name, facts in SYSTEMS.items() if facts.is_packaged)
# Each ablation of `best`, with the ingredient that it lacks.
ABLATIONS = {f"{DEFAULT_SYSTEM}-no-{name}": name for name in INGREDIENTS}
RESEEDED = f"{DEFAULT_SYSTEM}-seed-"  # and a number: `best`, tuned again


def systems_for(is_parsed_german_english: bool) -> tuple[str, ...]:
    """The systems that a bitext allows. Some have rules for German trees and English ones."""
    return tuple(
        name
        for name, facts in SYSTEMS.items()
        if is_parsed_german_english or not (facts.recipe.aeps or facts.recipe.order == RESTRUCTURED)
    )


def recipe_of(system: str, without: Iterable[str] = ()) -> Recipe:
    """A system's recipe, less `without`. Ablations and `best-seed-N` start from that of `best`."""
    if system not in SYSTEMS and system not in ABLATIONS and seed_of(system) is None:
        raise ClausewiseError(f"there is no system {system!r}; choose from {', '.join(SYSTEMS)}")
    recipe = SYSTEMS.get(system, SYSTEMS[DEFAULT_SYSTEM]).recipe
    lacking, order = {*without, ABLATIONS.get(system)}, recipe.order
    if "clause-order" in recipe and "clause-order" in lacking:
        lacking, order = {*lacking, "soft-order"}, ORIGINAL
    return Recipe(order, recipe.aeps, tuple(i for i in recipe.ingredients if i not in lacking))


def seed_of(system: str) -> int | None:
    """What a repeat of `best` adds to the tuning seed."""
    if system == DEFAULT_SYSTEM:
        return 0
    number = system.removeprefix(RESEEDED)
    return int(number) if number != system and number.isdecimal() else None
