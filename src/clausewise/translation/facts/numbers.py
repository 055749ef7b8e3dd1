"""Numbers, which keep their digits and take the target's separators."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from clausewise.translation.facts.fact import Fact, stem_of, words_at
from clausewise.translation.reading.line import SourceSentence
from clausewise.translation.text.languages import Language
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.separators import Separators

WITH_DIGITS = r".*\d.*"
NO_CENTS = ",[-–]-?(?![0-9])"  # as in `12,- Euro`
_DIGITS = re.compile(r"\d+(?:[.,:'’]\d+)*")
_CODE = rf"[A-Za-z]{{0,3}}{_DIGITS.pattern}"
_ORDINAL = re.compile(r"(\d+)(\.|[a-z]{2})")
_PARTED_ORDINAL = re.compile(r"\. \w")
_MONTHS = frozenset(map(str, range(1, 13)))
# What is one thing though it may be several words, the longest kinds first.
_RUNS = re.compile(
    rf"""(?<![\w.,])(?:
        (?P<spaced> [-−+]?[1-9]\d{{0,2}}(?:\ \d{{3}})+(?:[.,]\d+)? (?!\ ?\d) )
        | (?P<row> (?:\+\d+|\(?0\d*\)?|\d+\ \d+)(?:[ /-]\(?\d+\)?)*[ /-]\d+(?![.,]\d)
            | \d\d?\.\ \d\d?\.\ \d{{4}} )
        | (?P<fraction> (?<![^ ($€£])\.\d+ )
        | (?:[A-Z]+-|(?<![^ (])[-−+])? {_CODE} (?:[-–/×+]{_CODE})* (?:\ ?°[CF]|{NO_CENTS})?
    )(?!\w)""",
    re.VERBOSE,
)


class Numbers:
    """Facts for the words that have digits."""

    def __init__(
        self,
        languages: tuple[Language, Language],
        separators: tuple[Separators, Separators],
        lexicon: Lexicon,
    ) -> None:
        (self._source, self._target), self._lexicon = languages, lexicon
        self._reads, self._writes = separators
        decimal = re.escape(self._reads.decimal)
        thousands = "[ '’{}]".format("," if self._reads.decimal == "." else ".")
        self._amount = re.compile(
            rf"([1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|\d+)(?:{decimal}(\d+))?"
        )

    def find(self, sentence: SourceSentence, text: str) -> Iterator[Fact]:
        """Whole runs, and then each single word. `text` is the sentence's own."""
        offset = sentence.words[0].start
        for match in _RUNS.finditer(text):
            span = words_at(sentence, offset + match.start(), offset + match.end())
            if span and span[1] - span[0] > 1:
                is_row = match["row"] or (match["spaced"] and self._is_row(match[0]))
                number = "0" * bool(match["fraction"]) + match[0]
                yield Fact(*span, [[match[0] if is_row else self.converted(number)]])
        for index, word in enumerate(sentence.words):
            if word.form.isalpha() or not _DIGITS.search(word.form):
                continue
            # Some parsers part an ordinal from its period.
            is_parted = word.form.isdecimal() and index + 2 < len(sentence.words)
            if is_parted and _PARTED_ORDINAL.match(sentence.text, word.end):
                yield Fact(index, index + 2, self._ordinals(word.form))
            yield self._of_word(sentence, index)

    def months(self, sentence: SourceSentence) -> Iterator[Fact]:
        """The words that the table turns into a month's number, as Chinese writes it."""
        for index, form in enumerate(sentence.tree.forms) if self._target.numbers_months else ():
            best = self._lexicon.best(form) if form.isalpha() else []
            if len(best) == 2 and (number := _MONTHS.intersection(best)):
                yield Fact(index, index + 1, [], number)

    def converted(self, text: str) -> str:
        """The text with the target's separators in its numbers. A date or a code stays as it is."""
        return re.sub(r"\d+(?:[.,:'’ ]\d+)*", lambda number: self._converted(number[0]), text)

    def value(self, number: str) -> str | None:
        """The number as Python writes it, if it is one."""
        match = self._amount.fullmatch(number)
        return match and re.sub(r"\D", "", match[1]) + (f".{match[2]}" if match[2] else "")

    def written(self, value: str, grouped: bool) -> str:
        whole, _, fraction = value.partition(".")
        if grouped:
            whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", self._writes.thousands, whole)
        return whole + (self._writes.decimal + fraction if fraction else "")

    def _converted(self, number: str) -> str:
        value = self.value(number)
        return number if value is None else self.written(value, grouped=len(value) < len(number))

    def _is_row(self, groups: str) -> bool:
        """`100 200 300` is three numbers, unless the language groups its digits so."""
        return self._reads.thousands != " " and groups.count(" ") > 1 and " 0" not in groups

    def _of_word(self, sentence: SourceSentence, index: int) -> Fact:
        form = sentence.words[index].form
        if ordinal := _ORDINAL.fullmatch(form):
            digits = ordinal[1]
            if ordinal[2] in (".", *self._source.ordinals.values()):
                wordings = self._ordinals(digits)
                return Fact(index, index + 1, wordings, self._with_digits(digits) | {*wordings[1]})
        if (stem := stem_of(form)) and _DIGITS.search(stem):
            written = self.converted(stem)
            accepted = self._with_digits(_DIGITS.findall(written)[0]) | {written.lower()}
            return Fact(index, index + 1, [[written]], accepted, is_stem=True)
        written = form if self._is_label(sentence, index) else self.converted(form)
        if form.isdecimal():
            return Fact(
                index, index + 1, [[form]], self._with_digits(form) | self._month(sentence, index)
            )
        if any(map(str.isalpha, form)) and self._lexicon.knows(form):
            accepted = self._with_digits(_DIGITS.findall(written)[0]) | {written.lower()}
            return Fact(index, index + 1, [[written]], accepted)
        return Fact(index, index + 1, [[written]])

    def _ordinals(self, digits: str) -> list[list[str]]:
        """The bare number, as in a date; and with the target's ending."""
        endings = self._target.ordinals.items()
        ending = next((end for pattern, end in endings if re.fullmatch(pattern, digits)), ".")
        return [[digits], [digits + ending]]

    def _month(self, sentence: SourceSentence, index: int) -> set[str]:
        """The one word that the table has for a number with its neighbour: `3 月` is March."""
        forms = sentence.tree.forms
        if not self._source.numbers_months or forms[index] not in _MONTHS:
            return set()
        pairs = (forms[index : index + 2], forms[max(index - 1, 0) : index + 1])
        found = (self._lexicon.best(*pair) for pair in pairs if len(pair) == 2)
        return {best[0] for best in found if len(best) == 1 and best[0].isalpha()}

    def _is_label(self, sentence: SourceSentence, index: int) -> bool:
        """Whether a number with a point names something, as in `section 3.2` and `Python 3.10`."""
        before = sentence.words[index - 1].form if index else ""
        if self._reads.decimal != "." or "," in sentence.words[index].form or not before:
            return False
        is_name = index > 1 and before.isalpha() and not (before.islower() or before.isupper())
        return is_name or bool(re.fullmatch(self._source.labels, before.lower()))

    def _with_digits(self, digits: str) -> frozenset[str]:
        """The target words that have this number and no other."""
        return self._by_digits.get(digits) or frozenset([digits])

    @cached_property
    def _by_digits(self) -> dict[str, frozenset[str]]:
        found = defaultdict(list)
        for word in self._lexicon.target_words(WITH_DIGITS):
            if len(numbers := _DIGITS.findall(word)) == 1:
                found[numbers[0]].append(word)
        return {digits: frozenset([digits, *words]) for digits, words in found.items()}
