"""The inputs of an older `best`: several clause orders, hints from AEPs, and simplified German."""

from dataclasses import replace
from functools import cache

import numpy as np

from clausewise.aep.model.predictor import AepModel
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.order import OrderModel
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Input, moved_rules
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.translation.legacy import guidance
from clausewise.translation.legacy.morphology import Simplifier, pieces_of_forms, rewrite
from clausewise.translation.legacy.orders import order_proposals, single_order
from clausewise.translation.models import SharedModels
from clausewise.translation.preparation import Fixed, with_options
from clausewise.translation.recipes import LEARNT, RETIRED_INGREDIENTS, Recipe
from clausewise.translation.system import System


def is_legacy(models: SharedModels, recipe: Recipe) -> bool:
    has_retired = any(name in recipe for name in RETIRED_INGREDIENTS)
    return has_retired or recipe.order == LEARNT or models.has(recipe.table, "simplifier")


def word_order(models: SharedModels, trees: Treebank, recipe: Recipe) -> np.ndarray:
    if recipe.order == LEARNT:
        return models.open(OrderModel, "clause-order").permutation(trees)
    return np.arange(len(trees.form))


def inputs(
    models: SharedModels, trees: Treebank, system: System, fixed: Fixed
) -> list[list[Input]]:
    recipe, table = system.recipe, models.open(PhraseTable, system.recipe.table)
    atoms = cache(lambda: ClauseAtoms(ClauseTable.build(trees)))
    if "soft-order" in recipe:
        ordered = order_proposals(atoms(), models.open(OrderModel, "clause-order"), system.orders)
    else:
        ordered = single_order(trees, word_order(models, trees, recipe))
    is_guided = "aep-guidance" in recipe
    hints = guidance.hints(models.open(AepModel, "aep-model"), atoms()) if is_guided else None
    simplifier = models.inner(Simplifier, recipe.table, "simplifier")
    prepared = []
    for row, (sentence, alternatives) in enumerate(zip(trees, ordered, strict=True)):
        pieces = pieces_of_forms(sentence, simplifier, table.translates, "unknown-words" in recipe)
        for option in fixed[row]:
            pieces |= {form: [form] for form in sentence.forms[option.start : option.end]}
        own = hints[row] if hints else []
        hinted = (
            replace(source, hints=moved_rules(own, np.argsort(source.note).tolist()))
            for source in alternatives
        )
        prepared.append([with_options(rewrite(source, pieces), fixed[row]) for source in hinted])
    return prepared
