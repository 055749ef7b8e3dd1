"""Abbreviations, ordinals and emoji, with a treebank that has none of them."""

import random

import pytest

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.store import load_model, save_model
from clausewise.syntax.fast.tokeniser.tokeniser import Tokeniser
from clausewise.syntax.fast.tokeniser.training import learn_tokeniser

GERMAN = [
    "Die Frau und das Kind sind nicht mit der Katze zu Hause .",
    "Das Haus von Anna ist nicht groß , und die Stadt ist es auch nicht .",
    "Der Mann sieht den Hund , der mit dem Kind zu Anna geht .",
]
FINNISH = ["Se on hyvä ja hän ei ole , mutta se oli myös iso .", "Hän sanoi , että kun ovat ."]
ENGLISH = ["The dog was with the man , and it is for him .", "It is the end of that to us ."]
INVENTED = ["Ko mira tavuneskala , ko senu lamiresto .", "Ta senu ko mira ta lamiresto ."]


def trained(texts, lines=()):
    def tree(forms):
        blank = ["_"] * len(forms)
        return Sentence(forms, forms, blank, blank, blank, [-1] * len(forms), blank, blank)

    return learn_tokeniser(Treebank.from_sentences(tree(t.split()) for t in texts * 30), 1, lines)


def split(tokeniser, text):
    return " | ".join(map(" ".join, tokeniser.segment([text]).by_sentence().lines))


def written(expected):
    return expected.replace(" |", "").replace(" .", ".").replace(" ,", ",").replace(" !", "!")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (GERMAN, "Er mag z. B. Hunde und z.B. Katzen . | Die Frau nicht ."),
        (GERMAN, "Das kostet ca. 5 Mio. Euro . | Anna zahlt ."),
        (GERMAN, "Am 3. Mai kam Prof. Dr. J. S. Bach . | Es war 1990 . | Anna ging ."),
        (GERMAN, "Er wurde 30 . | Die Frau kam ."),
        (GERMAN, "Das ist seine Art . | Anna liest Art. 5 nicht ."),
        (GERMAN, "1. Die Frau geht . | 2. Der Mann geht ."),
        (GERMAN, "Das ist gut ! 🙂 👍🏿 | Die Frau liest example.com . 🙂"),
        (GERMAN, "Anna wohnt in der Bachstr. 5 nicht ."),
        (FINNISH, "Hän asui esim. Turussa 3. toukokuuta . | Matti oli 25 . | Liisa ei ."),
        (ENGLISH, "Mr. Dog met the U.S. Senate , e.g. Sen. Lay . | It was 3 . | Sam left ."),
    ],
)
def test_listed_languages(texts, expected):
    assert split(trained(texts), written(expected)) == expected


def test_an_abbreviation_may_end_a_sentence():
    found = split(trained(GERMAN), "Es gab Hunde usw. Die Frau zahlt 5 Mio. Das ist viel.")
    assert [sentence.split()[0] for sentence in found.split(" | ")] == ["Es", "Die", "Das"]


@pytest.mark.parametrize("sentences_in_line", [1, 6])
def test_raw_text_teaches_the_abbreviations_of_any_language(sentences_in_line, tmp_path):
    chance = random.Random(1)

    def sentence():
        last = "".join(chance.choices("aeiklmnorstu", k=9))
        inner = chance.choice(["dorav. Belin", "umpas. 12", "7. senu", *["ko mira"] * 20])
        return f"{chance.choice(['Ko', 'Ta'])} senu {inner} ta {last}."

    lines = [" ".join(sentence() for _ in range(sentences_in_line)) for _ in range(300)]
    save_model(tmp_path / "model", "tokeniser", trained(INVENTED, lines).to_bundle())
    tokeniser = Tokeniser.from_bundle(load_model(tmp_path / "model", "tokeniser"))
    expected = "Ko mira dorav. Anu , umpas. 40 ta 9. mira . | Belin senu ."
    assert split(tokeniser, written(expected)) == expected
    assert split(trained(INVENTED), written(expected)) != expected


def test_a_treebank_that_parts_its_periods_is_followed():
    tokeniser = trained([*INVENTED, "Ko mira npr . senu ta lamiresto ."])
    assert split(tokeniser, "Ta npr. Belin senu.") == "Ta npr . Belin senu ."


def test_no_sentence_starts_with_a_closing_mark():
    found = split(trained(GERMAN), "„Wirklich?“, fragte er (so!). Die Frau sagte: „Ja.“")
    assert [sentence.split()[0] for sentence in found.split(" | ")] == ["„", "Die"]
