import shutil
import sys

import pytest

from clausewise.alignment.aligner import align
from clausewise.alignment.external import run_fast_align
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.evaluation.alignment_error import score_links

# Reads its input as fast_align does, and links every emitted word to the last given one.
STAND_IN = """
for line in open(sys.argv[2]):
    source, target = (side.split() for side in line.split("|||", 1))
    assert source and target
    if "-r" in sys.argv:
        print(*(f"{i}-{len(target) - 1}" for i in range(len(source))))
    else:
        print(*(f"{len(source) - 1}-{j}" for j in range(len(target))))
"""
SOURCE = Tokens.from_sentences([["|||", "10 000", "x"], [], ["a"]])
TARGET = Tokens.from_sentences([["b c", "|||"], ["alone"], ["d", "e"]])


def program(folder, body):
    path = folder / "fast align"
    path.write_text(f"#!{sys.executable}\nimport sys\n{body}")
    path.chmod(0o755)
    return path


def test_separators_spaces_and_empty_sides_do_not_reach_the_program(tmp_path):
    choices = run_fast_align(program(tmp_path, STAND_IN), SOURCE, TARGET)
    assert list(choices.symmetrised("intersection")) == [[(2, 1)], [], [(0, 1)]]
    assert choices.symmetrised()[0] == [(0, 1), (1, 1), (2, 0), (2, 1)]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("sys.exit('out of memory')", "failed with status 1: out of memory"),
        ("print('0-0')", "1 lines of links, but 2 sentence pairs"),
        ("print('0-0\\n7-0')", "link 7-0 is out of range"),
    ],
)
def test_a_program_that_misbehaves(tmp_path, body, message):
    with pytest.raises(ClausewiseError, match=message):
        run_fast_align(program(tmp_path, body), SOURCE, TARGET)


def test_a_missing_program(tmp_path):
    with pytest.raises(ClausewiseError, match="cannot be run"):
        run_fast_align(tmp_path / "absent", SOURCE, TARGET)


@pytest.mark.skipif(not shutil.which("fast_align"), reason="needs fast_align on the PATH")
def test_the_diagonal_model_gives_nearly_the_links_of_the_real_program(planted):
    source, target, _ = planted(1000)
    theirs = run_fast_align("fast_align", source, target).symmetrised()
    assert score_links(theirs, align(source, target, model="diagonal")).error_rate < 2
