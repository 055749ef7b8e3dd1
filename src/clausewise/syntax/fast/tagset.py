"""The labels that the trained parser chooses from, and which of them go together."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.column import Column
from clausewise.corpus.treebank import Treebank
from clausewise.patterns import NOT_NEGATIVE, at_least
from clausewise.store import Bundle
from clausewise.syntax.fast.network import Scores

UNLABELLED = -1
FORBIDDEN = np.float32(-1e4)
_LABEL_LISTS = ("relations", "upos", "xpos", "feats")


class WordLabels(NamedTuple):
    """For each word, its head and the number of each of its labels."""

    heads: NDArray[np.int32]
    relations: NDArray[np.int32]
    morphology: NDArray[np.int32]
    xpos: NDArray[np.int32]


@dataclass(frozen=True)
class Tagset:
    """The parser's labels. A class of morphology is a part of speech with all its features."""

    relations: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    morphology: NDArray[np.int32]  # [classes, 2]: the numbers of its upos and its feats
    relation_bias: NDArray[np.float32]  # [2, relations]: for other words, and for the root

    def sizes(self) -> dict[str, int]:
        names = ("relations", "upos", "morphology", "xpos")
        return {name: len(getattr(self, name)) for name in names}

    def choose(self, scores: Scores, is_root: NDArray[np.bool_]) -> WordLabels:
        relations = scores.relations + self.relation_bias[is_root.astype(np.int64)]
        morphology = scores.upos.take(self.morphology[:, 0], axis=1)
        morphology += scores.morphology
        return WordLabels(
            np.where(is_root, -1, scores.heads),
            relations.argmax(axis=1),
            morphology.argmax(axis=1),
            scores.xpos.argmax(axis=1),
        )

    def to_bundle(self) -> Bundle:
        return Bundle(
            arrays={"morphology": self.morphology, "relation_bias": self.relation_bias},
            strings={name: getattr(self, name) for name in _LABEL_LISTS},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Tagset":
        relations, upos, xpos, feats = (bundle.strings[name] for name in _LABEL_LISTS)
        bundle.require(relations and xpos, "relations or xpos", "is empty")
        morphology = bundle.array("morphology", np.int32, [at_least(1), 2], NOT_NEGATIVE)
        bundle.require((morphology < (len(upos), len(feats))).all(), "morphology")
        bias = bundle.array("relation_bias", np.float32, [2, len(relations)])
        return cls(relations, upos, xpos, feats, morphology, bias)


def learn_tagset(trees: Treebank) -> tuple[Tagset, dict[str, NDArray[np.int64]]]:
    """The tagset, and each word's class for each output layer.

    Treebanks that were joined differ in what they annotate. A gap is not a label to learn.
    """
    everywhere = np.ones(len(trees.head), dtype=bool)
    relation_names, relations = _labels(trees.deprel, everywhere)
    upos_names, upos = _labels(trees.upos, everywhere)
    has_xpos = ~trees.xpos.matches({"_"})
    xpos_names, xpos = _labels(trees.xpos, has_xpos if has_xpos.any() else everywhere)
    complete = _has_morphology(trees, upos)
    feats_names, feats = _labels(trees.feats, complete)
    pairs, classes = np.unique(np.stack([upos, feats], 1)[complete], axis=0, return_inverse=True)
    morphology = np.full(len(upos), UNLABELLED)
    morphology[complete] = classes
    bias = np.full((2, len(relation_names)), FORBIDDEN)
    bias[(trees.head < 0).astype(np.int64), relations] = 0
    tagset = Tagset(
        relation_names, upos_names, xpos_names, feats_names, pairs.astype(np.int32), bias
    )
    return tagset, {"relations": relations, "upos": upos, "morphology": morphology, "xpos": xpos}


def _labels(column: Column, known: NDArray[np.bool_]) -> tuple[list[str], NDArray[np.int64]]:
    names = sorted(column.vocabulary[label] for label in np.unique(column.ids[known]))
    return names, np.where(known, column.recode(names), UNLABELLED).astype(np.int64)


def _has_morphology(trees: Treebank, upos: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each word's sentence has nearly the number of features usual for its tags."""
    sizes = np.array([feats.count("=") for feats in trees.feats.vocabulary])[trees.feats.ids]
    usual = np.array([np.percentile(sizes[upos == tag], 70) for tag in range(upos.max() + 1)])
    surplus = np.bincount(trees.sentence_of, sizes - 0.6 * usual[upos])
    return (surplus >= min(0, surplus.max()))[trees.sentence_of]
