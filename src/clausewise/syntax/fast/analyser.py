"""Tags, lemmas and a tree for each sentence of words, with the trained network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.store import Bundle
from clausewise.syntax.fast.lemmas import Lemmatiser
from clausewise.syntax.fast.network import Network
from clausewise.syntax.fast.spelling import REMEMBERED_FORMS, Spellings
from clausewise.syntax.fast.tagset import Tagset, WordLabels
from clausewise.syntax.fast.vectors import WordVectors
from clausewise.syntax.parser import Analysis

BATCH_WORDS = 3_000  # with padding


@dataclass(frozen=True)
class Analyser:
    """The tagger, lemmatiser and dependency parser."""

    spellings: Spellings
    vectors: WordVectors
    network: Network
    tagset: Tagset
    lemmatiser: Lemmatiser

    def analyse(self, sentences: Tokens) -> Analysis:
        """The likeliest tags and relations, and the best projective tree."""
        chosen = self._choose(sentences)
        tagset = self.tagset
        upos, feats = tagset.morphology[chosen.morphology].T
        return Analysis(
            self._lemmas(sentences.words, chosen.morphology),
            Column(np.ascontiguousarray(upos), tagset.upos),
            Column(chosen.xpos, tagset.xpos),
            Column(np.ascontiguousarray(feats), tagset.feats),
            chosen.heads,
            Column(chosen.relations, tagset.relations),
        )

    def _choose(self, sentences: Tokens) -> WordLabels:
        used, rows = np.unique(sentences.words.ids, return_inverse=True)
        forms = [sentences.words.vocabulary[form] for form in used.tolist()]
        inputs = self.network.embed(self.spellings.rows(forms), self.vectors.lookup(forms))
        chosen = np.empty((len(WordLabels._fields), len(rows)), np.int32)
        all_lengths = sentences.lengths.astype(np.int64)
        for batch in batches_by_length(all_lengths):
            lengths = all_lengths[batch]
            sentence, position = np.nonzero(np.arange(lengths[0]) < lengths[:, None])
            words = sentences.offsets[batch][sentence] + position
            scores = self.network.score(inputs[rows[words]], lengths)
            chosen[:, words] = self.tagset.choose(scores, is_root=scores.heads == position)
        return WordLabels(*chosen)

    def _lemmas(self, forms: Column, morphology: NDArray[np.int32]) -> Column:
        classes = len(self.tagset.morphology)
        pairs, pair_of = np.unique(forms.ids * np.int64(classes) + morphology, return_inverse=True)
        words = Column(pairs // classes, forms.vocabulary).strings()
        lemmas = map(self._lemma_of, words, (pairs % classes).tolist())
        return Column.from_strings(lemmas).take(pair_of)

    @cached_property
    def _lemma_of(self) -> Callable[[str, int], str]:
        tagset, lemmatiser, attested = self.tagset, self.lemmatiser, self.vectors.rows
        tags = [(tagset.upos[upos], tagset.feats[feats]) for upos, feats in tagset.morphology]

        @lru_cache(REMEMBERED_FORMS)
        def lemma_of(form: str, morphology: int) -> str:
            return lemmatiser.lemma(form, *tags[morphology], attested)

        return lemma_of

    def to_bundle(self) -> Bundle:
        bundle = self.network.to_bundle()
        bundle.metadata["prefixes"] = list(self.spellings.prefixes)
        bundle.metadata["suffixes"] = list(self.spellings.suffixes)
        bundle.strings["spellings"] = self.spellings.names
        for name in ("vectors", "tagset", "lemmatiser"):
            bundle.parts[name] = getattr(self, name).to_bundle()
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Analyser":
        affixes = (bundle.value(name, [range(1, 100)]) for name in ("prefixes", "suffixes"))
        spellings = Spellings(bundle.strings["spellings"], *affixes)
        bundle.require(spellings.names, "spellings", "is empty")
        vectors = WordVectors.from_bundle(bundle.parts["vectors"])
        tagset = Tagset.from_bundle(bundle.parts["tagset"])
        sizes = len(spellings.names), vectors.table.shape[1], tagset.sizes()
        network = Network.from_bundle(bundle, *sizes)
        lemmatiser = Lemmatiser.from_bundle(bundle.parts["lemmatiser"])
        return cls(spellings, vectors, network, tagset, lemmatiser)


def batches_by_length(
    lengths: NDArray[np.int64], words: int = BATCH_WORDS
) -> list[NDArray[np.int64]]:
    """The sentences in batches, from longest to shortest."""
    order = np.argsort(-lengths, kind="stable")
    batches, start = [], 0
    while start < len(order):
        count = max(1, words // int(lengths[order[start]]))
        batches.append(order[start : start + count])
        start += count
    return batches
