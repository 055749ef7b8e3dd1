import sys

import numpy as np
import pytest

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.links import Links
from clausewise.settings.methods import PhraseTraining
from clausewise.translation.morphology import Simplifier
from clausewise.translation.training import training_text


def backwards(trees):
    return np.lexsort((-np.arange(len(trees.head)), trees.sentence_of))


@pytest.fixture(scope="module")
def unlinked(demo_data):
    sides = [read_treebank(demo_data / f"bitext/en-de/dev.{side}.conllu") for side in ("de", "en")]
    return Bitext(*sides, Links.from_pairs([[]] * len(sides[0])))


@pytest.mark.parametrize("model", ["hmm", "diagonal"])
def test_changed_german_is_aligned_by_the_runs_model(unlinked, model):
    text = training_text(unlinked, backwards(unlinked.source), None, PhraseTraining(model))
    assert list(text.links) == list(align(text.target, text.source, model=model).flipped())


def test_or_by_the_runs_program(unlinked, tmp_path):
    program = tmp_path / "fast_align"
    program.write_text(f"#!{sys.executable}\nimport sys\nfor _ in open(sys.argv[2]): print('0-1')")
    program.chmod(0o755)
    origin = PhraseTraining(fast_align=str(program))
    text = training_text(unlinked, backwards(unlinked.source), None, origin)
    assert list(text.links) == [[(1, 0)]] * len(unlinked)


@pytest.mark.parametrize(
    ("simplifier", "expected"),
    [
        (None, ["klemmt jams", "haustür front", "haustür door", "die the"]),
        (
            Simplifier({"haus": 9, "tür": 9}, min_part_length=3),
            ["klemmt jams", "haus front", "haus door", "tür front", "tür door", "die the"],
        ),
    ],
)
def test_the_users_links_go_with_their_words(tmp_path, simplifier, expected):
    sides = []
    for text in ("Haustür klemmt die", "jams the front door"):
        rows = [
            f"{n}\t{w}\t_\tNOUN\t_\t_\t{n - 1}\tdep\t_\t_\n" for n, w in enumerate(text.split(), 1)
        ]
        (tmp_path / "side").write_text(("".join(rows) + "\n") * 2, encoding="utf-8")
        sides.append(read_treebank(tmp_path / "side"))
    bitext = Bitext(*sides, Links.from_pairs([[(0, 2), (0, 3), (1, 0), (2, 1)]] * 2))
    order, origin = np.array([1, 0, 2, 5, 3, 4]), PhraseTraining(users_links=True)
    text = training_text(bitext, order, simplifier, origin)
    german, english, links = text.source, text.target, text.links
    words = [[f"{german[n][i]} {english[n][j]}" for i, j in links[n]] for n in (0, 1)]
    assert words == [expected, [expected[-1], *expected[1:-1], expected[0]]]
