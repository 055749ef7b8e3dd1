from dataclasses import replace

import pytest

from clausewise.corpus.sentence import MultiwordToken, Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.evaluation.attachment import attachment_scores, segmentation_f1

BLANK = ["_"] * 4
GOLD = Sentence(
    forms=["geh", "zu", "dem", "Haus"],
    lemmas=["gehen", "zu", "der", "Haus"],
    upos=["VERB", "ADP", "DET", "NOUN"],
    xpos=BLANK,
    feats=BLANK,
    heads=[-1, 3, 3, 0],
    deprels=["root", "case", "det", "obl:arg"],
    misc=BLANK,
    multiword=[MultiwordToken(1, 2, "zum")],
)
UNSPLIT = Sentence(["geh", "zum", "Haus"], *[BLANK[:3]] * 4, [-1, 0, 0], BLANK[:3], BLANK[:3])


def banks(*sentences):
    return [Treebank.from_sentences([sentence]) for sentence in sentences]


def test_worked_example():
    system = replace(GOLD, heads=[-1, 0, 3, 0], deprels=["root", "case", "amod", "obl"])
    scores = attachment_scores(*banks(GOLD, system))
    assert (scores["UAS"], scores["LAS"], scores["UPOS"]) == (75, 50, 100)


def test_other_words_are_refused():
    with pytest.raises(ClausewiseError, match="same words"):
        attachment_scores(*banks(GOLD, UNSPLIT))


def test_a_missed_multiword_token_costs_only_its_own_words():
    assert segmentation_f1(*banks(GOLD, UNSPLIT)) == pytest.approx(100 * 4 / 7)
