"""A bitext ordered by word: for each word of one side, the sentences that it stands opposite."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.alignment.vocabulary import EncodedText
from clausewise.runtime.kernels import kernel

# Work is cut in the same places whatever the number of threads, so that sums keep their order.
BLOCKS = 32


class Concordance(NamedTuple):
    """The occurrences of each emitted word: those of f are `offsets[f]` to `offsets[f + 1]`."""

    offsets: NDArray[np.int64]
    token: NDArray[np.int64]  # the occurrence's index in its own side
    position: NDArray[np.float32]  # its place in its sentence, in (0, 1]
    start: NDArray[np.int64]  # where the opposite sentence starts in `given`
    length: NDArray[np.int32]  # of the opposite sentence
    given: NDArray[np.int32]
    null: int  # the id of the empty word, one past the given side's classes


def build_concordance(given: EncodedText, emitted: EncodedText) -> Concordance:
    """Index the emitted words, leaving out those that stand opposite an empty sentence."""
    usable = np.repeat(np.diff(given.offsets) > 0, np.diff(emitted.offsets))
    counts = np.bincount(emitted.ids[usable], minlength=emitted.classes)
    size = int(counts.sum())
    concordance = Concordance(
        offsets=np.concatenate([[0], np.cumsum(counts)]),
        token=np.empty(size, np.int64),
        position=np.empty(size, np.float32),
        start=np.empty(size, np.int64),
        length=np.empty(size, np.int32),
        given=given.ids,
        null=given.classes,
    )
    _file_occurrences(given, emitted, concordance, concordance.offsets.copy())
    return concordance


def word_blocks(concordance: Concordance) -> list[tuple[int, int]]:
    """Ranges of emitted words that cover them all, with about as many occurrences in each."""
    shares = np.linspace(0, concordance.offsets[-1], BLOCKS, endpoint=False)
    words = len(concordance.offsets) - 1
    cuts = np.unique([*np.searchsorted(concordance.offsets, shares), words]).tolist()
    return list(pairwise(cuts))


@kernel
def _file_occurrences(
    given: EncodedText, emitted: EncodedText, out: Concordance, free: NDArray[np.int64]
) -> None:
    """Fill the concordance by a counting sort. `free` has each word's next place."""
    for pair in range(len(given.offsets) - 1):
        start = given.offsets[pair]
        length = given.offsets[pair + 1] - start
        if length == 0:
            continue
        first, last = emitted.offsets[pair], emitted.offsets[pair + 1]
        for token in range(first, last):
            place = free[emitted.ids[token]]
            free[emitted.ids[token]] += 1
            out.token[place] = token
            out.position[place] = (token - first + 1) / (last - first)
            out.start[place] = start
            out.length[place] = length
