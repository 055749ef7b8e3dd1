import numpy as np
import pytest

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.roles.bootstrap.pairing import ParallelWords, pair_arguments, pair_predicates
from clausewise.roles.labeller.frames import Frames


def test_the_filter_and_the_limit(trees_of):
    two = "a/V/0/root b/V/1/conj"
    trees = trees_of(two, two, two)
    links = Links.from_pairs([[(0, 0)], [(0, 1), (1, 0)], [(0, 0), (0, 1)]])
    parallel = ParallelWords.of(Bitext(trees, trees, links))

    def paired(limit, strict):
        ends = pair_predicates(parallel, np.arange(6), np.arange(6), limit, strict)
        return np.stack(ends, axis=1).tolist()

    assert paired(9, strict=True) == [[2, 3], [3, 2]]
    assert paired(9, strict=False) == [[0, 0], [2, 3], [3, 2], [4, 4]]
    assert paired(2, strict=False) == [[2, 3], [3, 2]]


@pytest.mark.parametrize(("tag", "expected"), [("IN", [(0, 0), (1, 1)]), ("NN", [(0, 0)])])
def test_a_preposition_is_aligned_through_its_dependent(trees_of, tag, expected):
    source = trees_of(f"we/PRP/2/SBJ wait/VB/0/ROOT for/{tag}/2/ADV rain/NN/3/PMOD")
    target = trees_of("wir/PPER/2/SB erwarten/VVFIN/0/ROOT Regen/NN/2/OA")
    parallel = ParallelWords.of(
        Bitext(source, target, Links.from_pairs([[(0, 0), (1, 1), (3, 2)]]))
    )
    frame = [[Frame(1, "x.01", [(0, "A0"), (2, "A1")])]]
    sides = (Frames.of(RoleCorpus.from_frames(trees, frame)) for trees in (source, target))
    pairs = pair_arguments(parallel, *sides)
    assert list(zip(pairs.source_rows, pairs.target_rows, strict=True)) == expected


def test_a_direct_link_wins_and_pairs_are_one_to_one(trees_of):
    source = trees_of("wait/VB/0/ROOT for/IN/1/ADV rain/NN/2/PMOD")
    target = trees_of("warten/VVFIN/0/ROOT Regen/NN/1/OA darauf/PROAV/1/OP")
    parallel = ParallelWords.of(Bitext(source, target, Links.from_pairs([[(1, 2), (2, 1)]])))
    pairs = pair_arguments(
        parallel,
        Frames.of(RoleCorpus.from_frames(source, [[Frame(0, "x", [(1, "A")])]])),
        Frames.of(RoleCorpus.from_frames(target, [[Frame(0, "x", [(1, "A"), (2, "B")])]])),
    )
    assert (pairs.source_rows.tolist(), pairs.target_rows.tolist()) == ([0], [1])
