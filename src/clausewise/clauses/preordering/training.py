"""Training the order model to tell whether the links of two words cross."""

from dataclasses import replace

import numpy as np

from clausewise.clauses.preordering import network
from clausewise.clauses.preordering.features import TEMPLATES, feature_hashes
from clausewise.clauses.preordering.model import Preorderer, blocks
from clausewise.clauses.preordering.network import REACH, Weights
from clausewise.clauses.preordering.pieces import Pieces
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import evenly_spaced, row_of, select_rows
from clausewise.progress import track
from clausewise.runtime.kernels import kernel, lean_kernel
from clausewise.runtime.threads import one_thread

SIZE = 64
BREAK_COST = 0.5
MAX_SENTENCES = 150_000
MAX_WORDS = 4_000_000  # training ends after so many, counting every pass
DRAFT_SHARE = 0.25
MIN_STEPS = 300
BATCH_SENTENCES = 24
MIN_FEATURE_COUNT = 8
DROPOUT = 0.1
NEAR = 6  # of the pairs at a greater distance d, a share NEAR / d is learnt from
VECTOR_RATE, RATE = 0.05, 0.008
_DECAYS = 0.9, 0.99  # Adam's, for the mean and the square of the gradient


def train_preorderer(
    pieces: Pieces, links: Links, passes: int, seed: int, start: Preorderer | None = None
) -> Preorderer:
    """The order model of some pieces, whose links have them first.

    With no `start` it is a draft, which is trained for less long. An aligner misses far links, so
    the links of the text in the draft's order are better ones to go on from.
    """
    if len(pieces) > MAX_SENTENCES:
        sample = evenly_spaced(len(pieces), MAX_SENTENCES)
        pieces, links = pieces.select(sample), links.select(sample)
    random = np.random.default_rng(seed)
    model = start or _untrained(pieces, random)
    features = np.concatenate([model.feature_rows(pieces.select(b)) for b in blocks(len(pieces))])
    places, weights = target_places(pieces, links), Weights(*map(np.copy, model.weights))
    ranks = _ranks(places, pieces.offsets)
    squares = np.full(len(weights.vectors), 1e-3, np.float32)
    moments = [np.zeros((2, *array.shape), np.float32) for array in weights[1:]]
    length = min(passes * len(pieces.text), MAX_WORDS) * (1 if start else DRAFT_SHARE)
    batches = _batches(pieces, length / max(len(pieces.text), 1), random)
    with one_thread():
        for step, sentences in enumerate(track(batches, "Learning the word order")):
            offsets, words = select_rows(pieces.offsets, sentences)
            parent = pieces.parent[words]
            parent = np.where(parent < 0, -1, parent - words + np.arange(len(words)))
            kept = features[words]
            kept[random.random(kept.shape, np.float32) < DROPOUT] = -1
            earlier, later = _sample_pairs(offsets, places[words], random.random(len(words)))
            steps = ranks[words[later]] - ranks[words[earlier]]
            breaks = np.where(later == earlier + 1, (steps < 0) | (steps > 1), np.nan)
            targets = np.stack([steps < 0, breaks], axis=1, dtype=np.float32)
            pairs = network.describe_pairs(parent, earlier, later)
            activations = network.encode(weights, kept, offsets)
            found = network.gradients(weights, activations, offsets, pairs, targets)
            pace = min(1.0, (step + 1) / 30, 1.5 * (1 - step / len(batches)))
            _adagrad(weights.vectors, squares, kept, found.vectors, pace * VECTOR_RATE)
            for array, gradient, moment in zip(weights[1:], found[1:], moments, strict=True):
                _adam(array.ravel(), gradient.ravel(), moment.reshape(2, -1), pace * RATE)
    # As stored, so that the training text is ordered as later input will be.
    rounded = (array.astype(np.float16).astype(np.float32) for array in weights)
    return replace(model, weights=Weights(*rounded))


def target_places(pieces: Pieces, links: Links) -> np.ndarray:
    """The mean place of each piece's links, or NaN. An unlinked ending stays with its stem."""
    source, size = links.source_indices(pieces.offsets), len(pieces.text)
    counts = np.bincount(source, minlength=size)
    places = np.bincount(source, links.target, size) / np.where(counts, counts, np.nan)
    return np.where(pieces.endings & (counts == 0), places[pieces.main[pieces.word]], places)


def _ranks(places: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The places as whole numbers, with no gaps within a sentence."""
    known = np.nan_to_num(places, nan=-1.0) + 1
    return np.unique(row_of(offsets) * (known.max(initial=0) + 1) + known, return_inverse=True)[1]


def _untrained(pieces: Pieces, random: np.random.Generator) -> Preorderer:
    counted = [
        np.unique(feature_hashes(pieces.select(block), TEMPLATES), return_counts=True)
        for block in blocks(len(pieces))
    ]
    hashes, counts = map(np.concatenate, zip(*counted, strict=True))
    distinct, inverse = np.unique(hashes, return_inverse=True)
    features = distinct[np.bincount(inverse, counts) >= MIN_FEATURE_COUNT]
    scales = (0.03, SIZE**-0.5, 0.5 * (3 * SIZE) ** -0.5, 0.1, 0.1)
    arrays = (
        scale * random.standard_normal(shape, np.float32)
        for scale, shape in zip(scales, Weights.shapes(len(features), SIZE), strict=True)
    )
    return Preorderer(TEMPLATES, features, Weights(*arrays), BREAK_COST)


def _batches(pieces: Pieces, passes: float, random: np.random.Generator) -> list[np.ndarray]:
    """The sentences of each step."""
    count = max(round(passes * len(pieces) / BATCH_SENTENCES), MIN_STEPS) * BATCH_SENTENCES
    shuffled = [random.permutation(len(pieces)) for _ in range(count // len(pieces) + 1)]
    return list(np.concatenate(shuffled)[:count].reshape(-1, BATCH_SENTENCES))


@kernel
def _sample_pairs(
    offsets: np.ndarray, places: np.ndarray, draws: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of linked words. A word takes a partner whenever the chances, added up, pass 1."""
    found, count = np.empty((2, len(places) * REACH), np.int64), 0
    for sentence in range(len(offsets) - 1):
        for first in range(offsets[sentence], offsets[sentence + 1]):
            chance = draws[first]
            for second in range(first + 1, min(first + REACH, offsets[sentence + 1])):
                chance += min(NEAR / (second - first), 1.0)
                if chance >= 1:
                    chance -= 1
                    found[0, count], found[1, count] = first, second
                    count += not np.isnan(places[first] + places[second])
    return found[0, :count], found[1, :count]


@lean_kernel(fastmath={"reassoc"})
def _adagrad(
    vectors: np.ndarray, squares: np.ndarray, features: np.ndarray, by_word: np.ndarray, rate: float
) -> None:
    """vector -= rate * gradient / sqrt(the sum of its mean squared gradients so far)."""
    for word in range(len(features)):
        gradient, square = by_word[word], np.float32(0)
        for unit in range(len(gradient)):
            square += gradient[unit] * gradient[unit]
        for feature in features[word]:
            if feature >= 0:
                squares[feature] += square / len(gradient)
                vector, step = vectors[feature], np.float32(rate / np.sqrt(squares[feature]))
                for unit in range(len(gradient)):
                    vector[unit] -= step * gradient[unit]


@lean_kernel
def _adam(weights: np.ndarray, gradient: np.ndarray, moments: np.ndarray, rate: float) -> None:
    """weight -= rate * the running mean of its gradient / the root of that of its square."""
    means, squares = moments[0], moments[1]
    first, second = np.float32(1 - _DECAYS[0]), np.float32(1 - _DECAYS[1])
    for at in range(len(weights)):
        means[at] += first * (gradient[at] - means[at])
        squares[at] += second * (gradient[at] * gradient[at] - squares[at])
        weights[at] -= np.float32(rate) * means[at] / (np.sqrt(squares[at]) + np.float32(1e-6))
