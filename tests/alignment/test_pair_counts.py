from collections import Counter

import numpy as np

from clausewise.alignment.pair_counts import PairCounter, count_of, entries, pair_keys


def test_counts_equal_a_dictionary_while_the_table_grows():
    random = np.random.default_rng(0)
    counter, expected = PairCounter(), Counter()
    for size in (0, 10, 3000, 20000):
        source, target = random.integers(0, 150, (2, size), np.int32)
        counter.add(pair_keys(source, target), np.ones(size, np.float32))
        expected.update(zip(source.tolist(), target.tolist(), strict=True))
    table = counter.table()
    assert all(count_of(table, e, f) == expected[e, f] for e in range(160) for f in range(160))
    assert entries(table)[1].tolist() == [count for _, count in sorted(expected.items())]
