"""Training the neural joint model: noise-contrastive estimation with AdaGrad."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.compiled import kernel
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import row_of
from clausewise.phrases.extraction import AlignedText
from clausewise.phrases.neural import MARKERS, RARE, JointModel, Layers, neighbours
from clausewise.phrases.word_scores import anchors
from clausewise.progress import note, track

REACH, HISTORY = 4, 3
VECTOR_SIZE, HIDDEN_SIZE = 48, 256
MAX_WORDS, MIN_COUNT = 20_000, 3
BATCH, NOISE_WORDS = 512, 128
WORD_RATE, HIDDEN_RATE, OUTPUT_RATE = 0.1, 0.04, 0.15
WARM_UP_BATCHES = 50


@dataclass(frozen=True)
class NeuralSettings:
    passes: int = 2
    seed: int = 0


def _frequent(words: Column) -> tuple[list[str], np.ndarray]:
    counts = np.bincount(words.ids, minlength=len(words.vocabulary))
    kept = np.argsort(-counts, kind="stable")[:MAX_WORDS]
    kept = kept[counts[kept] >= MIN_COUNT]
    numbers = np.full(len(counts), RARE, np.int32)
    numbers[kept] = MARKERS + np.arange(len(kept))
    return [words.vocabulary[word] for word in kept.tolist()], numbers[words.ids]


def train_joint_model(text: AlignedText, settings: NeuralSettings) -> JointModel:
    source_vocabulary, source = _frequent(text.source.words)
    target_vocabulary, target = _frequent(text.target.words)
    rows, positions = row_of(text.target.offsets), np.arange(len(target))
    windows = neighbours(source, text.source.offsets, anchors(text), rows, range(-REACH, REACH + 1))
    history = neighbours(target, text.target.offsets, positions, rows, range(-HISTORY, 0))

    generator = np.random.default_rng(settings.seed)
    counts = np.bincount(target, minlength=MARKERS + len(target_vocabulary)) + 0.5
    trainer = _Trainer(MARKERS + len(source_vocabulary), counts, generator)
    starts = range(0, len(target), BATCH)
    for done in range(settings.passes):
        order, loss = generator.permutation(len(target)), 0.0
        for start in track(starts, "neural model"):
            batch = order[start : start + BATCH]
            left = 1 - (done + start / len(target)) / settings.passes
            loss += trainer.step(windows[batch], history[batch], target[batch], min(1.0, 2 * left))
        note(f"pass {done + 1}: loss on the observed words {loss / len(target):.3f}")
    return JointModel(source_vocabulary, target_vocabulary, REACH, HISTORY, trainer.layers)


class _Trainer:
    def __init__(self, sources: int, counts: np.ndarray, generator: np.random.Generator) -> None:
        def normal(rows: int, columns: int, scale: float) -> np.ndarray:
            return generator.standard_normal((rows, columns), np.float32) * np.float32(scale)

        inputs = (2 * REACH + 1 + HISTORY) * VECTOR_SIZE
        self.generator, self.batches = generator, 0
        self.layers = Layers(
            normal(sources, VECTOR_SIZE, 0.1),
            normal(len(counts), VECTOR_SIZE, 0.1),
            normal(inputs, HIDDEN_SIZE, inputs**-0.5),
            np.zeros(HIDDEN_SIZE, np.float32),
            normal(len(counts), HIDDEN_SIZE, 0.02),
            np.log(counts / counts.sum()).astype(np.float32),
        )
        tables = [layer.reshape(len(layer), -1) for layer in self.layers]
        self.optimisers = [
            _Optimiser(table, np.full(len(table), 0.01, np.float32), np.zeros_like(table))
            for table in tables
        ]
        noise = counts**0.75 / (counts**0.75).sum()
        self.cumulative_noise = np.cumsum(noise)[:-1]
        self.log_noise = np.log(NOISE_WORDS * noise).astype(np.float32)

    def step(
        self, windows: np.ndarray, history: np.ndarray, words: np.ndarray, pace: float
    ) -> float:
        """One update. Each word is to be told from noise words that the whole batch shares."""
        layers, size = self.layers, len(words)
        self.batches += 1
        pace *= min(1.0, self.batches / WARM_UP_BATCHES)
        noise = np.searchsorted(self.cumulative_noise, self.generator.random(NOISE_WORDS))
        vectors = np.hstack([layers.source.take(windows, 0), layers.target.take(history, 0)])
        vectors = vectors.reshape(size, -1)
        hidden = np.maximum(vectors @ layers.hidden + layers.hidden_bias, 0)
        true_rows, noise_rows = layers.output[words], layers.output[noise]
        true_odds = np.einsum("ij,ij->i", hidden, true_rows) + self._bias(words)
        true_error = _sigmoid(true_odds)[:, None] - 1
        noise_error = _sigmoid(hidden @ noise_rows.T + self._bias(noise))

        hidden_error = (noise_error @ noise_rows + true_error * true_rows) * (hidden > 0)
        vector_error = (hidden_error @ layers.hidden.T).reshape(size, -1, VECTOR_SIZE)
        outputs, split = np.concatenate([words, noise]), windows.shape[1]
        updates = [
            (windows, vector_error[:, :split], WORD_RATE),
            (history, vector_error[:, split:], WORD_RATE),
            (np.arange(len(layers.hidden)), vectors.T @ hidden_error, HIDDEN_RATE),
            (np.arange(HIDDEN_SIZE), hidden_error.sum(axis=0), HIDDEN_RATE),
            (outputs, np.vstack([true_error * hidden, noise_error.T @ hidden]), OUTPUT_RATE),
            (outputs, np.append(true_error, noise_error.sum(axis=0)), WORD_RATE),
        ]
        for layer, (rows, errors, rate) in zip(self.optimisers, updates, strict=True):
            gradients = np.ascontiguousarray(errors).reshape(rows.size, -1)
            _descend(layer, rows.astype(np.int64).ravel(), gradients, pace * rate)
        return float(np.logaddexp(0, -true_odds).sum())

    def _bias(self, words: np.ndarray) -> np.ndarray:
        bias: np.ndarray = self.layers.output_bias[words] - self.log_noise[words]
        return bias


def _sigmoid(odds: np.ndarray) -> np.ndarray:
    probabilities: np.ndarray = 0.5 + 0.5 * np.tanh(0.5 * odds)
    return probabilities


class _Optimiser(NamedTuple):
    """AdaGrad for one layer, with one sum of squared gradients for each row."""

    table: np.ndarray
    squares: np.ndarray
    totals: np.ndarray  # the batch's gradient; zero between batches


@kernel(fastmath=True)
def _descend(layer: _Optimiser, rows: np.ndarray, gradients: np.ndarray, rate: float) -> None:
    table, squares, totals = layer
    width = table.shape[1]
    for index in range(len(rows)):
        row = rows[index]
        for column in range(width):
            totals[row, column] += gradients[index, column]
    for row in rows:
        square = np.float32(0)
        for column in range(width):
            square += totals[row, column] * totals[row, column]
        if square > 0:
            squares[row] += square / width
            step = np.float32(rate / np.sqrt(squares[row]))
            for column in range(width):
                table[row, column] -= step * totals[row, column]
                totals[row, column] = 0
