import numpy as np

from clausewise.learning.hashing import ABSENT, FeatureIndex, conjoin


def test_features_are_equal_exactly_when_template_and_values_are():
    random = np.random.default_rng(0)
    atoms = {name: random.integers(0, 12, 2000) for name in "abc"}
    templates = ["a", "b", "a b", "b a", "a b c"]
    features = conjoin(atoms, templates)
    meanings = {
        (int(features[row, column]), template, *(atoms[name][row] for name in template.split()))
        for row in range(2000)
        for column, template in enumerate(templates)
    }
    assert len(meanings) == len({one[0] for one in meanings}) == len({one[1:] for one in meanings})


def test_index_numbers_features_as_a_dictionary_would_while_it_grows():
    random = np.random.default_rng(1)
    features = random.integers(0, 9000, (3000, 4)).astype(np.uint64)
    features[::7, 2] = ABSENT
    expected = {}
    for key in features.ravel().tolist():
        if key:
            expected.setdefault(key, len(expected))
    index, keys, numbers = FeatureIndex.build(features)
    assert keys.tolist() == list(expected)
    assert numbers.ravel().tolist() == [expected.get(key, -1) for key in features.ravel().tolist()]
    asked = np.arange(10_000, dtype=np.uint64)
    assert index.numbers(asked).tolist() == [expected.get(key, -1) for key in range(10_000)]


def test_an_empty_index_knows_nothing():
    index, keys, _ = FeatureIndex.build(np.empty((0, 3), np.uint64))
    assert len(keys) == 0
    assert index.numbers(np.array([[1, 2]], np.uint64)).tolist() == [[-1, -1]]
