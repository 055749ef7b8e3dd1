"""What each system gives the decoder for a tree."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from clausewise.aep.generation import guidance, systems
from clausewise.aep.generation.explanation import ClauseRecord, explain_trees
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


class ClauseModels:
    """The clause-level models of a translator, each opened when a system first needs it."""

    def __init__(self, parts: Mapping[str, Bundle]) -> None:
        self.parts = parts

    @cached_property
    def order(self) -> OrderModel:
        return OrderModel.from_bundle(self.parts["clause-order"])

    @cached_property
    def aeps(self) -> AepModel:
        return AepModel.from_bundle(self.parts["aep-model"])

    @cached_property
    def reranked(self) -> RerankedModel:
        return RerankedModel.from_bundle(self.parts["aep-slides"])

    def built_by_aeps(self, trees: Treebank, system: str, modifiers: Decoder) -> list[list[Input]]:
        """A sentence that AEPs cannot take gets no input."""
        if system == "aep":
            return systems.reranked(self.reranked, trees, modifiers)
        if system == "aep-first-best":
            return systems.first_best(self.aeps, trees, modifiers)
        return systems.lattice(self.aeps, trees)

    def reordered(self, trees: Treebank, recipe: Recipe, orders: int) -> list[list[Input]]:
        """The words in the system's order or orders, with any hints from AEPs."""
        model = self.order if recipe.order == LEARNT else None
        atoms = cache(lambda: ClauseAtoms(ClauseTable.build(trees)))
        if model and "soft-order" in recipe:
            inputs = order_proposals(atoms(), model, orders)
        else:
            inputs = single_order(trees, word_order(trees, recipe.order, model))
        if "aep-guidance" not in recipe:
            return inputs
        hints = guidance.hints(self.aeps, atoms())
        return [
            [_with_hints(source, own) for source in alternatives]
            for alternatives, own in zip(inputs, hints, strict=True)
        ]

    def guiding_aeps(self, trees: Treebank) -> list[list[ClauseRecord]]:
        return explain_trees(self.aeps, trees)


def _with_hints(source: Input, hints: list[Hint]) -> Input:
    return replace(source, hints=moved_hints(hints, np.argsort(source.note).tolist()))
