"""The orders in which systems read the German, the same in training and in translation."""

import numpy as np

from clausewise.aep.order import OrderModel
from clausewise.aep.restructuring import restructure
from clausewise.corpus.treebank import Treebank
from clausewise.translation.recipes import LEARNT, RESTRUCTURED


def word_order(trees: Treebank, order: str, model: OrderModel | None) -> np.ndarray:
    """The corpus-wide word indices in one of the orders that systems translate from."""
    if order == LEARNT:
        assert model is not None
        return model.permutation(trees)
    words = np.arange(len(trees.form))
    if order == RESTRUCTURED:
        for start, sentence in zip(trees.offsets.tolist(), trees, strict=False):
            words[start : start + len(sentence)] = start + np.array(restructure(sentence), np.int64)
    return words
