"""A sentence's facts, as options and rules that the decoder cannot get round."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from clausewise.clauses.preordering.pieces import is_ending
from clausewise.phrases.inputs import Demand, Guard, Input, Option, Segment, Translation
from clausewise.translation.facts.amounts import Amounts
from clausewise.translation.facts.fact import Fact, words_at
from clausewise.translation.facts.names import Names
from clausewise.translation.facts.numbers import Numbers
from clausewise.translation.facts.terms import Terms
from clausewise.translation.facts.times import Times
from clausewise.translation.reading.line import SourceSentence
from clausewise.translation.text.habits import SourceHabits
from clausewise.translation.text.languages import language
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.writer import Writer

_SPACED_ABBREVIATION = re.compile(r"(?<![\w.])[^\W\dA-Z]\.(?: [^\W\d]{1,2}\.)+")
# Marks that come in pairs, each with what may stand for it.
_QUOTES = frozenset("\"'“”‘’„«»「」")
_PAIRED = {'"': _QUOTES, "(": frozenset("(（["), ")": frozenset(")）]")}
_PARTNERS = {'"': '"', "(": ")", ")": "("}
_DIGIT = re.compile(r"\d")
# A fact's own wording has no probabilities, so it costs what a copied word does.
_COPY = {"unknown": 1.0}


class Protection:
    """The finders of facts for one phrase table, and the words that only a fact may bring."""

    def __init__(
        self, habits: SourceHabits, writer: Writer, lexicon: Lexicon, terms: Terms
    ) -> None:
        source, target = language(habits.language), language(writer.language)
        self._terms, self._names = terms, Names(habits, target, lexicon)
        self._lexicon = lexicon
        self._times = Times(source.clock, target.clock)
        self._numbers = Numbers((source, target), (habits.separators, writer.separators), lexicon)
        self._amounts = Amounts(source, target, self._numbers, lexicon)
        patterns = filter(None, [r"\W?\d.*", target.clock.halves])
        self._guarded = self._amounts.guarded().union(*map(lexicon.target_words, patterns))

    def facts(self, sentence: SourceSentence) -> list[Fact]:
        """In order, and apart. Of two that overlap, the one that is found first counts."""
        facts, taken = [], set[int]()
        for fact in self._candidates(sentence):
            if taken.isdisjoint(words := range(fact.start, fact.end)):
                taken.update(words)
                facts.append(fact)
        return sorted(facts, key=lambda fact: fact.start)

    def _candidates(self, sentence: SourceSentence) -> Iterator[Fact]:
        text = sentence.written(0, len(sentence.words))
        lowered = text.replace("İ", "i").lower()  # which keeps its length
        yield from self._terms.find(sentence)
        for index, word in enumerate(sentence.words) if sentence.verbatim else ():
            if word.start in sentence.verbatim:
                yield Fact(index, index + 1, [[word.form]], is_spelt=True, is_ordered=True)
        yield from self._times.find(sentence, lowered)
        if _DIGIT.search(text):
            yield from self._amounts.find(sentence, lowered)
            yield from self._numbers.find(sentence, text)
        yield from self._amounts.magnitudes(sentence, lowered)
        yield from self._names.find(sentence)
        yield from self._abbreviations(sentence, text)
        for index, form in enumerate(sentence.tree.forms):
            if form in _PAIRED:
                yield Fact(index, index + 1, [[form]], _PAIRED[form], is_ordered=True)
        yield from self._amounts.licences(sentence, lowered)
        yield from self._numbers.months(sentence)
        for index, word in enumerate(sentence.words) if sentence.anchors else ():
            if word.start in sentence.anchors:
                yield Fact(index, index + 1, [], is_linked=True)

    def _abbreviations(self, sentence: SourceSentence, text: str) -> Iterator[Fact]:
        """Those of several words, such as `z. B.`, which mean nothing apart."""
        offset = sentence.words[0].start
        for match in _SPACED_ABBREVIATION.finditer(text):
            if span := words_at(sentence, offset + match.start(), offset + match.end()):
                whole = self._lexicon.translations(match[0].replace(" ", ""))
                known = self._lexicon.translations(*sentence.tree.forms[slice(*span)]) or whole
                yield Fact(*span, known[:1] or [[match[0]]])

    def with_rules(self, source: Input, facts: Sequence[Fact], origins: Sequence[int]) -> Input:
        """The input, with the demands of its words' facts, and no way to add a number or a name."""
        options, demands, licences = [*source.options], [*source.demands], []
        for fact in facts:
            if fact.is_linked:
                stems = (at for at in _places(fact, origins) if not is_ending(source.words[at]))
                demands += map(Demand, stems)
            if fact.accepted and (places := _places(fact, origins)):
                at = next((at for at in places if not is_ending(source.words[at])), places[0])
                demands += [Demand(at, fact.accepted)] if fact.wordings else []
                licences += [] if fact.accepted.isdisjoint(self._guarded) else places
                options += [Option(at, at + 1, own, _COPY) for own in fact.wordings if fact.is_stem]
        guards = [*source.guards, Guard(self._guarded, licences), self._name_guard(source, origins)]
        pinned = [*source.pinned, *_pins(facts, origins)]
        return replace(source, options=options, demands=demands, guards=guards, pinned=pinned)

    def _name_guard(self, source: Input, origins: Sequence[int]) -> Guard:
        """A word that was split may be a name, though none of its pieces looks like one."""
        pieces, may_name = Counter(origins), self._lexicon.may_name
        words = enumerate(zip(source.words, origins, strict=True))
        licences = [at for at, (word, origin) in words if pieces[origin] > 1 or may_name(word)]
        return Guard(self._lexicon.names, licences)

    def without_inventions(self, found: Translation, facts: Sequence[Fact]) -> Translation:
        """The translation, less any number, or half of a pair of marks, that is no fact's.

        The decoder outputs such a number only where a word has no other translation. That word is
        copied if nothing else is left of its phrase.
        """
        said = found.words
        lone = {
            mark
            for mark, other in _PARTNERS.items()
            if said.count(mark) + said.count(other) == 1 + (mark == other)
        }
        invented = (self._guarded.intersection(said) | lone.intersection(said)).difference(
            *(fact.accepted or () for fact in facts),
            (word.lower() for fact in facts for words in fact.wordings for word in words),
        )
        if not invented:
            return found
        segments, links, first = [], list[tuple[int, int]](), 0
        for start, end, words in found.segments:
            kept = tuple(word for word in words if word not in invented)
            if words and not kept:
                kept = tuple(w for w in found.source.words[start:end] if not is_ending(w))
            segments.append(Segment(start, end, kept))
            links += product(range(start, end), range(first, first := first + len(kept)))
        return replace(found, segments=tuple(segments), links=tuple(sorted(links)))


def options_of(facts: Sequence[Fact]) -> list[Option]:
    """The wordings of the facts, over the words of their sentence, which must stay whole."""
    return [
        Option(fact.start, fact.end, words, _COPY if fact.accepted else {}, not fact.accepted)
        for fact in facts
        if not fact.is_stem
        for words in fact.wordings
    ]


def placed(
    options: Sequence[Option], origins: Sequence[int], walls: Sequence[int] = ()
) -> list[Option]:
    """Options over a sentence's words, for an input that has any of those words in any order.

    Where an option's words have been parted, all that it says goes with the first.
    """
    return [
        replace(
            option,
            start=start,
            end=end,
            words=option.words if origins[start] == option.start else [],
        )
        for option in options
        for start, end in _runs(_places(option, origins), walls)
    ]


def _pins(facts: Sequence[Fact], origins: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Brackets, quotation marks and placeholders may not pass one another."""
    starts = {fact.start for fact in facts if fact.is_ordered}
    return pairwise(at for at, word in enumerate(origins if starts else ()) if word in starts)


def _places(span: Fact | Option, origins: Sequence[int]) -> list[int]:
    return [at for at, word in enumerate(origins) if span.start <= word < span.end]


def _runs(places: list[int], walls: Sequence[int]) -> Iterator[tuple[int, int]]:
    starts = [at for at in places if at - 1 not in places or at in walls]
    ends = [at + 1 for at in places if at + 1 not in places or at + 1 in walls]
    return zip(starts, ends, strict=True)


def is_kept(fact: Fact, words: Sequence[str]) -> bool:
    """Whether a translation's words have the fact."""
    present = {word.lower() for word in words}
    worded = (present.issuperset(map(str.lower, wording)) for wording in fact.wordings)
    return not fact.wordings or any(worded) or not present.isdisjoint(fact.accepted or ())
