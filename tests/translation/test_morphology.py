import numpy as np
import pytest

from clausewise.corpus.formats.io import read_treebank
from clausewise.phrases.inputs import Hint, Input, Option
from clausewise.translation.morphology import (
    ADJECTIVE,
    NAME,
    NOUN,
    OTHER,
    Simplifier,
    kind_of,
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
    simplifier = Simplifier.from_bundle(Simplifier(COUNTS).to_bundle())
    assert simplifier.pieces(form, kind) == pieces.split()


def test_a_corpus_is_simplified_like_its_words(demo_data):
    trees = read_treebank(demo_data / "bitext/en-de/dev.de.conllu")
    simplifier = Simplifier.train(trees)
    backwards = (trees.offsets[:-1] + trees.offsets[1:] - 1)[trees.sentence_of]
    simplified = simplifier.simplify(trees, backwards - np.arange(len(backwards)))
    for sentence, words in zip(trees, simplified, strict=True):
        kinds = map(kind_of, sentence.upos, sentence.xpos)
        pieces = list(map(simplifier.pieces, sentence.forms, kinds))
        assert words == [piece for word in pieces[::-1] for piece in word]


def test_an_unknown_word_becomes_a_known_relative():
    known = {"vertrag", "singen", "haus"}.__contains__
    assert known_relative("Vertrages", "", known) == "vertrag"
    assert known_relative("gesungen", "singen", known) == "singen"
    assert known_relative("Haus", "singen", known) == "Haus"
    assert known_relative("Hauser", "", known) == "Hauser"


def test_rewriting_keeps_positions_in_step():
    precedence = np.arange(9.0).reshape(3, 3)
    source = Input(["ab", "c", "de"], [1], [Option(1, 3, ["x"])], {}, [Hint(0, "y", 1)], precedence)
    result = rewrite(source, {"ab": ["a", "b"], "de": ["d", "e"]})
    assert (result.words, result.walls) == (list("abcde"), [2])
    assert (result.options, result.hints) == ([Option(2, 5, ["x"])], [Hint(1, "y", 1)])
    assert result.precedence[4, 1] == precedence[2, 0]
    assert result.precedence.sum() == precedence.sum()
