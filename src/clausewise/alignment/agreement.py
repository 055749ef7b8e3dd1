"""One pass of both directions' HMMs over a run of sentence pairs (Liang, Taskar and Klein 2006).

A link counts as much as the two directions agree on it. When a pair is seen again, its own
earlier links are left out of the counts, so that a rare word cannot vouch for itself.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.alignment.hmm import EMPTY, Trellis, infer, make_trellis
from clausewise.alignment.pair_counts import PairCounts, count_of
from clausewise.alignment.vocabulary import EncodedText
from clausewise.runtime.kernels import inline_kernel, kernel

_FAINTEST_LINK = 0.02
_LINKS_PER_WORD = round(1 / _FAINTEST_LINK) + 1


class HmmParameters(NamedTuple):
    """One direction's HMM, by the class that it emits. Rare classes share the last row of jumps."""

    totals: NDArray[np.float32]  # the denominator of t(. | class)
    smoothing: NDArray[np.float32]  # added to the count of the class with any other
    empty: NDArray[np.float32]  # p(the empty word, class)
    jumps: NDArray[np.float32]  # [class, move]: p(jump | the word that it emits)


class JointParameters(NamedTuple):
    """Both directions' HMMs, and the link counts that they share."""

    pairs: PairCounts
    source: HmmParameters
    target: HmmParameters
    same_spelling: float  # added to the count of two words that start alike
    threshold: float  # the mean posterior that a word's best link needs


class SoftLinks(NamedTuple):
    """Weighted links of a run of pairs, with positions in the sentence."""

    offsets: NDArray[np.int64]
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    weights: NDArray[np.float32]


class Expectations(NamedTuple):
    """What a pass finds for one side: each word's best link, and the expected jumps."""

    best: NDArray[np.int32]  # for each word of the whole text
    jumps: NDArray[np.float32]


def align_run(
    model: JointParameters,
    text: tuple[EncodedText, EncodedText],
    first: int,
    earlier: SoftLinks,
    tallies: tuple[Expectations, Expectations],
) -> SoftLinks:
    """The links of the pairs from `first` on that `earlier` covers. It fills the tallies too."""
    pairs = len(earlier.offsets) - 1
    n, m = (np.diff(side.offsets[first : first + pairs + 1]) for side in text)
    trellises = make_trellis(m.max(), n.max()), make_trellis(n.max(), m.max())
    # A word's posteriors sum to one, which bounds its links. Untouched pages cost nothing.
    room = int(np.minimum(n * m, (n + m) * _LINKS_PER_WORD).sum())
    found = SoftLinks(
        np.zeros(pairs + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
    )
    _align_run(model, text, first, earlier, trellises, tallies, found)
    offsets, source, target, weights = found
    used = slice(offsets[-1])
    return SoftLinks(offsets, source[used].copy(), target[used].copy(), weights[used].copy())


@kernel
def _align_run(
    model: JointParameters,
    text: tuple[EncodedText, EncodedText],
    first: int,
    earlier: SoftLinks,
    trellises: tuple[Trellis, Trellis],
    tallies: tuple[Expectations, Expectations],
    found: SoftLinks,
) -> None:
    """The E step for a run of pairs. Each side's trellis has a row for each of its own words."""
    source, target = text
    for number in range(len(found.offsets) - 1):
        s, t = source.offsets[first + number], target.offsets[first + number]
        n, m = source.offsets[first + number + 1] - s, target.offsets[first + number + 1] - t
        found.offsets[number + 1] = found.offsets[number]
        if n == 0 or m == 0:
            continue
        _set_emissions(model, text, (s, t, n, m), earlier, number, trellises)
        for side, hmm, ids, given in (
            (0, model.source, source.ids[s : s + n], m),
            (1, model.target, target.ids[t : t + m], n),
        ):
            _set_moves(hmm, ids, trellises[side].moves)
            infer(trellises[side], given, len(ids))
            _tally_moves(trellises[side].move_counts, ids, tallies[side])
        best = tallies[0].best[s : s + n], tallies[1].best[t : t + m]
        _combine(trellises, model.threshold, best, found, number)


@inline_kernel
def _set_emissions(
    model: JointParameters,
    text: tuple[EncodedText, EncodedText],
    span: tuple[int, int, int, int],
    earlier: SoftLinks,
    number: int,
    trellises: tuple[Trellis, Trellis],
) -> None:
    """Both trellises' emissions for the pair whose starts and lengths are `span`.

    t(f | e) = (count(e, f) - this link's own share + smoothing(f)) / total(e)
    """
    source, target = text
    s, t, n, m = span
    of_source, of_target = trellises[0].emission, trellises[1].emission
    for i in range(n):
        for j in range(m):
            of_source[i, j + 1] = count_of(model.pairs, source.ids[s + i], target.ids[t + j])
    for link in range(earlier.offsets[number], earlier.offsets[number + 1]):
        of_source[earlier.source[link], earlier.target[link] + 1] -= earlier.weights[link]
    bonus = np.float32(model.same_spelling)
    for j in range(m):
        f, spelling = target.ids[t + j], target.spellings[t + j]
        f_smoothing, f_total = model.target.smoothing[f], model.target.totals[f]
        for i in range(n):
            e = np.uint32(source.ids[np.uint64(s + i)])
            count = max(of_source[i, j + 1], np.float32(0))
            if source.spellings[np.uint64(s + i)] == spelling:
                count += bonus
            of_source[i, j + 1] = (count + model.source.smoothing[e]) / f_total
            of_target[j, i + 1] = (count + f_smoothing) / model.source.totals[e]


@inline_kernel
def _set_moves(hmm: HmmParameters, ids: NDArray[np.int32], moves: NDArray[np.float32]) -> None:
    """Each word's probabilities of jumps and of the empty word, and then the jump to the end."""
    shared = len(hmm.jumps) - 1
    for j in range(len(ids)):
        for move in range(EMPTY):
            moves[j, move] = hmm.jumps[min(ids[j], shared), move]
        moves[j, EMPTY] = hmm.empty[ids[j]]
    for move in range(EMPTY):
        moves[len(ids), move] = hmm.jumps[shared, move]


@inline_kernel
def _tally_moves(counts: NDArray[np.float32], ids: NDArray[np.int32], tally: Expectations) -> None:
    """Add each word's expected jumps to those of its class."""
    shared = len(tally.jumps) - 1
    for j in range(len(ids)):
        for move in range(EMPTY):
            tally.jumps[min(ids[j], shared), move] += counts[j, move]


@inline_kernel
def _combine(
    trellises: tuple[Trellis, Trellis],
    threshold: float,
    best: tuple[NDArray[np.int32], NDArray[np.int32]],
    found: SoftLinks,
    number: int,
) -> None:
    """Keep the links that both directions believe in, and choose each word's best.

    With posteriors a and b, a link weighs sqrt(a b), and the best has the highest a + b.
    """
    of_source, of_target = trellises[0].posterior, trellises[1].posterior
    n, m = len(best[0]), len(best[1])
    highest = trellises[1].scale  # free once the posteriors are known
    for j in range(m):
        highest[j] = 2 * threshold
    size = found.offsets[number]
    for i in range(n):
        highest_here = 2 * threshold
        for j in range(m):
            a, b = of_source[i, j + 1], of_target[j, i + 1]
            if a + b < _FAINTEST_LINK:
                continue
            if a + b > highest_here:
                highest_here, best[0][i] = a + b, j
            if a + b > highest[j]:
                highest[j], best[1][j] = a + b, i
            weight = np.sqrt(a * b)
            if weight > _FAINTEST_LINK and size < len(found.weights):
                found.source[size], found.target[size], found.weights[size] = i, j, weight
                size += 1
    found.offsets[number + 1] = size
