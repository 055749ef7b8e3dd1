"""A trained student, applied to examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from clausewise.learning.hashing import FeatureIndex
from clausewise.roles.labeller.scorers import stored_labels
from clausewise.roles.labeller.words import Words
from clausewise.roles.student.examples import Examples, Sentences, word_features
from clausewise.roles.student.network import SIZES, WIDTH, Network, Shape
from clausewise.runtime.threads import one_thread
from clausewise.store import Bundle
from clausewise.syntax.fast.analyser import batches_by_length
from clausewise.syntax.fast.vectors import WordVectors

# The stages share the states of one block of words, which bounds the memory for a long text.
_BLOCK_WORDS = 1 << 17
_WORDS_AT_ONCE = 1 << 10  # whose examples fit the processor's cache


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What the student knows by name: features, words and roles."""

    features: Mapping[str, np.ndarray]  # for the words and each stage, the hashes with embeddings
    vectors: WordVectors
    roles: list[str]

    @property
    def shape(self) -> Shape:
        counts = {name: len(keys) for name, keys in self.features.items()}
        return Shape(counts, self.vectors.table.shape[1], len(self.roles))

    @cached_property
    def _indexes(self) -> dict[str, FeatureIndex]:
        return {name: FeatureIndex.build(keys)[0] for name, keys in self.features.items()}

    def rows(self, name: str, features: np.ndarray) -> np.ndarray:
        """Each feature's row of embeddings."""
        return self._indexes[name].numbers(features) + 1


@dataclass(frozen=True, eq=False)
class Student:
    """The network with its vocabulary."""

    vocabulary: Vocabulary
    network: Network
    _blocks: WeakKeyDictionary[Words, tuple[int, np.ndarray]] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False
    )

    def scores(self, stage: str, words: Words, examples: Examples) -> np.ndarray:
        """A stage's scores, float32[examples, labels]. Every stage but the roles has one label."""
        labels = len(self.vocabulary.roles) if stage == "roles" else 1
        scores = np.empty((len(examples.words), labels), np.float32)
        numbered = examples._replace(features=self.vocabulary.rows(stage, examples.features))
        starts = words.trees.offsets[words.trees.sentence_of[examples.words[:, 0]]]
        order = np.argsort(starts, kind="stable")
        cuts = np.flatnonzero(np.diff(starts[order] // _WORDS_AT_ONCE, prepend=-1))
        with one_thread():
            for rows in np.split(order, cuts)[1:]:
                first, states = self._states(words, starts[rows[0]] // _BLOCK_WORDS)
                some = numbered.take(rows)
                some = some._replace(words=some.words - first)
                scores[rows] = self.network.scores(stage, states, some)
        return scores

    def _states(self, words: Words, block: int) -> tuple[int, np.ndarray]:
        """The first word of the sentences that start in a block, and their words' states."""
        trees = words.trees
        low, high = np.searchsorted(trees.offsets[:-1], np.array([block, block + 1]) * _BLOCK_WORDS)
        first, end = trees.offsets[[low, high]].tolist()
        if (known := self._blocks.get(words)) and known[0] == first:
            return known
        chosen = np.arange(first, end)
        features = self.vocabulary.rows("words", word_features(words, chosen))
        forms = words.forms.take(chosen).compacted()
        vectors = self.vocabulary.vectors.lookup(forms.vocabulary)
        states = np.empty((end - first, WIDTH), np.float32)
        numbers = low + np.flatnonzero(trees.lengths[low:high])
        for batch in batches_by_length(trees.lengths[numbers]):
            sentences = Sentences.of(trees, numbers[batch])
            rows = sentences.words - first
            states[rows] = self.network.states(sentences, features[rows], vectors[forms.ids[rows]])
        self._blocks[words] = first, states
        return first, states

    def to_bundle(self) -> Bundle:
        known = self.vocabulary
        parts = {"vectors": known.vectors.to_bundle(), "network": self.network.to_bundle()}
        return Bundle({"labels": known.roles}, dict(known.features), parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Student":
        names = [name for name in SIZES if name != "edges" or name in bundle.arrays]
        features = {name: bundle.array(name, np.uint64, [None]) for name in names}
        vectors = WordVectors.from_bundle(bundle.parts["vectors"])
        known = Vocabulary(features, vectors, stored_labels(bundle))
        return cls(known, Network.from_bundle(bundle.parts["network"], known.shape))
