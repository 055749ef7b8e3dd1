import pytest

from clausewise.corpus.links import Links
from clausewise.evaluation.alignment_error import score_links


def test_a_worked_example():
    gold = Links.from_pairs([[(0, 0), (1, 1), (2, 2)], [(0, 1)]])
    system = Links.from_pairs([[(0, 0), (0, 1)], []])
    assert score_links(gold, system) == pytest.approx((50, 25, 100 - 200 / 6))
