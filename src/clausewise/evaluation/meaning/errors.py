"""The sentences in which a translation has lost or invented a negation, number, name or word.

Only the finished text is read, so a system cannot pass by its own account of what it did. A thing
counts as lost if the source and the reference both have it, and as invented if neither has.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.sides import Side, side_text
from clausewise.corpus.treebank import Treebank
from clausewise.evaluation.meaning.lexicon import TAGS, Lexicon, Translations, stems
from clausewise.evaluation.meaning.words import negation_pattern, number_words, without_idioms

_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f\u2009]\d{3})+(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_WORD = re.compile(r"[^\W\d_]+")
_INNER_WORD = re.compile(r"(?<=[\w,;] )[^\W\d_]{2,}")  # one that opens no sentence or quotation

Test = Callable[[str], list[str]]
"""What is wrong in a translation of one sentence."""


class Tally(NamedTuple):
    """One kind of error in one system's output."""

    cases: int  # the sentences in which it could be seen
    wrong: dict[int, list[str]]  # for each sentence that has it, the words in question


class MeaningCheck:
    """A test set, ready to judge translations of it.

    Negation needs the target's language among those of `words.py`. Verbs and nouns need source
    trees and a `lexicon`. Other kinds need nothing.
    """

    def __init__(
        self,
        source: Side,
        references: Sequence[str],
        languages: tuple[str | None, str | None] = (None, None),
        lexicon: Lexicon | None = None,
    ) -> None:
        self._target = languages[1]
        self._negations = [negation_pattern(language) for language in languages]
        self._number_words = [number_words(language) for language in languages]
        pairs = list(zip(side_text(source), references, strict=True))
        kinds = {"negation lost": self._lost_negation, "negation invented": self._new_negation}
        kinds = kinds if self._negations[1] else {}
        kinds |= {
            "number lost": self._lost_numbers,
            "number invented": self._new_numbers,
            "name lost": _lost_names,
        }
        self._tests = {kind: [test(*pair) for pair in pairs] for kind, test in kinds.items()}
        if lexicon and lexicon.entries and isinstance(source, Treebank):
            for tag in TAGS:
                self._tests[f"{tag.lower()} lost"] = [
                    _lost_words(tree, reference, lexicon, tag)
                    for tree, reference in zip(source, references, strict=True)
                ]

    def errors(self, translations: Sequence[str]) -> dict[str, Tally]:
        tallies = {}
        for kind, tests in self._tests.items():
            pairs = enumerate(zip(tests, translations, strict=True))
            found = {row: test(line) for row, (test, line) in pairs if test}
            tallies[kind] = Tally(len(found), {row: words for row, words in found.items() if words})
        return tallies

    def _negated(self, text: str, side: int) -> list[str]:
        pattern = self._negations[side]
        return pattern.findall(text.lower()) if pattern else []

    def _lost_negation(self, source: str, reference: str) -> Test | None:
        wanted = self._negated(reference, 1)
        if not wanted or (self._negations[0] and not self._negated(source, 0)):
            return None
        return lambda line: [] if self._negated(line, 1) else wanted

    def _new_negation(self, source: str, reference: str) -> Test | None:
        if self._negated(source, 0) or self._negated(reference, 1):
            return None
        return lambda line: self._negated(without_idioms(line, self._target), 1)

    def _any_numbers(self, text: str, side: int) -> set[str]:
        words = self._number_words[side]
        return _numbers(text) | {words[w] for w in _WORD.findall(text.lower()) if w in words}

    def _lost_numbers(self, source: str, reference: str) -> Test | None:
        wanted = _numbers(source) & _numbers(reference)
        return (lambda line: sorted(wanted - self._any_numbers(line, 1))) if wanted else None

    def _new_numbers(self, source: str, reference: str) -> Test:
        allowed = self._any_numbers(source, 0) | self._any_numbers(reference, 1)
        return lambda line: sorted(_numbers(line) - allowed)


def _numbers(text: str) -> set[str]:
    """The digits of each number, since languages group and point them differently."""
    joined = _SPACED_THOUSANDS.sub(lambda number: "".join(number[0].split()), text)
    digits = (
        "".join(str(unicodedata.decimal(sign)) for sign in number if sign.isdecimal())
        for number in _NUMBER.findall(joined)
    )
    return {number.lstrip("0") or "0" for number in digits}


def _lost_names(source: str, reference: str) -> Test | None:
    shared = set(_WORD.findall(source)) & set(_INNER_WORD.findall(reference))
    names = sorted(word for word in shared if word[0].isupper())

    def test(line: str) -> list[str]:
        words = set(_WORD.findall(line.lower()))
        return [name for name in names if name.lower() not in words]

    return test if names else None


def _lost_words(tree: Sentence, reference: str, lexicon: Lexicon, tag: str) -> Test | None:
    """The words of this tag that have a usual translation in the reference, and none in a line."""
    present = set(stems(reference))
    wanted = [
        (form, entry.possible.union(stems(form)))
        for form, entry in _entries(tree, lexicon, tag)
        if entry.usual & present
    ]

    def test(line: str) -> list[str]:
        given = stems(line)
        return [form for form, possible in wanted if possible.isdisjoint(given)]

    return test if wanted else None


def _entries(tree: Sentence, lexicon: Lexicon, tag: str) -> Iterable[tuple[str, Translations]]:
    for form, lemma, upos in zip(tree.forms, tree.lemmas, tree.upos, strict=True):
        if upos == tag and (entry := lexicon.entries.get((tag, lemma.lower()))):
            yield form, entry
