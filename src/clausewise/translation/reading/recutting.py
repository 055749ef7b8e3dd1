"""Any tokeniser's words, cut again as those of the training text were."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from clausewise.corpus.documents.places import Place
from clausewise.syntax.fast.tokeniser.periods import ABBREVIATIONS, Period
from clausewise.translation.reading.line import Word
from clausewise.translation.text.habits import SourceHabits
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.spelling import plain
from clausewise.translation.text.tokeniser import UNSPACED, split_run

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)+")
_COMPOUND = re.compile(r"(?<![\w-])\w++(?:[-‐‑]\w++)*+(?:[-‐‑](?=[ ,])|(?<=[-‐‑]\w)|(?<=\w\w))")
_HYPHEN = re.compile("[-‐‑]")


def with_spans(text: str, words: list[Word], spans: Sequence[Place], keep: bool) -> list[Word]:
    """The words, with each stretch of the text as one word, or as none."""
    result: list[Word] = []
    waiting = words[::-1]
    for start, end in spans:
        while waiting and waiting[-1].end <= start:
            result.append(waiting.pop())
        inside = []
        while waiting and waiting[-1].start < end:
            inside.append(waiting.pop())
        if inside:
            first, last = inside[0], inside[-1]
            result += _pieces(text, first.start, start, first.given)
            given = range(first.given[0], last.given[-1] + 1)
            result += [Word(text[start:end], start, end, given)] * keep
            waiting += _pieces(text, end, last.end, last.given)[::-1]
    return result + waiting[::-1]


def _pieces(text: str, start: int, end: int, given: range) -> list[Word]:
    """The words of a stretch of the text. The last that is not a mark heads the others."""
    words = []
    for form in (form for run in text[start:end].split() for form in split_run(run)):
        start = text.index(form, start) + len(form)
        relation = "compound" if any(map(str.isalnum, form)) else "punct"
        words.append(Word(form, start - len(form), start, given, relation))
    for index in [index for index, word in enumerate(words) if word.relation != "punct"][-1:]:
        words[index] = words[index]._replace(relation="")
    return words


@dataclass(frozen=True)
class Recutter:
    """It joins what the training text kept whole, and splits what that split."""

    habits: SourceHabits
    lexicon: Lexicon
    terms: Container[str]  # the glossary's words, in lower case

    def recut(
        self, text: str, words: list[Word], periods: Sequence[Period], verbatim: Container[int]
    ) -> list[Word]:
        words = self._joined(text, words, sorted(self._whole(text, periods)))
        expansions, result = self.habits.expansions, []
        final = {period.place + 1 for period in periods if period.ends_sentence}
        abbreviated = final & {p.place + 1 for p in periods if p.kind in ABBREVIATIONS}
        for word in words:
            lower = word.form.lower()
            if lower in expansions and text[word.start : word.end] == word.form:
                result += _expanded(word, expansions[lower].split())
            elif word.end in final and len(lower) > 1 and lower[-1] == ".":
                result += self._with_final_period(word)
            elif word.end + 1 in abbreviated and self.lexicon.knows(f"{lower}."):
                result.append(word._replace(form=f"{word.form}."))
            elif (lower.isalpha() and lower[0] < "\u0e00") or word.start in verbatim:
                result.append(word)
            else:
                result += self._split(text, word)
        return result

    def _with_final_period(self, word: Word) -> list[Word]:
        """The sentence gets a period of its own. An abbreviation keeps one too, if known so."""
        is_abbreviation = word.form[0].isalpha() and self.lexicon.knows(word.form)
        form, last = word.form if is_abbreviation else word.form[:-1], word.end - 1
        return [word._replace(form=form, end=last), Word(".", last, word.end, word.given, "punct")]

    def _whole(self, text: str, periods: Sequence[Period]) -> Iterator[Place]:
        """The stretches that were one word in training."""
        yield from (match.span() for match in _NUMBER.finditer(text))
        if not self.habits.splits_hyphens and _HYPHEN.search(text):
            yield from (m.span() for m in _COMPOUND.finditer(text) if _HYPHEN.search(m[0]))
        for start, place, kind, ends_sentence in periods:
            if not ends_sentence and self.habits.periods.keeps(kind):
                yield start, place + 1

    def _joined(self, text: str, words: list[Word], spans: Sequence[Place]) -> list[Word]:
        """The words, with those of each span as one; and so with each token that is known whole."""
        ends = dict(spans)
        result: list[Word] = []
        until = 0
        for word in words:
            if (
                result
                and word.start < max(until, result[-1].end)
                and self._joins(text, word, until)
            ):
                last = result.pop()
                given = range(last.given[0], word.given[-1] + 1)
                word = Word(text[last.start : word.end], last.start, word.end, given)
            elif word.start in ends:
                until = ends[word.start]
            result.append(word)
        return result

    def _joins(self, text: str, word: Word, until: int) -> bool:
        """A word outside any span is here the second of a contraction."""
        token = text[word.start : word.end]
        if word.start < until:
            return True
        return token.lower() not in self.habits.expansions and self.lexicon.knows(token)

    def _split(self, text: str, word: Word) -> list[Word]:
        """An unknown word in its parts, where those are known."""
        knows = self.lexicon.knows
        has_term = "-" in word.form and any(p in self.terms for p in word.form.lower().split("-"))
        if (knows(plain(word.form)) or knows(word.form)) and not has_term:
            return [word]
        if text[word.start : word.end] != word.form or (
            word.form.isalpha() and not UNSPACED.match(word.form)
        ):
            return [word]
        pieces = _pieces(text, word.start, word.end, word.given)
        if len(pieces) > 1 and pieces[-1].form[0] in "'’:" and not knows(plain(pieces[-1].form)):
            stem = pieces[-2]  # The training text kept such endings on their words.
            pieces[-2:] = [Word(text[stem.start : word.end], stem.start, word.end, word.given)]
        parts = [piece for piece in pieces if not _HYPHEN.fullmatch(piece.form)]
        if len(pieces) < 2 or not parts:
            return [word]
        if len(parts) < len(pieces):
            return (
                pieces
                if self.habits.splits_hyphens
                else self._compound(text, word, parts, has_term)
            )
        is_word = "." in word.form and self.habits.periods.joins_abbreviations
        are_known = all(piece.form[0].isdigit() or knows(plain(piece.form)) for piece in pieces)
        return pieces if are_known and not is_word else [word]

    def _compound(self, text: str, word: Word, parts: list[Word], has_term: bool) -> list[Word]:
        """A compound without its hyphens, unless it is a name. All before its head may be one."""
        lexicon, head = self.lexicon, parts[-1]
        if has_term:
            return parts
        if not (head.form.isalpha() and lexicon.are_common(lexicon.best(head.form))):
            return [word]
        front = Word(
            text[word.start : head.start - 1], word.start, head.start - 1, word.given, "compound"
        )
        return [front, head] if lexicon.knows(front.form) or front.form.isupper() else parts


def _expanded(token: Word, forms: list[str]) -> list[Word]:
    """The words of a contraction. If it is short, they are a preposition and an article."""
    if token.form[0].isupper():
        forms = [forms[0].capitalize(), *forms[1:]]
    is_article = len(forms) == 2 and len(forms[0]) <= 4
    relations = ["case", "det"] if is_article else ["", *["obj"] * (len(forms) - 1)]
    return [token._replace(form=f, relation=r) for f, r in zip(forms, relations, strict=True)]
