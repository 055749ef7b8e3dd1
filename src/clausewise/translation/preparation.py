"""How the phrase-based systems prepare their source text, alike in training and in translation.

Words are split, an affix that negates becomes a piece of its own, and the pieces are reordered.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from clausewise.clauses.preordering.model import Preorderer, precedence
from clausewise.clauses.preordering.pieces import NEGATION, Pieces
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.ragged import row_of
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.translation.meaning.content import ContentWords
from clausewise.translation.meaning.negation import Negation
from clausewise.translation.meaning.rules import Marks, MeaningRules, kept_in_clauses
from clausewise.translation.models import SharedModels
from clausewise.translation.recipes import GUARDED, PREORDERED, RESTRUCTURED, SIMPLIFIED, Recipe
from clausewise.translation.splitting.splitter import Splitter
from clausewise.translation.splitting.unknown import known_pieces, uninflected_names
from clausewise.translation.text.verbatim import is_unnumbered
from clausewise.translation.word_choice import WordChoice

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
    choice: WordChoice | None

    @classmethod
    def of(cls, models: SharedModels, recipe: Recipe) -> Self:
        name, table = recipe.table, models.open(PhraseTable, recipe.table)
        splitter = models.open(Splitter, name, "splitter") if SIMPLIFIED in name else None
        preorderer = models.open(Preorderer, name, "order") if PREORDERED in name else None
        rules = None
        if GUARDED in name:
            negation = models.open(Negation, name, "negation")
            rules = MeaningRules(negation, models.open(ContentWords, name, "content"), table)
        choice = models.inner(WordChoice, name, "choice") if "word-choice" in recipe else None
        return cls(recipe, table, splitter, preorderer, rules, choice)

    def inputs(self, trees: Treebank, fixed: Fixed) -> list[Input]:
        """Each sentence's input. Its note has the index in the tree of each of its words."""
        whole, joined = np.zeros((2, len(trees.form)), np.bool_)
        for first, options in zip(trees.offsets.tolist(), fixed, strict=False):
            for option in options:
                whole[first + option.start : first + option.end] = True
                joined[first + option.start + 1 : first + option.end] = True
        pieces, order, odds, marks = self._arranged(trees, whole, joined)
        texts = known_pieces(pieces, self.splitter, self.table.translates, whole)
        hints = self.choice.hints(pieces, order) if self.choice else [[]] * len(trees)
        is_soft, inputs = "soft-order" in self.recipe, []
        for row, (start, end) in enumerate(pairwise(pieces.offsets.tolist())):
            own = order[start:end]
            words = [texts[piece] for piece in own.tolist()]
            source = Input(
                words,
                options=self._drops(words, pieces.endings[own]),
                hints=hints[row],
                precedence=precedence(odds[start:end], own - start) if is_soft else None,
                note=(pieces.word[own] - trees.offsets[row]).tolist(),
            )
            if self.rules and marks:
                source = self.rules.applied(source, marks.take(own))
            inputs.append(with_options(source, fixed[row]))
        return inputs

    def word_order(self, trees: Treebank) -> np.ndarray:
        """The corpus-wide word indices in the system's order. A word goes where its stem does."""
        none = np.zeros(len(trees.form), np.bool_)
        pieces, order, _, _ = self._arranged(trees, none, none)
        return np.argsort(np.argsort(order)[pieces.main])

    def _arranged(
        self, trees: Treebank, whole: np.ndarray, joined: np.ndarray
    ) -> tuple[Pieces, np.ndarray, np.ndarray, Marks | None]:
        """The pieces, their order, the odds behind it, and what the rules know of each piece."""
        uncut = whole | uninflected_names(trees, self.splitter) if self.splitter else whole
        pieces = pieces_of(trees, self.splitter, self.rules.negation if self.rules else None, uncut)
        marks = self.rules.marks(pieces, whole) if self.rules else None
        order, odds = np.arange(len(pieces.text)), np.zeros(0)
        if self.preorderer:
            odds = self.preorderer.odds(pieces)
            order = self.preorderer.best_order(pieces, odds, joined[pieces.word])
            order = kept_in_clauses(order, pieces.offsets, marks) if marks else order
        elif self.recipe.order == RESTRUCTURED:
            order = ClauseTable.build(trees).restructured()
        return pieces, _with_placeholders_in_turn(order, pieces), odds, marks

    def _drops(self, words: list[str], endings: np.ndarray) -> list[Option]:
        """Each ending may be left out. One that the table lacks must be, or it would be copied."""
        return [
            Option(at, at + 1, [], {DROPPED: 1.0}, forced=not self._is_usable(words[at]))
            for at in np.flatnonzero(endings).tolist()
        ]

    def _is_usable(self, ending: str) -> bool:
        return ending == NEGATION or self.table.translates(ending)


def _with_placeholders_in_turn(order: np.ndarray, pieces: Pieces) -> np.ndarray:
    """A corpus-wide order, less the changes to any sentence whose `%s` and `%d` it would swap."""
    held = order[pieces.trees.form.compacted().satisfies(is_unnumbered)[pieces.word[order]]]
    rows = row_of(pieces.offsets)
    is_swapped = np.isin(rows, rows[held[1:][np.diff(held) < 0]])
    return np.where(is_swapped, np.arange(len(order)), order)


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
