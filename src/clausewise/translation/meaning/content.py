"""Which target words can stand for a verb or a noun, and which source words may go untranslated."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.column import Column
from clausewise.store import Bundle

VERBS = frozenset({"VERB", "AUX"})
OPEN_CLASSES = frozenset({"NOUN", "PROPN", "ADJ", "VERB", "ADV", "NUM", "X"})
MIN_EVIDENCE = 5
MIN_LINKED_SHARE = 0.5  # a word that is linked less often is one that translators leave out
MIN_VERB_SHARE, MIN_CONTENT_SHARE = 0.12, 0.5  # of a target word's links
FUNCTION_WORDS = 50  # in untagged text, so many of the commonest words have no content


@dataclass(frozen=True, eq=False)
class ContentWords:
    """Classes of words, with the source's tags carried over the links to the target."""

    verbs: frozenset[str]  # of the target
    content: frozenset[str]  # of the target
    dispensable: frozenset[str]  # of the source

    @classmethod
    def train(cls, text: AlignedText, tags: Column) -> Self:
        """The classes of a lower-case text, given a UPOS tag or `_` for each source word."""
        source, target = text.linked_positions()
        words, other = text.source.words, text.target.words
        counts = np.bincount(words.ids, minlength=len(words.vocabulary))
        linked = np.bincount(words.ids, np.bincount(source, minlength=len(words)) > 0, len(counts))
        dispensable = (counts >= MIN_EVIDENCE) & (linked < MIN_LINKED_SHARE * counts)
        is_open = tags.matches(OPEN_CLASSES)
        if (untagged := tags.matches({"_"})).any():
            dispensable[np.argsort(-counts, kind="stable")[:FUNCTION_WORDS]] = True
            is_open |= untagged & ~dispensable[words.ids]

        def linked_with(marked: np.ndarray, share: float) -> frozenset[str]:
            size = len(other.vocabulary)
            votes = np.bincount(other.ids[target], marked[source] - share, size)
            kept = _named(other, (votes > 0) | (np.bincount(other.ids[target], minlength=size) < 2))
            return frozenset(word for word in kept if any(map(str.isalnum, word)))

        return cls(
            linked_with(tags.matches(VERBS), MIN_VERB_SHARE),
            linked_with(is_open, MIN_CONTENT_SHARE),
            frozenset(_named(words, dispensable)),
        )

    def to_bundle(self) -> Bundle:
        return Bundle(strings={one.name: sorted(getattr(self, one.name)) for one in fields(self)})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(*(frozenset(bundle.strings[one.name]) for one in fields(cls)))


def _named(words: Column, chosen: np.ndarray) -> list[str]:
    return [words.vocabulary[word] for word in np.flatnonzero(chosen).tolist()]
