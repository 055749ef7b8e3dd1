"""fast_align's model (Dyer, Chahuneau and Smith 2013), in one direction.

Each emitted word f, at j of m, picks the empty word with probability p0, and otherwise the
given word e at i of n in proportion to exp(-tension * |i/n - j/m|). It is drawn from t(f | e).

The words of a sentence choose independently, so training can visit the corpus word by word
rather than sentence by sentence. One word's probabilities and counts then fit in a dense
array: there is no hashing, and threads share nothing.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.alignment.concordance import Concordance, build_concordance, word_blocks
from clausewise.alignment.vocabulary import EncodedText
from clausewise.patterns import Between, are_offsets, below
from clausewise.runtime.kernels import inline_kernel, kernel
from clausewise.runtime.threads import thread_map
from clausewise.store import Bundle

NULL_PROBABILITY = 0.08
DIRICHLET_PRIOR = 0.01
FIRST_TENSION = 4.0
TENSION_RANGE = (0.1, 14.0)
SMALLEST = 1e-37  # stands for zero, and still fits a float32


class TranslationTable(NamedTuple):
    """A sparse matrix with a row for each emitted word: t(f | e) is weight(f, e) * scale(e)."""

    offsets: NDArray[np.int64]
    given: NDArray[np.int32]
    weights: NDArray[np.float32]
    scale: NDArray[np.float64]


class DiagonalPrior(NamedTuple):
    """The prior over links: how strongly it favours the diagonal, and p0."""

    tension: float
    null: float


@dataclass(frozen=True)
class DiagonalModel:
    """One direction's trained model."""

    table: TranslationTable
    prior: DiagonalPrior

    def best_links(
        self, given: EncodedText, emitted: EncodedText, threads: int
    ) -> NDArray[np.int32]:
        """For each emitted word, the likeliest position in the given sentence, or -1."""
        concordance = build_concordance(given, emitted)
        best = np.full(len(emitted.ids), -1, np.int32)
        thread_map(
            lambda block: _choose_links(concordance, self.table, self.prior, block, best),
            word_blocks(concordance),
            threads,
        )
        return best

    def to_bundle(self) -> Bundle:
        return Bundle(metadata=self.prior._asdict(), arrays=self.table._asdict())

    @classmethod
    def from_bundle(cls, bundle: Bundle, given: int, emitted: int) -> "DiagonalModel":
        """The stored model, for sides with `given` and `emitted` classes."""
        partners = bundle.array("given", np.int32, [None], below(given + 1))
        table = TranslationTable(
            bundle.array("offsets", np.int64, [emitted + 1]),
            partners,
            bundle.array("weights", np.float32, [len(partners)], Between(0, 1e12)),
            bundle.array("scale", np.float64, [given + 1], Between(0, 1e60)),
        )
        bundle.require(are_offsets(table.offsets, len(partners)), "offsets")
        tension = bundle.value("tension", Between(*TENSION_RANGE))
        prior = DiagonalPrior(tension, bundle.value("null", Between(0, 0.999)))
        return cls(TranslationTable(*map(np.array, table)), prior)


def train_diagonal(
    given: EncodedText,
    emitted: EncodedText,
    threads: int,
    *,
    passes: int = 4,
    fit_tension: bool = True,
) -> DiagonalModel:
    """Estimate the model by variational Bayes, as `fast_align -d -o -v` does."""
    concordance = build_concordance(given, emitted)
    blocks = word_blocks(concordance)
    table = _uniform_table(concordance, blocks, threads)
    prior = DiagonalPrior(FIRST_TENSION, NULL_PROBABILITY)
    for number in range(passes):
        distance = _update_table(concordance, table, prior, threads)
        if fit_tension and number > 0 and len(concordance.token):
            prior = prior._replace(tension=_fit_tension(concordance, distance, prior.tension))
    return DiagonalModel(_without_zeros(table), prior)


def _uniform_table(
    concordance: Concordance, blocks: list[tuple[int, int]], threads: int
) -> TranslationTable:
    """Equal weights for all words that meet in some sentence pair."""
    sizes = np.zeros(len(concordance.offsets), np.int64)

    def partners(block: tuple[int, int]) -> NDArray[np.int32]:
        first, last = block
        met = concordance.length[concordance.offsets[first] : concordance.offsets[last]].sum()
        room = min(int(met), (last - first) * concordance.null) + (last - first) + 1
        found = np.empty(room, np.int32)
        return found[: _list_partners(concordance, block, sizes, found)].copy()

    given = np.concatenate(thread_map(partners, blocks, threads))
    weights = np.ones(len(given), np.float32)
    return TranslationTable(np.cumsum(sizes), given, weights, np.ones(concordance.null + 1))


def _update_table(
    concordance: Concordance, table: TranslationTable, prior: DiagonalPrior, threads: int
) -> float:
    """Make one pass in place, and return the mean distance of a link from the diagonal."""

    def count(block: tuple[int, int]) -> tuple[NDArray[np.float64], float, float]:
        totals = np.zeros(len(table.scale))
        distance, links = _count_links(concordance, table, prior, block, totals)
        return totals, distance, links

    totals, distances, links = zip(
        *thread_map(count, word_blocks(concordance), threads), strict=True
    )
    _set_scale(np.sum(totals, axis=0), table.scale)
    return float(sum(distances) / max(sum(links), SMALLEST))


def _fit_tension(concordance: Concordance, observed: float, tension: float) -> float:
    """Climb towards the tension at which the prior expects the observed distance.

    The steps and bounds are fast_align's. The expectation is over a few thousand words.
    """
    sample = slice(None, None, len(concordance.token) // 4000 + 1)
    lengths = concordance.length[sample]
    starts = np.cumsum(lengths) - lengths
    word = np.repeat(np.arange(len(lengths)), lengths)
    places = (np.arange(len(word)) - starts[word] + 1) / lengths[word]
    distances = np.abs(places - concordance.position[sample][word])
    for _ in range(8):
        weights = np.exp(-tension * distances)
        expected = np.add.reduceat(weights * distances, starts) / np.add.reduceat(weights, starts)
        tension = float(np.clip(tension + 20 * (expected.mean() - observed), *TENSION_RANGE))
    # Rounding hides the last bits of exp, which depend on the processor.
    return round(tension, 4)


def _without_zeros(table: TranslationTable) -> TranslationTable:
    kept = np.flatnonzero(table.weights > np.float32(SMALLEST))
    offsets = np.searchsorted(kept, table.offsets)
    return TranslationTable(offsets, table.given[kept], table.weights[kept], table.scale)


@kernel
def _list_partners(
    concordance: Concordance,
    block: tuple[int, int],
    sizes: NDArray[np.int64],
    found: NDArray[np.int32],
) -> int:
    """List the given words that each emitted word meets, count them in `sizes`; return the sum."""
    last_met = np.zeros(concordance.null, np.int32)
    size = 0
    for word in range(block[0], block[1]):
        before = size
        found[size] = concordance.null
        size += 1
        for occurrence in range(concordance.offsets[word], concordance.offsets[word + 1]):
            start = concordance.start[occurrence]
            for token in range(start, start + concordance.length[occurrence]):
                partner = concordance.given[token]
                found[size] = partner  # overwritten unless it is new: a branch would mispredict
                size += last_met[partner] != word + 1
                last_met[partner] = word + 1
        sizes[word + 1] = size - before
    return size


@inline_kernel
def _exp_digamma(x: float) -> float:
    """exp(digamma(x)), by three steps of the recurrence and then the asymptotic series."""
    if x < 0.0119:
        return SMALLEST
    z = x + 2.5
    series = z + (1 / 24 - 37 / 5760 / (z * z)) / z
    return series * math.exp(-(3 * x * x + 6 * x + 2) / (x * (x + 1) * (x + 2)))


@kernel
def _set_scale(totals: NDArray[np.float64], scale: NDArray[np.float64]) -> None:
    """scale(e) = 1 / exp(digamma(total count of e)), the denominator of the variational update."""
    for word in range(len(totals)):
        scale[word] = 1 / _exp_digamma(totals[word])


@inline_kernel
def _score_links(
    concordance: Concordance,
    occurrence: int,
    row: NDArray[np.float64],
    prior: DiagonalPrior,
    scores: NDArray[np.float64],
) -> tuple[float, float]:
    """Score each position of the given sentence; return their sum and the empty word's score."""
    start, length = concordance.start[occurrence], concordance.length[occurrence]
    # exp(-|x|) is the smaller of exp(x) and exp(-x), and both are geometric in the position.
    step = math.exp(prior.tension / length)
    rising = step * math.exp(-prior.tension * concordance.position[occurrence])
    falling, step_back = 1 / rising, 1 / step
    partition = total = 0.0
    for place in range(length):
        closeness = min(rising, falling)
        scores[place] = closeness * row[np.uint32(concordance.given[np.uint64(start + place)])]
        partition += closeness
        total += scores[place]
        rising *= step
        falling *= step_back
    return total, row[concordance.null] * partition * prior.null / (1 - prior.null)


@inline_kernel
def _longest(concordance: Concordance, block: tuple[int, int]) -> int:
    """The length of the longest given sentence in the block."""
    longest = 0
    for occurrence in range(concordance.offsets[block[0]], concordance.offsets[block[1]]):
        longest = max(longest, concordance.length[occurrence])
    return longest


@inline_kernel
def _load_row(table: TranslationTable, word: int, row: NDArray[np.float64]) -> None:
    """Spread t(word | e) into `row`, by e."""
    for entry in range(table.offsets[word], table.offsets[word + 1]):
        partner = table.given[entry]
        row[partner] = table.weights[entry] * table.scale[partner]


@kernel
def _count_links(
    concordance: Concordance,
    table: TranslationTable,
    prior: DiagonalPrior,
    block: tuple[int, int],
    totals: NDArray[np.float64],
) -> tuple[float, float]:
    """Replace the block's weights by new ones from the expected counts, summed in `totals`.

    weight(f, e) = exp(digamma(count(f, e) + DIRICHLET_PRIOR))
    Returns the links' summed distance from the diagonal, and their number.
    """
    row, counts = np.zeros(len(totals)), np.zeros(len(totals))
    scores = np.zeros(_longest(concordance, block))
    distance = links = 0.0
    for word in range(block[0], block[1]):
        _load_row(table, word, row)
        for occurrence in range(concordance.offsets[word], concordance.offsets[word + 1]):
            total, null = _score_links(concordance, occurrence, row, prior, scores)
            share = 1 / (total + null)
            counts[concordance.null] += null * share
            links += total * share
            start, length = concordance.start[occurrence], concordance.length[occurrence]
            offset, stride = -np.float64(concordance.position[occurrence]), 1 / length
            for place in range(length):
                posterior = scores[place] * share
                counts[np.uint32(concordance.given[np.uint64(start + place)])] += posterior
                offset += stride
                distance += posterior * abs(offset)
        for entry in range(table.offsets[word], table.offsets[word + 1]):
            partner = table.given[entry]
            count = counts[partner] + DIRICHLET_PRIOR
            table.weights[entry] = _exp_digamma(count)
            totals[partner] += count
            counts[partner] = 0.0
    return distance, links


@kernel
def _choose_links(
    concordance: Concordance,
    table: TranslationTable,
    prior: DiagonalPrior,
    block: tuple[int, int],
    best: NDArray[np.int32],
) -> None:
    """Give each occurrence in the block its likeliest position, or -1 for the empty word."""
    row = np.full(len(table.scale), SMALLEST)
    scores = np.zeros(_longest(concordance, block))
    for word in range(block[0], block[1]):
        _load_row(table, word, row)
        for occurrence in range(concordance.offsets[word], concordance.offsets[word + 1]):
            _, highest = _score_links(concordance, occurrence, row, prior, scores)
            choice = -1
            for place in range(concordance.length[occurrence]):
                if scores[place] > highest:
                    highest, choice = scores[place], place
            best[concordance.token[occurrence]] = choice
        for entry in range(table.offsets[word], table.offsets[word + 1]):
            row[table.given[entry]] = SMALLEST
