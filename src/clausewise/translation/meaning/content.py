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
MIN_LINKED_SHARE = 0.75  # a word that is linked less often is one that translators leave out
MIN_FULL_SHARE = 0.4  # a verb that is linked with a full verb less often is a light one
MIN_VERB_SHARE, MIN_CONTENT_SHARE = 0.3, 0.5  # of a target word's links
MAX_AUXILIARY_SHARE = 0.5
FUNCTION_WORDS = 50  # in untagged text, so many of the commonest words have no content


@dataclass(frozen=True, eq=False)
class ContentWords:
    """Classes of words, with the source's tags carried over the links to the target."""

    verbs: frozenset[str]  # of the target
    full_verbs: frozenset[str]  # those that are not mainly auxiliaries
    content: frozenset[str]  # of the target
    dispensable: frozenset[str]  # of the source
    light: frozenset[str]  # of the source

    @classmethod
    def train(cls, text: AlignedText, tags: Column) -> Self:
        """The classes of a lower-case text, given a UPOS tag or `_` for each source word."""
        source, target = text.linked_positions()
        words, other = text.source.words, text.target.words
        counts = np.bincount(words.ids, minlength=len(words.vocabulary))

        def seldom(linked: np.ndarray, share: float) -> np.ndarray:
            """A mask of the source's vocabulary: the words that are seldom among the `linked`."""
            found = np.bincount(
                words.ids, np.bincount(linked, minlength=len(words)) > 0, len(counts)
            )
            return (counts >= MIN_EVIDENCE) & (found < share * counts)

        dispensable = seldom(source, MIN_LINKED_SHARE)
        is_open = tags.matches(OPEN_CLASSES)
        if (untagged := tags.matches({"_"})).any():
            dispensable[np.argsort(-counts, kind="stable")[:FUNCTION_WORDS]] = True
            is_open |= untagged & ~dispensable[words.ids]

        def linked_with(marked: np.ndarray, share: float) -> frozenset[str]:
            votes = np.bincount(other.ids[target], marked[source] - share)
            return frozenset(w for w in _named(other, votes > 0) if any(map(str.isalnum, w)))

        verbs = linked_with(tags.matches(VERBS), MIN_VERB_SHARE)
        full_verbs = verbs & linked_with(~tags.matches({"AUX"}), 1 - MAX_AUXILIARY_SHARE)
        light = seldom(source[other.matches(full_verbs)[target]], MIN_FULL_SHARE)
        light &= np.bincount(words.ids, tags.matches(VERBS), len(counts)) > 0
        content = linked_with(is_open, MIN_CONTENT_SHARE)
        return cls(
            verbs, full_verbs, content, *(frozenset(_named(words, m)) for m in (dispensable, light))
        )

    def to_bundle(self) -> Bundle:
        return Bundle(strings={one.name: sorted(getattr(self, one.name)) for one in fields(self)})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(*(frozenset(bundle.strings[one.name]) for one in fields(cls)))


def _named(words: Column, chosen: np.ndarray) -> list[str]:
    return [words.vocabulary[word] for word in np.flatnonzero(chosen).tolist()]
