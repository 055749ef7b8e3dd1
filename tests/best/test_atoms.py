import numpy as np
import pytest

from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.roles.best.atoms import atom, sum_over_others
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import NO_WORD, Words

SENTENCE = (
    "dogs/NOUN/4/nsubj/Number=Plur have/AUX/4/aux/Number=Plur often/ADV/4/advmod "
    "slept/VERB/0/root in/ADP/4/dep the/DET/7/det barn/NOUN/4/obl/Number=Sing "
    "to/SCONJ/9/mark rest/VERB/4/advcl"
)


@pytest.fixture
def frames(parsed):
    # The arguments are out of order on purpose, and one frame has none.
    slept = Frame(3, "_", [(6, "x"), (0, "x"), (2, "x"), (8, "x")])
    rest = Frame(8, "_", [(0, "x"), (3, "x"), (5, "x")])
    return Frames.of(RoleCorpus.from_frames(parsed(SENTENCE), [[Frame(1, "_", []), slept, rest]]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rank", [2, 0, 1, 3, 0, 0, 1]),
        ("count", [4, 4, 4, 4, 3, 3, 3]),
        ("kinship", [1, 1, 1, 1, 3, 2, 0]),
        ("agreement", [0, 1, 2, 2, 2, 2, 2]),
    ],
)
def test_frame_atoms(frames, name, expected):
    assert atom(frames, name).tolist() == expected


def test_sums_leave_out_the_argument_itself_and_other_frames(frames):
    values = 2 ** np.arange(7)
    assert sum_over_others(frames, values).tolist() == [14, 13, 11, 7, 96, 80, 48]


def test_a_preposition_is_found_where_the_parser_misattached_it(parsed):
    introducers = Words(parsed("of/ADP/0/root", SENTENCE)).relative("introducer")
    assert introducers[[1, 7, 9]].tolist() == [NO_WORD, 5, 8]
