"""A neural joint model (Devlin et al. 2014), which rescores n-best lists.

It predicts each English word from the words before it and a window around the German word that it
translates. Noise-contrastive training makes the scores nearly normalised, so no softmax is taken.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.phrases.candidates import Candidates
from clausewise.phrases.table import PhraseTable
from clausewise.store import Bundle

KIND = "joint-model"
FEATURE = "neural_model"
# Numbers with no spelling, in both vocabularies.
RARE, EDGE = 0, 1
MARKERS = 2


class Layers(NamedTuple):
    source: np.ndarray  # word vectors
    target: np.ndarray
    hidden: np.ndarray  # rows for the source window, then the history
    hidden_bias: np.ndarray
    output: np.ndarray  # a row for each English word
    output_bias: np.ndarray


def neighbours(
    words: np.ndarray, offsets: np.ndarray, positions: np.ndarray, rows: np.ndarray, steps: range
) -> np.ndarray:
    """The words at these distances from each position, or EDGE beyond its sentence."""
    first, stop = offsets[rows], offsets[rows + 1]
    columns = np.empty((len(positions), len(steps)), np.int32)
    padded = np.append(words, EDGE)
    for column, step in enumerate(steps):
        places = positions + step
        columns[:, column] = padded[np.where((places >= first) & (places < stop), places, -1)]
    return columns


@dataclass(frozen=True, eq=False)
class JointModel:
    source_vocabulary: list[str]
    target_vocabulary: list[str]
    reach: int  # source words on each side of the anchor
    history: int
    layers: Layers

    @cached_property
    def source_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.source_vocabulary, MARKERS)}

    def to_bundle(self) -> Bundle:
        return Bundle(
            metadata={"reach": self.reach, "history": self.history},
            arrays=self.layers._asdict(),
            strings={
                "source_words": self.source_vocabulary,
                "target_words": self.target_vocabulary,
            },
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(
            bundle.strings["source_words"],
            bundle.strings["target_words"],
            bundle.metadata["reach"],
            bundle.metadata["history"],
            Layers(**bundle.arrays),
        )


class JointRescorer:
    feature = FEATURE

    def __init__(self, model: JointModel, table: PhraseTable) -> None:
        self.model = model
        numbers = {word: number for number, word in enumerate(model.target_vocabulary, MARKERS)}
        self._numbers = np.array([*(numbers.get(w, RARE) for w in table.target_vocabulary), RARE])

    def score(self, candidates: Candidates) -> np.ndarray:
        """The log probability of each candidate. Most share most of their events."""
        model, layers = self.model, self.model.layers
        offsets, words = candidates.outputs
        words = self._numbers.take(words, mode="clip")
        rows = row_of(offsets)
        windows, first_window = self._windows(candidates)
        anchors = first_window[candidates.origins[rows, 0]] + candidates.positions
        history = neighbours(words, offsets, np.arange(len(words)), rows, range(-model.history, 0))
        keys = anchors
        for column in (*history.T, words):
            keys = keys * 1_000_003 + column
        _, events, event_of = np.unique(keys, return_index=True, return_inverse=True)

        width = layers.source.shape[1]
        split = windows.shape[1] * width
        from_source = layers.source[windows].reshape(-1, split) @ layers.hidden[:split]
        vectors = layers.target[history[events]].reshape(-1, model.history * width)
        hidden = vectors @ layers.hidden[split:] + from_source[anchors[events]] + layers.hidden_bias
        predicted = words[events]
        scores = np.einsum("ij,ij->i", np.maximum(hidden, 0), layers.output[predicted])
        scores += layers.output_bias[predicted]
        return np.bincount(rows, scores[event_of], len(offsets) - 1)

    def _windows(self, candidates: Candidates) -> tuple[np.ndarray, np.ndarray]:
        """The window at every position of every input, and where each input's begin."""
        inputs = [decoded.source.words for decoded in candidates.decoded]
        numbers, reach = self.model.source_numbers, self.model.reach
        words = np.array(
            [numbers.get(w.lower(), RARE) for words in inputs for w in words], np.int32
        )
        offsets = offsets_of([len(words) for words in inputs])
        steps = range(-reach, reach + 1)
        return neighbours(words, offsets, np.arange(len(words)), row_of(offsets), steps), offsets
