"""The encoder's part in models of formats 1 and 2: a source-language role classifier.

It reads `VIEWS`, and adds `guess:transfer`, as for any guesser, and its layer `hidden:transfer`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.ragged import row_of, select_rows
from clausewise.learning.linear import log_softmax
from clausewise.roles.best.encoder.encoder import Encoder, StoredEncoder
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import NO_WORD
from clausewise.store import Bundle

# The argument, its predicate, its preposition, and the mean of its phrase.
VIEWS = ("a:encoder", "p:encoder", "a.introducer:encoder", "phrase:encoder")


@dataclass(frozen=True)
class ModelTransfer:
    """A network trained on the source language, with one hidden layer.

    Each language is standardised on its own, which removes much of what sets them apart.
    """

    encoder: Encoder
    scaling: np.ndarray  # float32[2, inputs]: the centre, then the scale
    hidden: np.ndarray  # float32[inputs + 1, units], with the bias last
    output: np.ndarray  # float32[units + 1, source roles]

    def views(self, frames: Frames) -> dict[str, np.ndarray]:
        return self._extended(contextual_views(self.encoder, frames))

    def blank_views(self, count: int) -> dict[str, np.ndarray]:
        """Views of the right shapes, for which the encoder need not be loaded."""
        blank = np.zeros((count, self.scaling.shape[1] // len(VIEWS)), np.float32)
        return self._extended(dict.fromkeys(VIEWS, blank))

    def _extended(self, views: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        inputs = (inputs_of(views) - self.scaling[0]) * self.scaling[1]
        hidden = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        guesses = np.exp(log_softmax(hidden @ self.output[:-1] + self.output[-1]) / 2)
        return views | {"hidden:transfer": hidden, "guess:transfer": guesses}

    def to_bundle(self) -> Bundle:
        arrays = {"scaling": self.scaling, "hidden": self.hidden, "output": self.output}
        return Bundle(metadata=self.encoder.to_metadata(), arrays=arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "ModelTransfer":
        scaling = bundle.array("scaling", np.float32, [2, None])
        hidden = bundle.array("hidden", np.float32, [scaling.shape[1] + 1, None])
        output = bundle.array("output", np.float32, [hidden.shape[1] + 1, None])
        encoder = StoredEncoder(bundle, scaling.shape[1] // len(VIEWS))
        return cls(encoder, scaling, hidden, output)


def contextual_views(encoder: Encoder, frames: Frames) -> dict[str, np.ndarray]:
    """Each of `VIEWS`, as float32[arguments, dimensions]. Only their sentences are encoded."""
    trees, predicates = frames.words.trees, frames.governors
    sentences = np.unique(trees.sentence_of[frames.arguments])
    vectors = encoder.vectors(trees.tokens().select(sentences))
    _, encoded = select_rows(trees.offsets, sentences)

    def of(words: np.ndarray) -> np.ndarray:
        return vectors[np.searchsorted(encoded, words)].astype(np.float32)

    phrases, sizes = of(frames.arguments), np.ones(len(predicates), np.float32)
    owners, children = _dependents(frames, predicates)
    # Each round adds one more dependent to every phrase that has it.
    place = np.arange(len(owners)) - np.searchsorted(owners, owners)
    for number in range(place.max(initial=-1) + 1):
        phrases[owners[place == number]] += of(children[place == number])
        sizes[owners[place == number]] += 1
    views = (
        of(frames.arguments),
        of(predicates),
        of(introducers_of(frames)),
        phrases / sizes[:, None],
    )
    return dict(zip(VIEWS, views, strict=True))


def introducers_of(frames: Frames) -> np.ndarray:
    """Each argument's preposition or subordinator, or else the argument itself."""
    introducers = frames.reached("a.introducer")
    return np.where(introducers == NO_WORD, frames.arguments, introducers)


def _dependents(frames: Frames, predicates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each argument's number with each of its children, but for punctuation and the predicate."""
    tree = frames.words.tree
    offsets, places = select_rows(tree.child_offsets, frames.arguments)
    owners, children = row_of(offsets), tree.children[places]
    kept = frames.words.is_content[children] & (children != predicates[owners])
    return owners[kept], children[kept]


def inputs_of(views: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.hstack([views[name] for name in VIEWS])


def scaling_of(inputs: np.ndarray) -> np.ndarray:
    return np.stack([inputs.mean(axis=0), 1 / (inputs.std(axis=0) + 0.01)])
