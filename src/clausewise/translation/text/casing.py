"""True-casing: the most probable spelling of each word under a cased language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.kneser_ney import estimate
from clausewise.phrases.lm.language_model import BEGIN, NO_CONTEXT, LanguageModel
from clausewise.store import Bundle
from clausewise.translation.text.spelling import plain

SENTENCE_ENDS = frozenset(".!?")
# After these a capital says nothing about the word.
OPENERS = SENTENCE_ENDS | {":", '"', "¿", "¡"}
# Spellings rarer than this share of a word's commonest are slips or headlines.
RARE_SPELLING = 0.02
ORDER = 3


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
        return cls(estimate(cased, ORDER, prune_from=ORDER).coarse(), dotless)

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for word in self.model.vocabulary:
            spellings.setdefault(_lowered(word, self.dotless), []).append(word)
        return spellings

    def restore(self, words: Sequence[str], names: Mapping[str, str]) -> list[str]:
        """The words, cased. `names` gives the source's spellings; a capital is left alone."""
        known, choices = self.spellings, []
        for word in words:
            spellings = known.get(word) or [word]
            if word in names and (len(spellings) == 1 or names[word] in spellings):
                spellings = [names[word]]
            choices.append(spellings)
        cased = [spellings[0] for spellings in choices]
        # Only a word with several spellings needs the model, and only with the words near it.
        stretches: list[list[int]] = []
        for place in (place for place, spellings in enumerate(choices) if len(spellings) > 1):
            if not stretches or place >= stretches[-1][1]:
                stretches.append([max(place - ORDER + 1, 0), 0])
            stretches[-1][1] = place + ORDER
        for start, end in stretches:
            cased[start:end] = self._likeliest(choices[start:end], NO_CONTEXT if start else BEGIN)
        return cased

    def _likeliest(self, choices: list[list[str]], state: int) -> list[str]:
        # For each state of the model: the best score, and its words as a linked list.
        paths: dict[int, tuple[float, tuple]] = {state: (0.0, ())}
        for spellings in choices:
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
