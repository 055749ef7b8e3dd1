import pytest

from clausewise.corpus.links import Links
from clausewise.errors import InputError
from clausewise.evaluation.alignment_error import score_link_files, score_links


def test_a_worked_example():
    gold = Links.from_pairs([[(0, 0), (1, 1), (2, 2)], [(0, 1)]])
    system = Links.from_pairs([[(0, 0), (0, 1)], []])
    assert score_links(gold, system) == pytest.approx((50, 25, 100 - 200 / 6))


def files(folder, gold, system):
    (folder / "gold").write_text(gold)
    (folder / "system").write_text(system)
    return folder / "gold", folder / "system"


@pytest.mark.parametrize("possible", ["1p1 1p2", "1?1 1?2", "1-1-P 1-2-P"])
def test_a_possible_link_is_right_but_need_not_be_found(tmp_path, possible):
    # |A| = 4, |S| = 3, |A and S| = 2, |A and P| = 3.
    paths = files(tmp_path, f"0-0 {possible} 2-3\n\n0-1\n", "0-0 1-1 2-3\n4-4\n\n")
    assert score_link_files(*paths) == pytest.approx((75, 200 / 3, 100 - 500 / 7))
    assert score_link_files(paths[0], paths[0]) == (100, 100, 0)


def test_links_that_count_from_one(clausewise, tmp_path):
    one, zero = files(tmp_path, "1-2 2-1 3-3\n1-1 2-2\n", "0-1 1-0 2-2\n0-0 1-1\n")
    with pytest.raises(InputError, match=r"gold: the gold links count words from 1.*gold-from-one"):
        score_link_files(one, zero)
    with pytest.raises(InputError, match="--system-from-one"):
        score_link_files(zero, one)
    with pytest.raises(InputError, match="system:1: has a link to word 0"):
        score_link_files(one, zero, True, True)
    assert (
        score_link_files(one, one)
        == score_link_files(zero, one, system_from_one=True)
        == (100, 100, 0)
    )
    assert (
        "error_rate\t0.00" in clausewise("evaluate", "links", one, zero, "--gold-from-one").stdout
    )


def test_links_the_other_way_round(tmp_path):
    with pytest.raises(InputError, match="wrong way round"):
        score_link_files(*files(tmp_path, "0-0 1-2 2-3\n" * 5, "0-0 2-1 3-2\n" * 5))
