"""How the phrase-based systems prepare their source text, alike in training and in translation.

Words are split, an affix that negates becomes a piece of its own, and the pieces are reordered.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from clausewise.clauses.preordering.model import Preorderer, precedence
from clausewise.clauses.preordering.pieces import NEGATION, Pieces, is_ending
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.translation.meaning.content import ContentWords
from clausewise.translation.meaning.negation import Negation
from clausewise.translation.meaning.rules import Marks, MeaningRules, kept_in_clauses
from clausewise.translation.models import SharedModels
from clausewise.translation.recipes import GUARDED, PREORDERED, RESTRUCTURED, SIMPLIFIED, Recipe
from clausewise.translation.splitting.splitter import Splitter
from clausewise.translation.splitting.unknown import known_pieces

Fixed = Sequence[Sequence[Option]]
"""For each sentence, translations of spans of its words. Such a span is not split or broken up."""

DROPPED = "dropped"  # the feature of an ending that is left untranslated


def pieces_of(
    trees: Treebank,
    splitter: Splitter | None,
    negation: Negation | None,
    whole: np.ndarray | None = None,
) -> Pieces:
    """The pieces of some words, of which those in the mask `whole` stay as they are."""
    whole = np.zeros(len(trees.form), np.bool_) if whole is None else whole
    pieces = splitter.split(trees, whole) if splitter else Pieces.unsplit(trees)
    return pieces.negated(negation.are_inflected(trees) & ~whole) if negation else pieces


@dataclass(frozen=True, eq=False)
class Preparation:
    """The models that were learnt with one phrase table, and that its input must go through."""

    recipe: Recipe
    table: PhraseTable
    splitter: Splitter | None
    preorderer: Preorderer | None
    rules: MeaningRules | None

    @classmethod
    def of(cls, models: SharedModels, recipe: Recipe) -> Self:
        name, table = recipe.table, models.open(PhraseTable, recipe.table)
        splitter = models.open(Splitter, name, "splitter") if SIMPLIFIED in name else None
        preorderer = models.open(Preorderer, name, "order") if PREORDERED in name else None
        rules = None
        if GUARDED in name:
            negation = models.open(Negation, name, "negation")
            rules = MeaningRules(negation, models.open(ContentWords, name, "content"), table)
        return cls(recipe, table, splitter, preorderer, rules)

    def inputs(self, trees: Treebank, fixed: Fixed) -> list[Input]:
        """Each sentence's input. Its note has the index in the tree of each of its words."""
        whole, joined = np.zeros((2, len(trees.form)), np.bool_)
        for first, options in zip(trees.offsets.tolist(), fixed, strict=False):
            for option in options:
                whole[first + option.start : first + option.end] = True
                joined[first + option.start + 1 : first + option.end] = True
        pieces = pieces_of(trees, self.splitter, self.rules and self.rules.negation, whole)
        odds = self.preorderer.odds(pieces) if self.preorderer else None
        best = self._order(pieces, odds, joined)
        texts = known_pieces(pieces, self.splitter, self.table.translates, whole)
        marks = self.rules.marks(pieces) if self.rules else None
        if marks:
            marks.negates[whole[pieces.word]] = False
        inputs = []
        for row, (start, end) in enumerate(pairwise(pieces.offsets.tolist())):
            order = best[start:end] - start
            if marks and odds is not None and marks.negates[start:end].any():
                order[:] = kept_in_clauses(order.tolist(), Marks(*(m[start:end] for m in marks)))
            chosen = order + start
            words = [texts[piece] for piece in chosen.tolist()]
            is_soft = odds is not None and "soft-order" in self.recipe
            source = Input(
                words,
                options=self._drops(words, pieces.endings[chosen]),
                precedence=precedence(odds[start:end], order) if is_soft else None,
                note=(pieces.word[chosen] - trees.offsets[row]).tolist(),
            )
            if self.rules and marks:
                source = self.rules.applied(source, Marks(*(mark[chosen] for mark in marks)))
            inputs.append(with_options(source, fixed[row]))
        return inputs

    def word_order(self, trees: Treebank) -> np.ndarray:
        """The corpus-wide word indices in the system's order. A word goes where its stem does."""
        inputs = self.inputs(trees, [()] * len(trees))
        return np.array(
            [
                first + word
                for first, source in zip(trees.offsets.tolist(), inputs, strict=False)
                for word in _stems(source)
            ],
            np.int64,
        )

    def _order(self, pieces: Pieces, odds: np.ndarray | None, joined: np.ndarray) -> np.ndarray:
        if self.preorderer and odds is not None:
            return self.preorderer.best_order(pieces, odds, joined[pieces.word])
        if self.recipe.order == RESTRUCTURED:
            return ClauseTable.build(pieces.trees).restructured()
        return np.arange(len(pieces.text))

    def _drops(self, words: list[str], endings: np.ndarray) -> list[Option]:
        """Each ending may be left out. One that the table lacks must be, or it would be copied."""
        return [
            Option(at, at + 1, [], {DROPPED: 1.0}, forced=not self._is_usable(words[at]))
            for at in np.flatnonzero(endings).tolist()
        ]

    def _is_usable(self, ending: str) -> bool:
        return ending == NEGATION or self.table.translates(ending)


def _stems(source: Input) -> list[int]:
    """The words of the tree, in the order of their first stems."""
    places = {word: at for at, word in reversed(list(enumerate(source.note)))}
    stems = [at for at, piece in enumerate(source.words) if not is_ending(piece)]
    places |= {source.note[at]: at for at in reversed(stems)}
    return sorted(places, key=places.__getitem__)


def with_options(source: Input, options: Sequence[Option]) -> Input:
    """The input with options for spans of the tree's words, of which its note gives the order.

    If a span has been broken up, its first word takes its translation, and the others are dropped.
    """
    if not options:
        return source
    places, moved = {word: at for at, word in enumerate(source.note)}, []
    for option in options:
        span = sorted(places[word] for word in range(option.start, option.end))
        if span[-1] - span[0] == len(span) - 1:
            moved.append(replace(option, start=span[0], end=span[-1] + 1))
        elif option.forced:
            moved.append(replace(option, start=span[0], end=span[0] + 1))
            moved += [Option(at, at + 1, [], forced=True) for at in span[1:]]
    return replace(source, options=[*source.options, *moved])
