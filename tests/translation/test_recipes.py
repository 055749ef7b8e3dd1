from pathlib import Path

import pytest
import yaml

from clausewise.errors import ClausewiseError
from clausewise.translation.recipes import INGREDIENTS, recipe_of, seed_of


def test_the_control_has_everything_but_clause_structure():
    control = recipe_of("best-no-clauses")
    assert (control.ingredients, control.german) == (INGREDIENTS[3:], "original-simplified")
    assert not {"aep-model", "clause-order"} & set(control.parts())


def test_ablations_drop_one_ingredient_and_seeds_none():
    assert set(INGREDIENTS) - set(recipe_of("best-no-morphology").ingredients) == {"morphology"}
    assert recipe_of("best", without=["morphology"]) == recipe_of("best-no-morphology")
    assert (recipe_of("best-seed-2"), seed_of("best-seed-2")) == (recipe_of("best"), 2)


@pytest.mark.parametrize("name", ["moses", "best-no-sugar", "morphology", "2"])
def test_an_unknown_system_is_refused(name):
    with pytest.raises(ClausewiseError, match="no system"):
        recipe_of(name)


def test_the_schema_lists_every_ingredient():
    schema = Path(__file__).parents[2] / "config/schemas/translation.yaml"
    assert (
        tuple(yaml.safe_load(schema.read_text())["properties"]["without"]["items"]["enum"])
        == INGREDIENTS
    )
