from itertools import product

import numpy as np
import pytest

from clausewise.alignment.hmm import EMPTY, FAR, REACH, infer, make_trellis


def by_enumeration(emission, moves):
    """Posteriors and expected jumps, from every sequence of links. 0 is the empty word."""
    emitted, given = emission.shape[0], emission.shape[1] - 1

    def near(j, jump):
        return moves[j, REACH + jump] if abs(jump) <= REACH else 0.0

    posterior, counts, total = np.zeros(emission.shape), np.zeros((emitted, EMPTY)), 0.0
    for links in product(range(given + 1), repeat=emitted):
        weight, state, shares = 1.0, 0, np.zeros(counts.shape)
        for j, i in enumerate(links):
            if i == 0:
                weight *= moves[j, EMPTY]
                continue
            chance = near(j, i - state) + moves[j, FAR] / given
            shares[j, FAR] = moves[j, FAR] / given / chance
            if abs(i - state) <= REACH:
                shares[j, REACH + i - state] = near(j, i - state) / chance
            weight, state = weight * chance * emission[j, i], i
        weight *= near(emitted, given + 1 - state) + moves[emitted, FAR] / given
        posterior[range(emitted), links] += weight
        counts += weight * shares
        total += weight
    return posterior[:, 1:] / total, counts / total


def test_forward_backward_equals_enumeration_in_a_reused_trellis():
    random = np.random.default_rng(0)
    trellis = make_trellis(40, 5)
    for given, emitted in [(40, 2), (1, 1), (3, 5), (16, 2), (15, 3), (1, 4), (9, 3)]:
        trellis.emission[:emitted, 1 : given + 1] = random.uniform(0.2, 1, (emitted, given))
        trellis.moves[:] = random.uniform(0.05, 0.3, trellis.moves.shape)
        posterior, counts = by_enumeration(
            trellis.emission[:emitted, : given + 1].astype(float), trellis.moves.astype(float)
        )
        infer(trellis, given, emitted)
        assert trellis.posterior[:emitted, 1 : given + 1] == pytest.approx(posterior, abs=1e-5)
        assert trellis.move_counts[:emitted, :EMPTY] == pytest.approx(counts, abs=1e-3)
