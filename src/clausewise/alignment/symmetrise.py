"""One set of links from the choices of both directions (Koehn, Och and Marcu 2003)."""

from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.links import Links
from clausewise.errors import ClausewiseError
from clausewise.runtime.kernels import inline_kernel, kernel
from clausewise.settings.methods import DEFAULT_SYMMETRISATION, Symmetrisation


class Choices(NamedTuple):
    """For each word of each side, the position that it chose in the other sentence, or -1."""

    source_offsets: NDArray[np.int64]
    target_offsets: NDArray[np.int64]
    of_source: NDArray[np.int32]
    of_target: NDArray[np.int32]
    target_first: bool = False  # whether the links are wanted the other way round

    def symmetrised(self, method: Symmetrisation = DEFAULT_SYMMETRISATION) -> Links:
        """The links of each sentence pair, ordered by source and then by target position."""
        if method not in get_args(Symmetrisation):
            known = " or ".join(get_args(Symmetrisation))
            raise ClausewiseError(f"unknown method {method!r}: use {known}")
        kept = _Kept(
            *(np.zeros(len(side), np.bool_) for side in [self.of_source, self.of_target] * 2)
        )
        offsets = np.zeros(len(self.source_offsets), np.int64)
        links = np.empty((2, len(self.of_source) + len(self.of_target)), np.int32)
        _symmetrise(self, method != "intersection", kept, offsets, links)
        source, target = links[:, : offsets[-1]]
        if self.target_first:
            return Links.in_order(offsets, target, source)
        return Links(offsets, source.copy(), target.copy())


class _Kept(NamedTuple):
    """For each word, whether its own choice is kept, and whether any kept link touches it."""

    source_choice: NDArray[np.bool_]
    target_choice: NDArray[np.bool_]
    source_linked: NDArray[np.bool_]
    target_linked: NDArray[np.bool_]


@inline_kernel
def _list_union(choices: Choices, pair: int, links: NDArray[np.int32], first: int) -> int:
    """Write the links of either direction in order from column `first`; return where they end."""
    s, t = choices.source_offsets[pair], choices.target_offsets[pair]
    last = first
    for i in range(choices.source_offsets[pair + 1] - s):
        if choices.of_source[s + i] >= 0:
            links[0, last], links[1, last] = i, choices.of_source[s + i]
            last += 1
    for j in range(choices.target_offsets[pair + 1] - t):
        i = choices.of_target[t + j]
        if i < 0 or choices.of_source[s + i] == j:
            continue
        place = last
        while place > first and (links[0, place - 1], links[1, place - 1]) > (i, j):
            links[0, place], links[1, place] = links[0, place - 1], links[1, place - 1]
            place -= 1
        links[0, place], links[1, place] = i, j
        last += 1
    return last


@inline_kernel
def _is_kept(choices: Choices, kept: _Kept, s: int, t: int, i: int, j: int) -> bool:
    """Whether link i-j is kept, in the pair whose sides start at s and t."""
    # With `and` and `or`, Numba would count references to every array on each call.
    by_source = kept.source_choice[s + i] & (choices.of_source[s + i] == j)
    return by_source | kept.target_choice[t + j] & (choices.of_target[t + j] == i)


@inline_kernel
def _has_neighbour(choices: Choices, kept: _Kept, pair: int, i: int, j: int) -> bool:
    """Whether a kept link lies next to i-j, or diagonally from it."""
    s, t = choices.source_offsets[pair], choices.target_offsets[pair]
    found = False
    for near_i in range(max(i - 1, 0), min(i + 2, choices.source_offsets[pair + 1] - s)):
        for near_j in range(max(j - 1, 0), min(j + 2, choices.target_offsets[pair + 1] - t)):
            found |= _is_kept(choices, kept, s, t, near_i, near_j)
    return found


_INTERSECT, _GROW, _FINAL_TARGET, _FINAL_SOURCE, _DONE = range(5)


@kernel
def _symmetrise(
    choices: Choices, grow: bool, kept: _Kept, offsets: NDArray[np.int64], links: NDArray[np.int32]
) -> None:
    """Each pair's intersection, and with `grow` the links that grow-diag-final-and adds.

    It sweeps over the union once for each stage, and for growing until nothing is added.
    """
    for pair in range(len(offsets) - 1):
        s, t = choices.source_offsets[pair], choices.target_offsets[pair]
        first = offsets[pair]
        last = _list_union(choices, pair, links, first)
        stage = _INTERSECT
        while stage < (_DONE if grow else _GROW):
            added = False
            for link in range(first, last):
                i, j = links[0, link], links[1, link]
                by_source, by_target = choices.of_source[s + i] == j, choices.of_target[t + j] == i
                free = 2 - kept.source_linked[s + i] - kept.target_linked[t + j]
                if stage == _INTERSECT:
                    wanted = by_source and by_target
                elif stage == _GROW:
                    wanted = free > 0 and _has_neighbour(choices, kept, pair, i, j)
                else:
                    wanted = free == 2 and (by_target if stage == _FINAL_TARGET else by_source)
                if wanted:
                    kept.source_choice[s + i] |= by_source
                    kept.target_choice[t + j] |= by_target
                    kept.source_linked[s + i] = kept.target_linked[t + j] = added = True
            stage += stage != _GROW or not added
        end = first
        for link in range(first, last):
            if _is_kept(choices, kept, s, t, links[0, link], links[1, link]):
                links[0, end], links[1, end] = links[0, link], links[1, link]
                end += 1
        offsets[pair + 1] = end
