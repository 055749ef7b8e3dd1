"""How the source text that a translator learnt from was cut into words."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clausewise.corpus.treebank import Treebank
from clausewise.store import Bundle, paired
from clausewise.syntax.fast.tokeniser.period_training import listed_periods
from clausewise.syntax.fast.tokeniser.periods import OPENER, Periods
from clausewise.translation.text.contractions import expansions
from clausewise.translation.text.languages import language
from clausewise.translation.text.separators import STORED_SEPARATORS, Separators
from clausewise.translation.text.spelling import has_dotless_i, written_forms
from clausewise.translation.text.words import has_trees, language_of, periods_of, unspaced

PART = "habits"  # of a phrase table's bundle
_FLAGS = ("is_parsed", "splits_hyphens", "dotless")
_RARE_WORD = 2e-5  # of the text: a surname is seldom commoner
_LEAST_SURNAMES = 3


@dataclass(frozen=True, eq=False)
class SourceHabits:
    """The source language, and the habits of its tokeniser or parser."""

    language: str
    separators: Separators
    periods: Periods
    expansions: dict[str, str]  # the words of each token that is split, as `im` is
    forenames: frozenset[str]  # and titles: whatever usually comes before a surname
    is_parsed: bool = True
    splits_hyphens: bool = False
    dotless: bool = False

    @classmethod
    def train(cls, trees: Treebank) -> Self:
        """From the result of `translator_words`."""
        name, words, joined = language_of(trees.form), trees.form, unspaced(trees)
        whole = words.satisfies(lambda word: "-" in word[1:-1]).sum()
        split = (words.matches({"-"}) & joined & np.roll(joined, 1)).sum()
        dotted = words.satisfies(lambda word: word[-1] == "." and word[0].isalnum())
        ordinals = dotted & words.satisfies(lambda word: word[0].isdigit())
        periods = replace(
            periods_of(trees),
            joins_abbreviations=bool((dotted & ~ordinals).any()) or not has_trees(trees),
            joins_ordinals=bool(ordinals.any()) or not has_trees(trees),
        )
        return cls(
            name,
            Separators.of(words, name),
            periods,
            expansions(trees),
            _forenames(trees),
            has_trees(trees),
            bool(split > whole) or not has_trees(trees),
            has_dotless_i(words),
        )

    @classmethod
    def of_table(cls, table: Bundle) -> Self:
        """Formats 1 to 3 store none. They learnt from German trees with whole compounds."""
        if PART in table.parts:
            return cls.from_bundle(table.parts[PART])
        german = language("German")
        capitals = dict.fromkeys(german.openers.split(), OPENER)
        periods = replace(listed_periods("German"), capitals=capitals, capitalises_nouns=True)
        return cls("German", Separators(",", "."), periods, german.contractions, frozenset())

    def to_bundle(self) -> Bundle:
        return Bundle(
            {name: getattr(self, name) for name in ("language", "separators", *_FLAGS)},
            strings=paired(self.expansions, "tokens", "words")
            | {"forenames": sorted(self.forenames)},
            parts={"periods": self.periods.to_bundle()},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(
            bundle.value("language", str),
            Separators(*bundle.value("separators", STORED_SEPARATORS)),
            Periods.from_bundle(bundle.parts["periods"]),
            bundle.mapping("tokens", "words"),
            frozenset(bundle.strings["forenames"]),
            *(bundle.value(name, bool) for name in _FLAGS),
        )


def _forenames(trees: Treebank) -> frozenset[str]:
    """The words that always have a capital, and mostly come before one of several rare such."""
    words, lowered = written_forms(trees), trees.form.lowered()
    size = len(lowered.vocabulary)
    is_title = words.satisfies(str.istitle)
    counts = np.bincount(lowered.ids, minlength=size)
    is_name = np.bincount(lowered.ids, is_title, size) > 0.95 * counts
    is_surname = is_title & (counts <= max(5, _RARE_WORD * len(words)))[lowered.ids]
    before = np.flatnonzero(is_name[lowered.ids[:-1]] & (is_surname & is_name[lowered.ids])[1:])
    leaders = lowered.ids[before].astype(np.int64)
    different = np.bincount(np.unique(leaders * size + lowered.ids[before + 1]) // size, None, size)
    found = (2 * np.bincount(leaders, minlength=size) > counts) & (different >= _LEAST_SURNAMES)
    return frozenset(lowered.vocabulary[word] for word in np.flatnonzero(found))
