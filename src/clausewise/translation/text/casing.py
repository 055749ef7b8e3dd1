"""True-casing: the most probable spelling of each word under a cased language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.kneser_ney import estimate
from clausewise.phrases.lm.language_model import BEGIN, LanguageModel
from clausewise.store import Bundle
from clausewise.translation.text.spelling import plain

SENTENCE_ENDS = frozenset(".!?")
# After these a capital says nothing about the word.
OPENERS = SENTENCE_ENDS | {":", '"', "¿", "¡"}
# Spellings rarer than this share of a word's commonest are slips or headlines.
RARE_SPELLING = 0.02


@dataclass(frozen=True, eq=False)
class TrueCaser:
    model: LanguageModel
    dotless: bool = False  # whether I is the capital of ı, and İ that of i

    @classmethod
    def train(cls, text: Tokens, dotless: bool = False) -> Self:
        words = text.words
        initial = np.append(True, words.matches(OPENERS))
        initial[text.offsets] = True
        initial = initial[:-1]
        # A word that only ever opens a sentence keeps its capital.
        counts = np.bincount(words.ids, np.where(initial, 1e-3, 1.0), len(words.vocabulary))
        groups = Column.from_strings(_lowered(word, dotless) for word in words.vocabulary).ids
        by_count = np.lexsort((-counts, groups))
        commonest = by_count[np.searchsorted(groups[by_count], groups)]
        rare = counts < RARE_SPELLING * counts[commonest]
        ids = np.where(initial | rare[words.ids], commonest[words.ids], words.ids).astype(np.int32)
        cased = Tokens(text.offsets, Column(ids, words.vocabulary).compacted())
        return cls(estimate(cased, order=3, prune_from=3).coarse(), dotless)

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for word in self.model.vocabulary:
            spellings.setdefault(_lowered(word, self.dotless), []).append(word)
        return spellings

    def restore(self, words: Sequence[str], names: Mapping[str, str]) -> list[str]:
        """The words, cased. `names` gives the source's spellings; a capital is left alone."""
        # For each state of the model: the best score, and its words as a linked list.
        paths: dict[int, tuple[float, tuple]] = {BEGIN: (0.0, ())}
        for word in words:
            spellings = self.spellings.get(word, [word])
            if word in names and (len(spellings) == 1 or names[word] in spellings):
                spellings = [names[word]]
            before, paths = paths, {}
            for state, (total, path) in before.items():
                for spelling in spellings:
                    score, after = self.model.step(state, spelling)
                    if after not in paths or total + score > paths[after][0]:
                        paths[after] = total + score, (path, spelling)
        path, cased = max(paths.values(), key=lambda entry: entry[0])[1], []
        while path:
            path, spelling = path
            cased.append(spelling)
        return cased[::-1]

    def capitalised(self, word: str) -> str:
        """The word as it opens a sentence. One with a capital further in (eBay) stays as it is."""
        if not word.islower():
            return word
        return ("İ" if self.dotless and word[0] == "i" else word[0].title()) + word[1:]

    def to_bundle(self) -> Bundle:
        bundle = self.model.to_bundle()
        bundle.metadata["dotless"] = self.dotless
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        dotless = "dotless" in bundle.metadata and bundle.value("dotless", bool)
        return cls(LanguageModel.from_bundle(bundle), dotless)


def _lowered(word: str, dotless: bool) -> str:
    return plain(word, dotless).lower() if dotless or "İ" in word else word.lower()
