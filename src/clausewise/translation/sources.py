"""What each system gives the decoder for a tree, and the models that it draws on."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from clausewise.aep.generation import guidance, systems
from clausewise.aep.generation.reranker import RerankedModel
from clausewise.aep.model.predictor import AepModel
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.order import OrderModel
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Hint, Input, moved_hints
from clausewise.store import Bundle
from clausewise.translation.orders import order_proposals, single_order, word_order
from clausewise.translation.recipes import LEARNT, Recipe

Inputs = list[list[Input]]  # of each sentence; none if the system cannot take it


class _FromBundle(Protocol):
    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self: ...


Model = TypeVar("Model", bound=_FromBundle)


class SharedModels:
    """A translator's models, each opened when a system first needs it."""

    def __init__(self, parts: Mapping[str, Bundle]) -> None:
        self._parts = parts
        self._opened: dict[tuple[str, str | None], Any] = {}

    def open(self, kind: type[Model], name: str, inner: str | None = None) -> Model:
        """The model of this name, or the one stored inside it as `inner`."""
        if (name, inner) not in self._opened:
            bundle = self._parts[name]
            self._opened[name, inner] = kind.from_bundle(bundle.parts[inner] if inner else bundle)
        return self._opened[name, inner]


def reranked(models: SharedModels, trees: Treebank, baseline: Decoder) -> Inputs:
    return systems.reranked(models.open(RerankedModel, "aep-slides"), trees, baseline)


def first_best(models: SharedModels, trees: Treebank, baseline: Decoder) -> Inputs:
    return systems.first_best(models.open(AepModel, "aep-model"), trees, baseline)


def lattice(models: SharedModels, trees: Treebank, baseline: Decoder) -> Inputs:
    return systems.lattice(models.open(AepModel, "aep-model"), trees)


def reordered(models: SharedModels, trees: Treebank, recipe: Recipe, orders: int) -> Inputs:
    """The words in the system's order or orders, with any hints from AEPs."""
    model = models.open(OrderModel, "clause-order") if recipe.order == LEARNT else None
    atoms = cache(lambda: ClauseAtoms(ClauseTable.build(trees)))
    if model and "soft-order" in recipe:
        inputs = order_proposals(atoms(), model, orders)
    else:
        inputs = single_order(trees, word_order(trees, recipe.order, model))
    if "aep-guidance" not in recipe:
        return inputs
    hints = guidance.hints(models.open(AepModel, "aep-model"), atoms())
    return [
        [_with_hints(source, own) for source in alternatives]
        for alternatives, own in zip(inputs, hints, strict=True)
    ]


def _with_hints(source: Input, hints: list[Hint]) -> Input:
    return replace(source, hints=moved_hints(hints, np.argsort(source.note).tolist()))
