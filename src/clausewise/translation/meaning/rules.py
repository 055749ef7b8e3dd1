"""The demands and guards that make the decoder keep what a sentence says.

| In the source | The translation must |
|---|---|
| A negation | Have a negator for it, which passes no other clause's verb |
| No negation | Have no negator |
| A verb | Link it, in a phrase that has a verb |
| A subject, object or other noun | Link it, in a phrase that has a word with content |
| A full stop | Have one too, or `!` or `?` |
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from clausewise.aep.generation.systems import SENTENCE_ENDS
from clausewise.clauses.preordering.pieces import NEGATION, Pieces
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Demand, Guard, Input, Option
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.translation.meaning.content import VERBS, ContentWords
from clausewise.translation.meaning.negation import LIKELY, Negation

POSSIBLE = 0.03  # a word with this probability of negating may be translated with a negator
SUPPLIED = "supplied"  # the feature of a negator that the table does not offer
NOUNS = frozenset({"NOUN", "PROPN"})
ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "nsubjpass", "dobj"})
CLAUSES = frozenset({"root", "ccomp", "csubj", "advcl", "acl", "parataxis"})
CLAUSE_MARKS = frozenset(",;:()\u2013")


class Marks(NamedTuple):
    """What the rules need to know of each piece of some sentences."""

    clause: np.ndarray  # a number that the pieces of one clause share
    bounds: np.ndarray  # a clause's verb, or in unparsed text a mark between clauses
    negates: np.ndarray
    may_negate: np.ndarray
    is_verb: np.ndarray
    has_content: np.ndarray
    needs_link: np.ndarray


@dataclass(frozen=True, eq=False)
class MeaningRules:
    """The rules for the inputs of one phrase table."""

    negation: Negation
    words: ContentWords
    table: PhraseTable

    def marks(self, pieces: Pieces) -> Marks:
        trees, lowered = pieces.trees, pieces.trees.form.compacted().lowered()
        clause, bounds = clauses_of(trees)
        odds, listed = self.negation.probabilities(trees), self.negation.source
        echoes = lowered.matches(listed.echoes)
        negates = lowered.matches(listed.negators) | ((odds >= LIKELY) & ~echoes)
        lone = np.flatnonzero(echoes & ~np.isin(clause, clause[negates]))
        negates[lone[np.unique(clause[lone], return_index=True)[1]]] = True
        negates &= bool(self.negation.plain)

        # A negation that has a piece of its own is carried by that, and any other by the stem.
        is_main = np.isin(np.arange(len(pieces.word)), pieces.main)
        is_marker = pieces.text.matches({NEGATION}) & pieces.endings
        carries = is_marker | (is_main & ~np.isin(pieces.word, pieces.word[is_marker]))
        relations = trees.deprel.map(lambda relation: relation.partition(":")[0])
        is_verb = trees.upos.matches({"VERB"}) | relations.matches({"cop"})
        has_content = trees.upos.matches(NOUNS | {"_"}) & lowered.satisfies(str.isalpha)
        needs_link = trees.upos.matches({"VERB"}) | has_content | relations.matches(ARGUMENTS)
        needed = ~pieces.endings & ~pieces.text.compacted().lowered().matches(
            self.words.dispensable
        )
        return Marks(
            clause[pieces.word],
            bounds[pieces.word] & is_main,
            negates[pieces.word] & carries,
            ((odds >= POSSIBLE) | echoes)[pieces.word] & ~negates[pieces.word],
            is_verb[pieces.word] & is_main & needed,
            has_content[pieces.word] & needed,
            needs_link[pieces.word] & needed,
        )

    def applied(self, source: Input, marks: Marks) -> Input:
        """The input with its rules, given the marks of its words."""
        words = [word.lower() for word in source.words]
        target, negations = self.negation.target, np.flatnonzero(marks.negates).tolist()
        demands = [Demand(at, self._negators) for at in negations]
        options = [
            Option(at, at + 1, negated, {SUPPLIED: 1.0})
            for at in negations
            if (negated := self._negated(words[at]))
        ]
        # A demand that no translation of the word meets would only favour long phrases.
        for marked, wanted in (
            (marks.is_verb, self.words.verbs),
            (marks.has_content, self.words.content),
        ):
            places = np.flatnonzero(marked).tolist()
            demands += [Demand(at, wanted) for at in places if self._offers(words[at], wanted)]
        demands += [Demand(at) for at in np.flatnonzero(marks.needs_link).tolist()]
        if words and words[-1] in SENTENCE_ENDS and self._offers(words[-1], SENTENCE_ENDS):
            demands.append(Demand(len(words) - 1, SENTENCE_ENDS))
        licences = np.flatnonzero(marks.negates | marks.may_negate).tolist()
        guards = [
            Guard(target.negators, licences),
            Guard(target.echoes, range(len(words)) if negations else licences),
        ]
        pinned = [pair for at in negations for pair in _pins(at, marks)]
        return replace(
            source,
            options=[*source.options, *options],
            demands=demands,
            guards=guards,
            pinned=pinned,
        )

    @cached_property
    def _negators(self) -> frozenset[str]:
        return self.negation.target.either

    @cached_property
    def _offers(self) -> Callable[[str, frozenset[str]], bool]:
        """Whether one of a word's own translations has one of some words."""

        @lru_cache(maxsize=1 << 16)
        def offers(word: str, wanted: frozenset[str]) -> bool:
            return not all(map(wanted.isdisjoint, self.table.translations([word])))

        return offers

    def _negated(self, word: str) -> list[str]:
        """A translation with a negator, for a word that has none in the table."""
        if self._offers(word, self._negators):
            return []
        if word == NEGATION or word in self.negation.source.either:
            return [self.negation.plain]
        return [self.negation.plain, *next(iter(self.table.translations([word])), [word])]


def clauses_of(trees: Treebank) -> tuple[np.ndarray, np.ndarray]:
    """A number for each word's clause, and a mask of the words that bound a clause.

    Unparsed text is cut at punctuation.
    """
    words, parent = np.arange(len(trees.head)), trees.parent
    relations = trees.deprel.map(lambda relation: relation.partition(":")[0])
    if relations.matches({"_"}).all():
        bounds = trees.form.matches(CLAUSE_MARKS)
        return np.cumsum(bounds) + trees.sentence_of, bounds
    is_verb = trees.upos.matches(VERBS)
    heads = relations.matches(CLAUSES) | (relations.matches({"conj"}) & is_verb) | (parent < 0)
    clause = np.where(heads, words, parent)
    while not heads[clause].all():
        clause = clause[clause]
    return clause, is_verb & heads


def _pins(negation: int, marks: Marks) -> list[tuple[int, int]]:
    """The nearest bound of another clause on each side of a negation, in order with it."""
    others = np.flatnonzero(
        marks.bounds & (~marks.is_verb | (marks.clause != marks.clause[negation]))
    )
    others = others[others != negation]
    before, after = others[others < negation][-1:].tolist(), others[others > negation][:1].tolist()
    return [(at, negation) for at in before] + [(negation, at) for at in after]


def kept_in_clauses(order: Sequence[int], marks: Marks) -> list[int]:
    """A new order of a sentence, with each negation that it parts from its verb put back beside it.

    A negation is parted from its verb if another clause's verb has come between them.
    """
    placed, verbs = list(order), np.flatnonzero(marks.bounds).tolist()
    for negation in np.flatnonzero(marks.negates & ~marks.bounds).tolist():
        own = [verb for verb in verbs if marks.clause[verb] == marks.clause[negation]]
        for verb in own[:1]:
            first, last = sorted((placed.index(negation), placed.index(verb)))
            was_between = range(min(negation, verb), max(negation, verb))
            if any(marks.bounds[at] and at not in was_between for at in placed[first + 1 : last]):
                placed.remove(negation)
                placed.insert(placed.index(verb), negation)
    return placed
