"""Names, which are copied even where they are ordinary words too."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from clausewise.translation.facts.fact import Fact, stem_of
from clausewise.translation.reading.line import SourceSentence
from clausewise.translation.text.habits import SourceHabits
from clausewise.translation.text.languages import Language, any_language, language
from clausewise.translation.text.lexicon import Lexicon

# The kinds of word that lead up to a surname.
TITLE, OFFICE, FORENAME, INITIAL = "title", "office", "forename", "initial"
# A name that is its own translation, one with an ending, and one that only seems to have an ending.
SAME, INFLECTED, LONGER = "same", "inflected", "longer"
_LIKE = 3  # the first letters that two forms of a name share
_MOST_KEPT = 100_000
_MOST_TITLES = 2  # wordings of one


class Names:
    """Facts for what follows a title or a forename, and for words that translate as themselves."""

    def __init__(self, habits: SourceHabits, target: Language, lexicon: Lexicon) -> None:
        own, every = language(habits.language), any_language()
        self._lexicon, self._has_capital_nouns = lexicon, habits.periods.capitalises_nouns
        self._title = re.compile(f"{every.titles}|{own.titles}")
        self._target_title = re.compile(f"{every.titles}|{target.titles}")
        self._office, self._determiner = re.compile(own.offices), re.compile(own.determiners)
        self._forenames = habits.forenames | {*every.forenames.split()}
        self._marks_endings = own.marks_name_endings
        self._particles = frozenset(every.particles.split())
        self._kind = lru_cache(_MOST_KEPT)(self._kind_of)

    def _kind_of(self, form: str) -> str | None:
        lower = form.lower()
        if self._title.fullmatch(lower):
            return TITLE
        if self._office.fullmatch(lower):
            return OFFICE
        if form == lower:
            return None
        if stem_of(form):
            return INFLECTED
        if lower in self._forenames:
            return FORENAME
        if re.fullmatch(r"\w\.", form):
            return INITIAL
        lexicon = self._lexicon
        if self._marks_endings and self._extends_a_name(lower):
            return LONGER
        is_name = lexicon.is_target_word(form) and not lexicon.are_common([lower])
        return SAME if is_name and not form.isupper() and lexicon.best(form) == [lower] else None

    def _extends_a_name(self, word: str) -> bool:
        """Whether an unknown word looks like a name with an ending, as Goldman does beside Gold."""
        starts = (word[:end] for end in range(len(word), _LIKE - 1, -1))
        known = next(filter(self._lexicon.knows, starts), word)
        return known != word and self._lexicon.best(known) == [known]

    def find(self, sentence: SourceSentence) -> Iterator[Fact]:
        kinds = list(map(self._kind, sentence.tree.forms))
        done = 0
        for index, kind in enumerate(kinds):
            if index < done or kind in (None, INITIAL):
                continue
            if kind == INFLECTED:
                is_surname = index > 0 and kinds[index - 1] in (TITLE, FORENAME)
                yield from self._with_ending(sentence, index, is_surname)
            elif kind not in (SAME, LONGER) and (fact := self._name_after(sentence, kinds, index)):
                done = fact.end
                yield fact
            elif kind == SAME or (kind == LONGER and index > 0):
                form = sentence.words[index].form
                yield Fact(index, index + 1, [[form]], frozenset([form.lower()]))

    def _name_after(
        self, sentence: SourceSentence, kinds: list[str | None], leader: int
    ) -> Fact | None:
        """The name that a word leads up to. A title or a forename stays with it."""
        forms, kind = sentence.tree.forms, kinds[leader]
        first = leader + 1 + (forms[leader + 1 : leader + 2] == ["."] and len(forms[leader]) < 5)
        end = self._end_of_name(sentence, kinds, first, kind)
        if end == first or (kind != FORENAME and self._is_noun(sentence, leader)):
            return None
        if kind == FORENAME and self._lexicon.best(forms[leader]) in ([], [forms[leader].lower()]):
            return Fact(leader, end, [sentence.written(leader, end).split()])
        name = sentence.written(first, end).split()
        known = self._lexicon.translations(forms[leader]) if kind == TITLE else []
        titles = [words for words in known if self._target_title.fullmatch(" ".join(words))]
        # A later one may be of the other sex.
        titles = [words for words in titles if words[0].rstrip(".") == titles[0][0].rstrip(".")]
        wordings = [words + name for words in titles[:_MOST_TITLES]]
        return Fact(leader, end, wordings) if titles else Fact(first, end, [name])

    def _end_of_name(
        self, sentence: SourceSentence, kinds: list[str | None], first: int, leader: str | None
    ) -> int:
        """Forenames, initials and particles may come first, and then one surname."""
        forms, end = sentence.tree.forms, first
        for index in range(first, len(forms)):
            if forms[index] in self._particles or kinds[index] == INITIAL:
                # `Herr von Stein`, but not `dem Herrn der Ringe`.
                if (
                    forms[index] in self._particles
                    and self._has_capital_nouns
                    and not _is_tagged(sentence, index + 1)
                ):
                    break
            elif kinds[index] in (TITLE, OFFICE) or not self._is_name(sentence, index, leader):
                break
            else:
                end, leader = _end_of_word(sentence, index), FORENAME
                is_open = kinds[index] == FORENAME or _is_tagged(sentence, index + 1)
                if end > index + 1 or not is_open:
                    break
        return end

    def _is_noun(self, sentence: SourceSentence, title: int) -> bool:
        """Whether a title is an ordinary noun here: `weil die Frau Wasser trinkt`."""
        before = sentence.tree.forms[max(title - 2, 0) : title]
        # An adjective may stand between, but no noun.
        near = before if before and before[-1].islower() else before[-1:]
        has_article = any(self._determiner.fullmatch(form.lower()) for form in near)
        return has_article and not _is_tagged(sentence, title + 1)

    def _is_name(self, sentence: SourceSentence, index: int, leader: str | None) -> bool:
        """Whether to copy a word. The table may know better: a phrase, or a name's case form."""
        lexicon, (before, form) = self._lexicon, sentence.tree.forms[index - 1 : index + 1]
        if not sentence.words[index].form[0].isupper() or form.isupper() or stem_of(form):
            return False
        lower, alone, together = form.lower(), lexicon.best(form), lexicon.best(before, form)
        if together and not any(_is_like(word, lower) for word in together):
            return False
        if alone in ([], [lower]):
            return bool(alone) or self._has_capital_nouns
        if leader == OFFICE and not self._has_capital_nouns:
            return False
        if lexicon.are_common(alone):
            return True
        if _is_like(alone[0], lower):
            return leader == TITLE and lexicon.is_target_word(form)
        return _script(alone[0]) == _script(lower)

    def _with_ending(
        self, sentence: SourceSentence, index: int, is_surname: bool
    ) -> Iterator[Fact]:
        """The stem of a name with an ending, as in `Ankara'da`."""
        stem = stem_of(sentence.words[index].form) or ""
        known = (
            []
            if is_surname
            else self._lexicon.translations(stem_of(sentence.tree.forms[index]) or "")
        )
        if is_surname or not self._lexicon.knows(sentence.tree.forms[index]):
            accepted = frozenset(words[-1].lower() for words in known or [[stem]])
            yield Fact(index, index + 1, known[:1] or [[stem]], accepted, is_stem=True)


def _is_like(first: str, second: str) -> bool:
    return first[:_LIKE] == second[:_LIKE]


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


def _is_tagged(sentence: SourceSentence, index: int) -> bool:
    return sentence.tree.upos[index : index + 1] == ["PROPN"]


def _end_of_word(sentence: SourceSentence, index: int) -> int:
    """A double name may have been split at its hyphen, with or without a word for that."""
    words, end = sentence.words, index + 1
    while end < len(words):
        step = 2 if words[end].form == "-" and end + 1 < len(words) else 1
        following = words[end + step - 1]
        between = sentence.text[words[end - 1].end : following.start]
        if between != "-" or not following.form.istitle():
            break
        end += step
    return end
