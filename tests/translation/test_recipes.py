import pytest

from clausewise.errors import ClausewiseError
from clausewise.translation import sources
from clausewise.translation.recipes import AEP_SYSTEMS, INGREDIENTS, SYSTEMS, recipe_of, seed_of


def test_the_control_has_everything_but_clause_structure():
    control = recipe_of("best-no-clauses")
    assert (control.ingredients, control.version) == (
        INGREDIENTS[2:],
        "original-simplified-guarded",
    )


def test_a_config_may_still_name_an_ingredient_that_is_gone():
    assert recipe_of("best", without=["aep-guidance", "unknown-words"]) == recipe_of("best")


def test_ablations_drop_one_ingredient_and_seeds_none():
    assert set(INGREDIENTS) - set(recipe_of("best-no-morphology").ingredients) == {"morphology"}
    assert recipe_of("best", without=["morphology"]) == recipe_of("best-no-morphology")
    assert (recipe_of("best-seed-2"), seed_of("best-seed-2")) == (recipe_of("best"), 2)


@pytest.mark.parametrize("name", ["moses", "best-no-sugar", "morphology", "2"])
def test_an_unknown_system_is_refused(name):
    with pytest.raises(ClausewiseError, match="no system"):
        recipe_of(name)


def test_without_the_learnt_order_there_is_no_choice_of_orders():
    recipe = recipe_of("best-no-clause-order")
    assert (recipe.order, "soft-order" in recipe) == ("original", False)
    assert recipe_of("restructured", without=["clause-order"]).order == "restructured"


@pytest.mark.parametrize("name", AEP_SYSTEMS)
def test_the_row_of_an_aep_system_names_itself_and_its_builder(name):
    assert SYSTEMS[name].recipe.aeps == name
    assert name in sources.BUILDERS
