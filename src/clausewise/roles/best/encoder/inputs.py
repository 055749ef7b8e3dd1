"""What the network reads: encoded sentences, and pairs of a predicate and a word, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from clausewise.corpus.documents.characters import visible_word
from clausewise.corpus.ragged import row_of, select_rows
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.best.encoder.transfer import introducers_of, scaling_of
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import Words
from clausewise.roles.sampling import evenly

BUCKETS = 8191  # features are hashed to so many embeddings
# A stored network depends on these templates. Those of the tree are often hidden in training.
WORD_TEMPLATES = ("distance", "a.tag position", "p.tag p.verbform", "a.case", "agreement position")
TREE_TEMPLATES = (
    "path.relation",
    "path.tag",
    "kinship a.relation",
    "kinship p.relation",
    "kinship position a.tag",
    "a.relation p.voice position",
    "p.complements",
)
PREDICATE_TEMPLATES = ("p.lemma",)
ROLE_TEMPLATES = ("p.lemma", "a.introducer.lemma")
_SCALING_WORDS = 20_000

# Each sentence's vectors, kept while its words are, so that the stages encode it only once.
_ENCODED: WeakKeyDictionary[Words, dict[Encoder, dict[int, np.ndarray]]] = WeakKeyDictionary()


class Pairs(NamedTuple):
    """Some frames' arguments in a batch. A word is a place in the batch's padded rows."""

    rows: np.ndarray  # their numbers among all the frames' arguments
    predicates: Tensor
    arguments: Tensor
    introducers: Tensor  # the argument's preposition, or itself
    frames: Tensor  # from 0
    features: Tensor  # int64[pairs, templates]


@dataclass(frozen=True, eq=False)
class Batch:
    """Sentences of like length."""

    sentences: np.ndarray
    words: np.ndarray  # int64[sentences, longest], corpus-wide; padding repeats the last word
    lengths: Tensor
    vectors: Tensor  # float32[sentences, longest, dimensions], standardised

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.vectors.device)

    @property
    def is_word(self) -> Tensor:
        return self.tensor(np.arange(self.words.shape[1])) < self.lengths[:, None]


class EncodedText:
    """Some sentences of a treebank with their words' vectors."""

    def __init__(self, encoder: Encoder, words: Words, sentences: np.ndarray) -> None:
        self.trees, self.sentences = words.trees, sentences[words.trees.lengths[sentences] > 0]
        self._vectors = _ENCODED.setdefault(words, {}).setdefault(encoder, {})
        if new := [at for at in self.sentences.tolist() if at not in self._vectors]:
            tokens = self.trees.tokens().select(new)
            tokens = replace(tokens, words=tokens.words.compacted().map(visible_word))
            vectors = np.split(encoder.vectors(tokens), tokens.offsets[1:-1])
            self._vectors.update(zip(new, vectors, strict=True))

    @classmethod
    def whole(cls, encoder: Encoder, words: Words) -> "EncodedText":
        return cls(encoder, words, np.arange(len(words.trees)))

    @classmethod
    def around(cls, encoder: Encoder, words: Words, chosen: np.ndarray) -> "EncodedText":
        """The sentences of the chosen words."""
        return cls(encoder, words, np.unique(words.trees.sentence_of[chosen]))

    def vectors(self, words: np.ndarray) -> np.ndarray:
        sentences = self.trees.sentence_of[words]
        places = zip(sentences.tolist(), words - self.trees.offsets[sentences], strict=True)
        return np.array([self._vectors[sentence][word] for sentence, word in places], np.float32)

    def scaling(self) -> Tensor:
        """The centre and the scale of each dimension, which differ between languages."""
        _, words = select_rows(self.trees.offsets, self.sentences)
        sample = self.vectors(words[evenly(len(words), _SCALING_WORDS)])
        return torch.from_numpy(scaling_of(sample))

    def groups(self, size: int, random: np.random.Generator | None = None) -> Iterator[np.ndarray]:
        """The sentences by length, in groups of about `size` words with their padding."""
        lengths = self.trees.lengths
        order = self.sentences if random is None else random.permutation(self.sentences)
        order = order[np.argsort(-lengths[order], kind="stable")]
        while len(order):
            count = max(1, size // lengths[order[0]])
            yield order[:count]
            order = order[count:]

    def batch(self, sentences: np.ndarray, scaling: Tensor) -> Batch:
        lengths = self.trees.lengths[sentences].astype(np.int64)
        places = np.arange(lengths.max()).clip(max=lengths[:, None] - 1)
        rows = [self._vectors[at][row] for at, row in zip(sentences.tolist(), places, strict=True)]
        vectors = torch.from_numpy(np.stack(rows)).to(scaling.device).float()
        return Batch(
            sentences,
            self.trees.offsets[sentences, None] + places,
            torch.from_numpy(lengths).to(scaling.device),
            (vectors - scaling[0]) * scaling[1],
        )


class PairTable:
    """The arguments of some frames with their features, to be taken out a batch at a time."""

    def __init__(self, frames: Frames, more: Sequence[str] = ()) -> None:
        trees, templates = frames.words.trees, (*TREE_TEMPLATES, *WORD_TEMPLATES, *more)
        self.frames = frames
        features: list[np.ndarray] = [np.empty((0, len(templates)), np.int16)]
        for chunk in frames.in_chunks():
            features.append((chunk.features(templates) % BUCKETS).astype(np.int16))
        self._features = np.concatenate(features)
        sentences = trees.sentence_of[frames.arguments]
        self._places = np.stack([frames.governors, frames.arguments, introducers_of(frames)])
        self._places -= trees.offsets[sentences]
        self._order = np.argsort(sentences, kind="stable")
        self._offsets = np.searchsorted(sentences[self._order], np.arange(len(trees) + 1))

    def of(self, batch: Batch) -> Pairs:
        offsets, chosen = select_rows(self._offsets, batch.sentences)
        rows = self._order[chosen]
        places = self._places[:, rows] + row_of(offsets) * batch.words.shape[1]
        frames = np.unique(self.frames.frame_of[rows], return_inverse=True)[1]
        arrays = *places, frames, self._features[rows].astype(np.int64)
        return Pairs(rows, *map(batch.tensor, arrays))
