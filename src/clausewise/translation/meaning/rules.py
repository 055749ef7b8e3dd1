"""The demands and guards that make the decoder keep what a sentence says.

| In the source | The translation must |
|---|---|
| A negation | Have a negator for it, which passes no other clause's verb |
| No negation | Have no negator |
| A verb | Have a verb in its phrase, and not just an auxiliary |
| A subject or object | Link it, in a phrase that has a word with content if it is a noun |
| A full stop | Have one too, or `!` or `?` |
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from clausewise.aep.generation.systems import SENTENCE_ENDS
from clausewise.clauses.preordering.pieces import NEGATION, Pieces
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Demand, Guard, Input, Option
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.translation.meaning.content import VERBS, ContentWords
from clausewise.translation.meaning.negation import Negation

POSSIBLE = 0.1  # a word with this probability of negating may be translated with a negator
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
    is_argument: np.ndarray

    def take(self, pieces: np.ndarray) -> "Marks":
        return Marks(*(mark[pieces] for mark in self))


class _Facts(NamedTuple):
    """What a piece's own translations in the table allow the rules to ask of it."""

    verbs: frozenset[str] | None  # auxiliaries count only for a light verb
    content: frozenset[str] | None
    ends: bool  # it can end a sentence
    denies: bool  # its best translation has a negator, as that of "unzumutbar" may
    supplied: list[str]  # a negative translation, if it has none


@dataclass(frozen=True, eq=False)
class MeaningRules:
    """The rules for the inputs of one phrase table."""

    negation: Negation
    words: ContentWords
    table: PhraseTable

    def marks(self, pieces: Pieces, fixed: np.ndarray) -> Marks:
        """The marks of some pieces. The words in the mask `fixed` are translated as given."""
        trees, lowered = pieces.trees, pieces.trees.form.compacted().lowered()
        clause, bounds = clauses_of(trees)
        odds, listed = self.negation.probabilities(trees), self.negation.source
        echoes = lowered.matches(listed.echoes)
        negates = lowered.matches(listed.negators) | ((odds >= self.negation.likely) & ~echoes)
        negates &= ~listed.are_labels(lowered)
        lone = np.flatnonzero(echoes & ~np.isin(clause, clause[negates]))
        negates[lone[np.unique(clause[lone], return_index=True)[1]]] = True
        negates &= ~fixed & bool(self.negation.plain)

        # A negation that has a piece of its own is carried by that, and any other by the stem.
        is_main = np.isin(np.arange(len(pieces.word)), pieces.main)
        is_marker = pieces.text.matches({NEGATION}) & pieces.endings
        carries = is_marker | (is_main & ~np.isin(pieces.word, pieces.word[is_marker]))
        relations = trees.deprel.map(lambda relation: relation.partition(":")[0])
        is_verb = trees.upos.matches({"VERB"}) | relations.matches({"cop"})
        is_argument = relations.matches(ARGUMENTS) & ~is_verb
        has_content = (is_argument & trees.upos.matches(NOUNS)) | trees.upos.matches({"_"})
        has_content &= lowered.satisfies(str.isalpha)
        needed = ~pieces.endings & ~pieces.text.compacted().lowered().matches(
            self.words.dispensable
        )
        return Marks(
            clause[pieces.word],
            bounds[pieces.word] & is_main,
            negates[pieces.word] & carries,
            ((odds >= POSSIBLE) | echoes)[pieces.word] & ~negates[pieces.word],
            is_verb[pieces.word] & is_main,
            has_content[pieces.word] & needed,
            is_argument[pieces.word] & needed,
        )

    def applied(self, source: Input, marks: Marks) -> Input:
        """The input with its rules, given the marks of its words."""
        words = [word.lower() for word in source.words]
        facts, target = list(map(self._facts, words)), self.negation.target
        negations = np.flatnonzero(marks.negates).tolist()
        demands = [Demand(at, self._negators) for at in negations]
        options = [
            Option(at, at + 1, facts[at].supplied, {SUPPLIED: 1.0})
            for at in negations
            if facts[at].supplied
        ]
        for marked, kind in ((marks.is_verb, "verbs"), (marks.has_content, "content")):
            wanted = ((at, getattr(facts[at], kind)) for at in np.flatnonzero(marked).tolist())
            demands += [Demand(at, own) for at, own in wanted if own]
        demands += [Demand(at) for at in np.flatnonzero(marks.is_argument).tolist()]
        # An address, as in "Herr Präsident!", may run on into the next sentence.
        ends = SENTENCE_ENDS if marks.is_verb.any() else SENTENCE_ENDS - {"!"}
        if words and words[-1] in ends and facts[-1].ends:
            demands.append(Demand(len(words) - 1, SENTENCE_ENDS))
        may_negate = (marks.negates | marks.may_negate).tolist()
        licences = [at for at, own in enumerate(facts) if may_negate[at] or own.denies]
        numbers = [at for at, word in enumerate(words) if word[:1].isdigit()]
        guards = [
            Guard(self._unambiguous, licences),
            Guard(target.labels, [*licences, *numbers, *(at - 1 for at in numbers if at)]),
            Guard(target.echoes, range(len(words)) if negations else licences),
        ]
        pinned = [pair for at in negations for pair in _pins(at, marks)]
        options = [*source.options, *options]
        return replace(source, options=options, demands=demands, guards=guards, pinned=pinned)

    @cached_property
    def _negators(self) -> frozenset[str]:
        return self.negation.target.either

    @cached_property
    def _unambiguous(self) -> frozenset[str]:
        return self.negation.target.negators - self.negation.target.labels

    @cached_property
    def _facts(self) -> Callable[[str], _Facts]:
        return lru_cache(maxsize=1 << 16)(self._look_up)

    def _look_up(self, word: str) -> _Facts:
        translations = self.table.translations([word])
        best, offered = next(iter(translations), [word]), set(chain(*translations))

        def if_offered(wanted: frozenset[str]) -> frozenset[str] | None:
            # A demand that no translation of the word meets would only favour long phrases.
            return None if offered.isdisjoint(wanted) else wanted

        verbs, full_verbs = self.words.verbs, self.words.full_verbs
        is_negator = word == NEGATION or word in self.negation.source.either
        return _Facts(
            (word not in self.words.light and if_offered(full_verbs)) or if_offered(verbs),
            if_offered(self.words.content),
            bool(if_offered(SENTENCE_ENDS)),
            bool(translations) and not self._negators.isdisjoint(best),
            [] if if_offered(self._negators) else [self.negation.plain, *best * (not is_negator)],
        )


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


def kept_in_clauses(order: np.ndarray, offsets: np.ndarray, marks: Marks) -> np.ndarray:
    """A corpus-wide order, with each negation that it parts from its verb put back beside it.

    A negation is parted from its verb if another clause's verb has come between them.
    """
    order = order.copy()
    for negation in np.flatnonzero(marks.negates & ~marks.bounds).tolist():
        row = np.searchsorted(offsets, negation, side="right") - 1
        sentence = order[offsets[row] : offsets[row + 1]]
        own = marks.is_verb[sentence] & (marks.clause[sentence] == marks.clause[negation])
        for verb in sentence[own & marks.bounds[sentence]].tolist():
            placed = sentence.tolist()
            first, last = sorted((placed.index(negation), placed.index(verb)))
            was_between = range(min(negation, verb), max(negation, verb))
            if any(marks.bounds[at] and at not in was_between for at in placed[first + 1 : last]):
                placed.remove(negation)
                placed.insert(placed.index(verb), negation)
                sentence[:] = placed
    return order
