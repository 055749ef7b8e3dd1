import numpy as np
import pytest

from clausewise.phrases.inputs import Hint, Input
from clausewise.translation.legacy.morphology import (
    ADJECTIVE,
    NAME,
    NOUN,
    OTHER,
    Simplifier,
    known_relative,
    rewrite,
)

COUNTS = {"aktion": 90, "plan": 70, "aktionsplan": 8, "grenze": 50, "staaten": 80, "stein": 9}
COUNTS |= {"berg": 9, "mitglied": 200, "mitgliedstaaten": 60}


@pytest.mark.parametrize(
    ("form", "kind", "pieces"),
    [
        ("Aktionsplan", NOUN, "aktion plan"),
        ("Grenzaktionsplan", NOUN, "grenze aktion plan"),
        ("Aktionsplans", NOUN, "aktion plan"),
        ("Mitgliedstaaten", NOUN, "Mitgliedstaaten"),
        ("AKP-Staaten", NAME, "AKP Staaten"),
        ("Aktions-", NOUN, "Aktion"),
        ("Steinberg", NAME, "Steinberg"),
        ("Cohn-Bendit", NAME, "Cohn-Bendit"),
        ("Strauß", NAME, "Strauß"),
        ("daß", OTHER, "dass"),
        ("größeren", ADJECTIVE, "grösser"),
        ("A5-0123", NOUN, "A5-0123"),
        ("-", NOUN, "-"),
        ("Plan" * 500, NOUN, "Plan" * 500),
    ],
    ids=lambda value: value[:20],
)
def test_pieces(form, kind, pieces):
    assert Simplifier(COUNTS).pieces(form, kind) == pieces.split()


def test_an_unknown_word_becomes_a_known_relative():
    known = {"vertrag", "singen", "haus"}.__contains__
    assert known_relative("Vertrages", "", known) == "vertrag"
    assert known_relative("gesungen", "singen", known) == "singen"
    assert known_relative("Haus", "singen", known) == "Haus"
    assert known_relative("Hauser", "", known) == "Hauser"


def test_rewriting_keeps_positions_in_step():
    precedence = np.arange(9.0).reshape(3, 3)
    source = Input(
        ["ab", "c", "de"], hints=[Hint(0, "y", 1)], precedence=precedence, note=[2, 0, 1]
    )
    result = rewrite(source, {"ab": ["a", "b"], "de": ["d", "e"]})
    assert (result.words, result.note) == (list("abcde"), [2, 2, 0, 1, 1])
    assert result.hints == [Hint(1, "y", 1)]
    assert result.precedence[4, 1] == precedence[2, 0]
    assert result.precedence.sum() == precedence.sum()
