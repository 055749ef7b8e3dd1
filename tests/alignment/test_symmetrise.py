from itertools import product

import numpy as np

from clausewise.alignment.symmetrise import Choices


def grow_diag_final_and(by_target, by_source):
    links = by_target & by_source

    def free(i, j):
        return all(i != a for a, _ in links), all(j != b for _, b in links)

    size = -1
    while size < len(links):
        size = len(links)
        for i, j in sorted(by_target | by_source):
            around = {(i + a, j + b) for a, b in product((-1, 0, 1), repeat=2)}
            if any(free(i, j)) and around & links:
                links.add((i, j))
    for link in sorted(by_target) + sorted(by_source):
        if all(free(*link)):
            links.add(link)
    return sorted(links)


def test_both_methods_equal_their_definition_on_random_choices():
    random = np.random.default_rng(0)
    lengths = random.integers(0, 9, (500, 2))
    of_source = [random.integers(-1, m, n, np.int32) for n, m in lengths]
    of_target = [random.integers(-1, n, m, np.int32) for n, m in lengths]
    offsets = (np.r_[0, np.cumsum(side)] for side in lengths.T)
    choices = Choices(*offsets, np.concatenate(of_source), np.concatenate(of_target))
    both, grown = choices.symmetrised("intersection"), choices.symmetrised("grow-diag-final-and")
    for pair in range(len(lengths)):
        by_source = {(i, j) for i, j in enumerate(of_source[pair].tolist()) if j >= 0}
        by_target = {(i, j) for j, i in enumerate(of_target[pair].tolist()) if i >= 0}
        assert both[pair] == sorted(by_source & by_target)
        assert grown[pair] == grow_diag_final_and(by_target, by_source)
