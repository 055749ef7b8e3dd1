"""Amounts: a number with its magnitude, such as million, and its currency or per cent."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal

from clausewise.translation.facts.fact import Fact, words_at
from clausewise.translation.facts.numbers import NO_CENTS, Numbers
from clausewise.translation.reading.line import SourceSentence
from clausewise.translation.text.languages import Language, any_language
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.tokeniser import UNSPACED

Wordings = list[list[str]]
_NUMBER = r"(?<![\w.,:/-])-?(?:[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*)"
_ENDING = re.compile(r"['’:][^\W\d]+")
_STEM = 6  # letters, which tell million from milliard
_MOST_WORDINGS = 3  # of a unit


class Amounts:
    """Facts for magnitudes and units, as far as both languages list them, and for signs."""

    def __init__(
        self, source: Language, target: Language, numbers: Numbers, lexicon: Lexicon
    ) -> None:
        self._source, self._target = source, target
        self._numbers, self._lexicon = numbers, lexicon
        self._powers = sorted(source.magnitudes, reverse=True) if target.magnitudes else []
        # Of a unit that the target does not list, only the signs can be kept.
        self._units = {
            name: re.compile(_unit(source, name) if name in target.units else signs)
            for name, signs in any_language().units.items()
        }
        shared = [name for name in target.units if name in source.units]
        # For each magnitude and unit that both languages list: its source and target words.
        self._mentions = {
            re.compile(f"{own[0]}|{own[-1].lower()[:_STEM]}"): target.magnitudes[power][0]
            for power, own in source.magnitudes.items()
            if power in target.magnitudes
        } | {self._units[name]: _unit(target, name) for name in shared}
        magnitude = "|".join(source.magnitudes[power][0] for power in self._powers) or "(?!)"
        unit = "|".join(pattern.pattern for pattern in self._units.values()) or "(?!)"
        # Where words have no spaces between them, any place may be a word's edge.
        is_spaced = not any(UNSPACED.match(words[1]) for words in source.magnitudes.values())
        start, end = (r"(?<!\w)", r"(?![\w-])") if is_spaced else ("", "")
        number = _NUMBER if is_spaced else _NUMBER.replace(r"\w", "0-9a-z")
        self._magnitude = re.compile(rf"{start}(?:{magnitude}){end}")
        self._amount = re.compile(
            rf"(?:{start}(?P<before>{unit}) ?(?=\d))?(?P<number>(?(before)[\d.,]*\d|{number}))"
            rf"(?:{NO_CENTS})?"
            rf"(?: ?(?P<magnitude>{magnitude}){end})?(?(before)|(?: ?(?P<after>{unit}){end})?)"
        )

    def guarded(self) -> frozenset[str]:
        """The target's words for the magnitudes and units that can be told in the source."""
        return frozenset().union(*map(self._lexicon.target_words, self._mentions.values()))

    def find(self, sentence: SourceSentence, lowered: str) -> Iterator[Fact]:
        """Each amount as a whole, so that its words stay together. `lowered` is the text."""
        offset = sentence.words[0].start
        for match in self._amount.finditer(lowered):
            unit = match["before"] or match["after"]
            span = (unit or match["magnitude"]) and _span(sentence, match, offset)
            if span and re.fullmatch(r"%\d\d?", match[0]) and not self._source.percent_leads:
                yield Fact(*span, [[match[0]]], is_spelt=True)
            elif span:
                amount = self._written(match["number"], match["magnitude"])
                # In `5 to 10 euros` the unit is both numbers', so it cannot go between them.
                earlier = sentence.tree.forms[max(span[0] - 2, 0) : span[0]]
                may_lead = not any(form[-1].isdigit() for form in earlier)
                yield Fact(*span, self._with_unit(amount, unit, may_lead) if unit else [amount])

    def magnitudes(self, sentence: SourceSentence, lowered: str) -> Iterator[Fact]:
        """Those with no digits before them: `zwei Billionen`."""
        for match in self._magnitude.finditer(lowered):
            span = _span(sentence, match, sentence.words[0].start)
            if span and (entry := self._target.magnitudes.get(self._power(match[0]))):
                wording = entry[-1].split()
                accepted = self._lexicon.target_words(entry[0]) | {wording[0].lower()}
                yield Fact(*span, [wording], accepted)

    def licences(self, sentence: SourceSentence, lowered: str) -> Iterator[Fact]:
        """The other words that may bring a magnitude or unit: `Milliardenverlust`, `Eurozone`."""
        for pattern, translations in self._mentions.items():
            for match in pattern.finditer(lowered):
                place = sentence.words[0].start + match.start()
                index = bisect_right(sentence.words, place, key=lambda word: word.start) - 1
                yield Fact(index, index + 1, [], self._lexicon.target_words(translations))

    def _power(self, magnitude: str) -> int:
        patterns = self._source.magnitudes
        return next(power for power in self._powers if re.fullmatch(patterns[power][0], magnitude))

    def _written(self, number: str, magnitude: str | None) -> list[str]:
        digits, known = self._numbers.converted(number), self._target.magnitudes
        if not magnitude:
            return [digits]
        power, value = self._power(magnitude), self._numbers.value(number)
        if power not in known and value:  # Chinese counts in ten thousands.
            exact = Decimal(value).scaleb(power)
            power = max((power for power in known if 10**power <= exact), default=0)
            digits = self._numbers.written(f"{exact.scaleb(-power).normalize():f}", not power)
        words = known[power][1:] if power in known else ["" if value else magnitude]
        return [digits, *(words[0] if digits == "1" else words[-1]).split()]

    def _with_unit(self, amount: list[str], unit: str, may_lead: bool) -> Wordings:
        """The unit as the table words it, after the amount; and as a sign, on either side."""
        name = next(name for name, pattern in self._units.items() if pattern.fullmatch(unit))
        signs = any_language().units[name]
        is_sign, is_unit = (re.compile(p).fullmatch for p in (signs, _unit(self._target, name)))
        known = self._lexicon.translations(*unit.split())
        found = [words for words in known if is_unit(" ".join(words))][:_MOST_WORDINGS]
        if not found or not unit[0].isalpha():
            found.append([unit.upper() if is_sign(unit) else signs.replace("\\", "").split("|")[0]])
        wordings = [amount + words for words in found]
        return wordings + [
            words + amount for words in found if may_lead and is_sign(words[0].lower())
        ]


def _span(sentence: SourceSentence, match: re.Match[str], offset: int) -> tuple[int, int] | None:
    """The match's words. The period of an abbreviation is not one of them if it ends a sentence."""
    end = match.end() - (match.end() == len(match.string) and match[0].endswith("."))
    ending = _ENDING.match(match.string, end)  # which a parser may leave on its word
    ends = [end, ending.end()] if ending else [end]
    return next(
        filter(None, (words_at(sentence, offset + match.start(), offset + e) for e in ends)), None
    )


def _unit(language: Language, name: str) -> str:
    return "|".join(
        units[name] for units in (language.units, any_language().units) if name in units
    )
