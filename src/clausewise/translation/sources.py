"""What each system gives the decoder for a tree."""

from collections.abc import Callable

import numpy as np

from clausewise.aep.generation import planning, systems
from clausewise.aep.generation.planning import Protection, unprotected
from clausewise.aep.generation.reranker import RerankedModel
from clausewise.aep.model.predictor import AepModel
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Input
from clausewise.translation.legacy import inputs as legacy
from clausewise.translation.models import SharedModels
from clausewise.translation.preparation import Fixed, Preparation
from clausewise.translation.recipes import BASELINE, SYSTEMS
from clausewise.translation.system import System

Inputs = list[list[Input]]  # of each sentence; none if the system cannot take it


def inputs(
    models: SharedModels,
    trees: Treebank,
    system: System,
    decoder_of: Callable[[str], Decoder],
    fixed: Fixed | None = None,
    protect: Protection = unprotected,
) -> Inputs:
    """A system's inputs. The phrase-based ones take in `fixed`, and the others call `protect`."""
    recipe, fixed = system.recipe, fixed or [()] * len(trees)
    if recipe.aeps:
        return BUILDERS[recipe.aeps](models, trees, decoder_of(BASELINE), protect)
    if legacy.is_legacy(models, recipe):
        return legacy.inputs(models, trees, system, fixed)
    return [[source] for source in _preparation(models, system).inputs(trees, fixed)]


def word_order(models: SharedModels, trees: Treebank, system: System) -> np.ndarray:
    """The corpus-wide word indices, in the order in which a phrase-based system reads them."""
    if legacy.is_legacy(models, system.recipe):
        return legacy.word_order(models, trees, system.recipe)
    return _preparation(models, system).word_order(trees)


def fallback_reason(models: SharedModels, trees: Treebank, system: System) -> list[str]:
    """Why an AEP system cannot take each of these trees, or "" where it can."""
    part = SYSTEMS[str(system.recipe.aeps)].aep_part
    model = models.open(AepModel, part, "model" if part == "aep-slides" else None)
    return [analysis.obstacle for analysis in planning.analyse(model, trees)]


def _preparation(models: SharedModels, system: System) -> Preparation:
    return models.made(system.recipe, lambda: Preparation.of(models, system.recipe))


def _reranked(
    models: SharedModels, trees: Treebank, baseline: Decoder, protect: Protection
) -> Inputs:
    return systems.reranked(models.open(RerankedModel, "aep-slides"), trees, baseline, protect)


def _first_best(
    models: SharedModels, trees: Treebank, baseline: Decoder, protect: Protection
) -> Inputs:
    return systems.first_best(models.open(AepModel, "aep-model"), trees, baseline, protect)


def _lattice(models: SharedModels, trees: Treebank, _: Decoder, protect: Protection) -> Inputs:
    return systems.lattice(models.open(AepModel, "aep-model"), trees, protect)


BUILDERS = {"aep": _reranked, "aep-first-best": _first_best, "aep-lattice": _lattice}
