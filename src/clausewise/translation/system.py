"""A system's recipe with its settings and weights: all that is not in the shared models."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from clausewise.aep.generation.systems import LATTICE_WEIGHTS
from clausewise.patterns import NOT_NEGATIVE, NUMBER
from clausewise.phrases.decoder.decoder import SearchSettings
from clausewise.settings.methods import MAX_DISTORTION_LIMIT
from clausewise.translation.recipes import (
    AEP_SYSTEMS,
    INGREDIENTS,
    LEARNT,
    ORIGINAL,
    PREORDERED,
    RESTRUCTURED,
    RETIRED_INGREDIENTS,
    Recipe,
)

# Where tuning starts: rounded results of earlier tuning on German-English Europarl.
BASE_WEIGHTS = {
    "language_model": 1.0,
    "distortion": 0.05,
    "previous_monotone": 1.8,
    "previous_swap": 0.6,
    "previous_jump_right": 0.8,
    "previous_jump_left": 1.0,
    "next_monotone": 0.3,
    "next_swap": 0.4,
    "next_jump_right": 0.1,
    "next_jump_left": 0.4,
    "words": 2.2,
    "phrases": 0.5,
    "unknown": -2.0,
    "phrase_direct": 0.85,
    "phrase_inverse": 0.5,
    "lexical_direct": 0.15,
    "lexical_inverse": 0.4,
}
# What each ingredient adds to them.
INGREDIENT_WEIGHTS = {
    "soft-order": {"precedence": 0.35, "previous_jump_right": -0.4, "next_monotone": -0.4},
    "morphology": {"dropped": -3.5},
    "meaning-rules": {"supplied": -4.0},
    "word-choice": {"word_choice": 0.6},
    "class-model": {"class_model": 0.25, "language_model": -0.25, "words": -0.2},
    "table-features": {
        "rarity": -1.5,
        "unlinked_source": -0.3,
        "unlinked_target": 0.6,
        "domain": 8.0,
        "phrase_direct": -0.2,
        "phrases": -0.4,
        "lexical_direct": -0.05,
        "lexical_inverse": -0.1,
        "words": -0.6,
    },
}

# What `to_json` gives, in the notation of `patterns.py`.
_STORED_SEARCH = {
    "pop_limit": range(1, 10**6 + 1),
    "beam": NOT_NEGATIVE,
    "distortion_limit": range(MAX_DISTORTION_LIMIT + 1),
}
STORED_SYSTEM = {
    "recipe": {
        "order": {ORIGINAL, RESTRUCTURED, PREORDERED, LEARNT},
        "aeps": {None, *AEP_SYSTEMS},
        "ingredients": [{*INGREDIENTS, *RETIRED_INGREDIENTS}],
    },
    "search": _STORED_SEARCH,
    "weights": {str: NUMBER},
    "orders": range(1, 10**4),
}


@dataclass(frozen=True)
class System:
    """A system's recipe, search settings and weights."""

    recipe: Recipe
    search: SearchSettings
    weights: dict[str, float]
    orders: int = 4  # the most clause orders that an older `best` decodes for a sentence

    @classmethod
    def untuned(cls, recipe: Recipe, search: SearchSettings) -> Self:
        weights = BASE_WEIGHTS | (LATTICE_WEIGHTS if recipe.aeps else {})
        for ingredient in recipe.ingredients:
            for name, change in INGREDIENT_WEIGHTS.get(ingredient, {}).items():
                weights[name] = weights.get(name, 0.0) + change
        return cls(recipe, search, weights)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"search": {key: getattr(self.search, key) for key in _STORED_SEARCH}}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        recipe = Recipe(
            **stored["recipe"] | {"ingredients": tuple(stored["recipe"]["ingredients"])}
        )
        return cls(recipe, SearchSettings(**stored["search"]), stored["weights"], stored["orders"])
