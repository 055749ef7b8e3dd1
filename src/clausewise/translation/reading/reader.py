"""Raw lines, or any parser's trees, in the form that a phrase table was trained on."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.corpus.documents.places import Place, word_places
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.sides import Side, side_text
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.syntax.fast.tokeniser.periods import ORDINAL, WORD, Period
from clausewise.translation.reading.line import Line, SourceSentence, Word
from clausewise.translation.reading.recutting import Recutter, with_spans
from clausewise.translation.reading.sentences import sentence_starts
from clausewise.translation.reading.tags import with_fine_tags
from clausewise.translation.reading.trees import depths_of, rebuilt
from clausewise.translation.text.habits import SourceHabits
from clausewise.translation.text.languages import language
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.spelling import DASH, plain, written_forms
from clausewise.translation.text.tokeniser import tokenise
from clausewise.translation.text.verbatim import (
    BLOCK_TAG,
    blanked,
    closers,
    mark_spans,
    verbatim_spans,
    with_code,
)
from clausewise.translation.text.words import has_trees

_SOFT_IN_CODE = re.compile(r"\xad(?<=[A-Z]\d\xad)(?=\d)")
_LONGEST_COUNT = 20  # characters of the word before a number

Parse = Callable[[list[str]], Treebank]


class Text(NamedTuple):
    """A line's characters, and what a parser should see of them. Both have the same length."""

    source: str
    text: str
    marks: list[Place]
    verbatim: list[Place]
    masked: str

    @classmethod
    def of(cls, source: str) -> "Text":
        text = visible(clean_line(_with_hyphens(source)))
        marks = mark_spans(text)
        masked = blanked(text, marks)
        verbatim = with_code(text, verbatim_spans(masked)) if marks else verbatim_spans(masked)
        for start, end in verbatim:  # A name is the likeliest thing for one to stand for.
            masked = masked[:start] + "X".ljust(end - start, "x") + masked[end:]
        return cls(source, text, marks, verbatim, masked)


class Tokenised(NamedTuple):
    """Lines with some tokeniser's words, and perhaps their analysis."""

    texts: list[Text]
    trees: Treebank
    given: Treebank | None  # the user's own trees, if there were any


class Reader:
    """The way into one phrase table. `terms` has the words of the glossary."""

    def __init__(self, habits: SourceHabits, lexicon: Lexicon, terms: Container[str] = ()) -> None:
        self._habits, self._lexicon = habits, lexicon
        self._counts = re.compile(language(habits.language).counts)
        self._recutter = Recutter(habits, lexicon, terms)

    def tokenised(self, side: Side, parse: Parse | None) -> Tokenised:
        """The first step, for many lines at once. Raw lines go through `parse`, if given."""
        given = (
            replace(side, form=written_forms(side).map(_with_hyphens))
            if isinstance(side, Treebank)
            else None
        )
        texts = list(map(Text.of, side_text(side) if given is None else given.texts()))
        if given is not None and self._habits.is_parsed:
            trees = given
        else:
            masked = [text.masked for text in texts]
            trees = parse(masked) if parse else tokenise(masked, self._habits.periods)
        if has_trees(trees):
            trees = with_fine_tags(trees, language(self._habits.language))
        return Tokenised(texts, trees, given)

    def lines(self, tokenised: Tokenised, rows: range) -> Iterator[Line]:
        texts, trees, given = tokenised
        are_given = given is not None and self._habits.is_parsed
        for row in rows:
            text, tree = texts[row], trees[row]
            places = _places(text.text if are_given else text.masked, tree)
            own = places if are_given else None
            if given is not None and not are_given:
                own = _places(text.text, given[row])
            sentences = self._sentences(text, tree, places)
            yield Line(text.source, text.text, sentences, text.marks, own)

    def _sentences(self, text: Text, tree: Sentence, places: list[Place]) -> list[SourceSentence]:
        given = [
            Word(form, start, end, range(at, at + 1))
            for at, (form, (start, end)) in enumerate(zip(tree.forms, places, strict=True))
        ]
        words = given
        if not text.source.isprintable():
            words = [w._replace(form=visible(w.form)) for w in words if w.start < w.end]
        if text.marks or text.verbatim:
            words = with_spans(text.text, words, text.marks, keep=False)
            words = with_spans(text.text, words, text.verbatim, keep=True)
        is_dotted = "." in text.masked[:-1] or (words and words[-1].form[1:].endswith("."))
        periods = list(self._periods(text.masked)) if is_dotted else []
        verbatim = frozenset(start for start, _ in text.verbatim)
        words = self._recutter.recut(text.masked, words, periods, verbatim)
        breaks = [start for start, _ in text.marks if BLOCK_TAG.match(text.text, start)]
        starts = sentence_starts(text.masked, words, periods, breaks)
        anchors = frozenset(_anchors(text, words))
        if len(starts) == 1 and words == given:
            tree.forms = self._plain(text.masked, words, verbatim)
            return [SourceSentence(text.text, words, tree, verbatim, anchors)]
        depths, sentences = depths_of(tree), []
        for start, end in pairwise([*starts, len(words)]):
            own = words[start:end]
            forms = self._plain(text.masked, own, verbatim)
            sentences.append(
                SourceSentence(text.text, own, rebuilt(tree, depths, own, forms), verbatim, anchors)
            )
        return sentences

    def _periods(self, text: str) -> Iterator[Period]:
        """A number after `auf` or `halb` is no ordinal, so its period may end a sentence."""
        for period in self._habits.periods.find(text):
            before = text[max(period.start - _LONGEST_COUNT, 0) : period.start].split()[-1:]
            is_count = period.kind == ORDINAL and before and self._counts.fullmatch(before[0])
            is_end = is_count and text[period.place + 2 : period.place + 3].isupper()
            yield period._replace(kind=WORD, ends_sentence=True) if is_end else period

    def _plain(self, text: str, words: Sequence[Word], verbatim: Container[int]) -> list[str]:
        """Each word's form as `translator_words` gives it."""
        forms, dotless = [word.form for word in words], self._habits.dotless
        for index, (form, start, end, _, _) in enumerate(words):
            if (form.isascii() and form.isalpha() and not dotless) or start in verbatim:
                continue
            is_dash = form in ("—", "--", "―") or (
                form == "-" and not text[max(start - 1, 0) : end + 1].strip(" -")
            )
            if is_dash and not self._habits.is_parsed:
                forms[index] = DASH
            else:
                forms[index] = plain(form, dotless)
        return forms


def _anchors(text: Text, words: Sequence[Word]) -> Iterator[int]:
    """The start of the longest word in each pair of marks. Were all dropped, it would be empty."""
    for opener, closer in closers(text.text, text.marks).items():
        first, stop = (
            bisect_left(words, text.marks[mark][0], key=lambda word: word.start)
            for mark in (opener, closer)
        )
        if first < stop:
            yield max(words[first:stop], key=lambda word: len(word.form)).start


def _with_hyphens(text: str) -> str:
    """Some documents have a soft hyphen in a code, A5-0320. Dropping it would join two numbers."""
    return _SOFT_IN_CODE.sub("-", text)


def _places(text: str, tree: Sentence) -> list[Place]:
    places = word_places(text, tree.forms, tree.multiword)
    if places is None:
        raise ClausewiseError(f"the parser's words are not those of the text {text[:60]!r}")
    return places
