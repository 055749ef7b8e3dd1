"""What a phrase table and the target's text know of single words."""

import re
from collections.abc import Sequence
from functools import cached_property

from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.translation.text.casing import TrueCaser

USUAL_TRANSLATIONS = 2


class Lexicon:
    """Answers are kept, since text repeats its words. Source words may be in any case."""

    def __init__(self, table: PhraseTable, caser: TrueCaser) -> None:
        self._table, self._caser = table, caser
        self._translations: dict[str, list[list[str]]] = {}
        self._naming: dict[str, bool] = {}
        self._matching: dict[str, frozenset[str]] = {}

    def knows(self, word: str) -> bool:
        """Whether the source side of the training text has the word."""
        return word.lower() in self._table.source_numbers

    def translations(self, *words: str) -> list[list[str]]:
        """Those of a source phrase, the best first."""
        key = " ".join(words).lower()
        if key not in self._translations and all(map(self.knows, words)):
            self._translations[key] = self._table.translations([word.lower() for word in words])
        return self._translations.get(key, [])

    def best(self, *words: str) -> list[str]:
        return next(iter(self.translations(*words)), [])

    def is_target_word(self, word: str) -> bool:
        return word.lower() in self._caser.spellings

    def are_common(self, words: Sequence[str]) -> bool:
        """Whether these target words are all written in lower case at times, as no name is."""
        return bool(words) and all(w in self._caser.spellings.get(w, ()) for w in words)

    @cached_property
    def names(self) -> frozenset[str]:
        """The target words that always have a capital, such as a month or a country, but not I."""
        spellings = self._caser.spellings.items()
        return frozenset(w for w, own in spellings if w[1:] and w.isalpha() and w not in own)

    def may_name(self, word: str) -> bool:
        """False only for a source word in lower case whose usual translations have no name."""
        if word not in self._naming:
            usual = self.translations(word)[:USUAL_TRANSLATIONS] if word.islower() else []
            self._naming[word] = not usual or not all(map(self.names.isdisjoint, usual))
        return self._naming[word]

    def target_words(self, pattern: str) -> frozenset[str]:
        """Those of the table that the regular expression matches as a whole."""
        if pattern not in self._matching:
            found = re.finditer(f"(?m)^(?:{pattern})$", self._target_lines)
            self._matching[pattern] = frozenset(match[0] for match in found)
        return self._matching[pattern]

    @cached_property
    def _target_lines(self) -> str:
        return "\n".join(self._table.target_vocabulary)
