import random

import pytest

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.translation.text.spelling import written_forms
from clausewise.translation.text.words import has_trees, language_of, translator_words

GERMAN = "Das ist nicht der Plan von heute, und die Frage zu den Kosten mit Zinsen"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", ""),
        ("It costs $1,250.50 (or -3%).", "It costs $ 1,250.50 ( or -3 % ) ."),
        (
            "Don't touch Ann's well-known R&D - ever!",
            "Don't touch Ann 's well - known R&D – ever !",
        ),
        ("L’homme qu'il voit, jusqu'à 14:30.", "L' homme qu' il voit , jusqu' à 14:30 ."),
        ("Ankara'da %5'i kaldı", "Ankara 'da % 5 'i kaldı"),
        ("EU:n kesä- ja syyskausi", "EU :n kesä- ja syyskausi"),
        ("¿Vienes del mar?", "¿ Vienes del mar ?"),
        ("他有3个iPhone。", "他 有 3 个 iPhone 。"),
        ("コーヒーを飲む", "コーヒー を 飲 む"),
        ("हिन्दी में लिखो।", "हिन्दी में लिखो ।"),
        (
            "See https://a.example/x?y=1, or jo@b.org.",
            "See https://a.example/x?y=1 , or jo@b.org .",
        ),
        ("Hi {name}, %1$s left👋🏽!", "Hi {name} , %1$s left !"),
        ('A <a href="x y">new</a> Vor\xadschlag\u200b', "A new Vorschlag"),
        ("„Ja“, so die U.S.A. heute...", '" Ja " , so die U.S.A. heute ...'),
    ],
)
def test_raw_lines_are_tokenised(line, words):
    trees = translator_words([line])
    assert trees.tokens()[0] == words.split()
    assert not line or not has_trees(trees)


def test_abbreviations_and_ordinals_keep_their_periods_in_a_listed_language():
    trees = translator_words([GERMAN, "Am 3. Mai kamen ca. 20 Mio. Euro. Es waren 30."])
    assert language_of(trees.form) == "German"
    assert " ".join(trees.tokens()[1]) == "Am 3. Mai kamen ca. 20 Mio. Euro . Es waren 30 ."


def test_turkish_capitals_lower_as_in_turkish():
    trees = translator_words(["Işık İzmir'de ılık ışık", "İki kırmızı"])
    assert trees.form.lowered().strings() == [
        "ışık",
        "izmir",
        "'de",
        "ılık",
        "ışık",
        "iki",
        "kırmızı",
    ]
    assert written_forms(trees).strings()[:2] == ["Işık", "İzmir"]


def test_trees_keep_their_words_and_analysis():
    blank = ["_"] * 3
    tree = Sentence(["»", "Ja", "-"], blank, ["X"] * 3, blank, blank, [1, -1, 1], blank, blank)
    [same] = translator_words(Treebank.from_sentences([tree]))
    assert (same.forms, same.heads, same.upos) == (['"', "Ja", "-"], tree.heads, tree.upos)


def test_no_character_is_lost():
    rng = random.Random(0)
    lines = ["".join(rng.choices("ab1 .,-'’\"%{}:/@中İ", k=30)) for _ in range(300)]
    trees = translator_words(lines)
    written = written_forms(trees)
    for line, start, end in zip(lines, trees.offsets, trees.offsets[1:], strict=False):
        assert "".join(written.strings(start, end)) == line.replace(" ", "")
