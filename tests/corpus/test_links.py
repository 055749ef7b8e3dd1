import numpy as np

from clausewise.corpus.links import Links


def test_link_ends_as_corpus_wide_indices():
    links = Links.from_pairs([[(0, 1), (2, 0)], [], [(1, 3)]])
    assert links.source_indices(np.array([0, 3, 5, 7])).tolist() == [0, 2, 6]
    assert links.flipped().source_indices(np.array([0, 2, 2, 6])).tolist() == [1, 0, 5]
