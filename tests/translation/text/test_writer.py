import pytest

from clausewise.corpus.sentence import MultiwordToken, Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.store import load_model, save_model
from clausewise.translation.text.spacing import Spacing
from clausewise.translation.text.words import translator_words
from clausewise.translation.text.writer import KIND, Writer


def writer_of(lines):
    return Writer.train([translator_words(lines * 3)])


def tree(text, multiword=()):
    """`~` parts two words that have no space between them."""
    words = text.replace("~", "~ ").split()
    misc = ["SpaceAfter=No" if word.endswith("~") else "_" for word in words]
    blank, forms = ["_"] * len(words), [word.removesuffix("~") for word in words]
    return Sentence(forms, blank, blank, blank, blank, [-1] * len(words), blank, misc, [*multiword])


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("", ""),
        ("yes , it is ( almost ) 50 % !", "yes, it is (almost) 50%!"),
        ('he said " no " , then " yes " .', 'he said "no", then "yes".'),
        ("the Union 's role is n't clear", "the Union's role isn't clear"),
        ("the Union ' s role", "the Union's role"),
        ("the citizens ' rights", "the citizens' rights"),
        ("the ' polluter pays ' rule", "the 'polluter pays' rule"),
        ("it is ' new ' too", "it is 'new' too"),
        ("we pay $ 5 and / or wait - ever", "we pay $5 and/or wait - ever"),
        ('a stray "', 'a stray"'),
    ],
)
def test_spacing_that_no_text_has_taught(tokens, text):
    assert Spacing().text(tokens.split()) == text


@pytest.mark.parametrize(
    ("lines", "words", "text"),
    [
        (
            ["Er nennt das Haus „alt“ – zu 5 % ist es neu.", "Wir sehen den EU-Plan."],
            'das haus ist " neu " – zu 7 % . wir sehen das eu - haus',
            "Das Haus ist „neu“ – zu 7 %. Wir sehen das EU-Haus",
        ),
        (
            ["Il dit : « oui » à l’homme !", "Qu’il vienne à Paris ?"],
            'l\' homme dit : " paris " ?',
            "L’homme dit : « Paris » ?",
        ),
        (["¿Vienes del mar?", "Sí."], "vienes ? ¿ sí .", "¿Vienes? Sí."),
        (
            ["Bu ılık yaz İzmir'de %5 arttı.", "Biz iki kez Irak'ta kaldık."],
            "iki kez ırak 'de % 9 izmir 'ta . ılık",
            "İki kez Irak'de %9 İzmir'ta. Ilık",
        ),
        (
            ["他说：“我有3个。”", "我们用iPhone，他不用。"],
            '他 说 ： " 用 5 个 iphone 。 "',
            "他说：“用5个iPhone。”",
        ),
        (
            ["We met at 9 a.m. on eBay.", "The vote is in May.", "We may see the vote."],
            "ebay may see the vote in may at 8 a.m. .",
            "eBay may see the vote in May at 8 a.m.",
        ),
    ],
)
def test_a_language_is_written_as_its_text_was(lines, words, text, tmp_path):
    save_model(tmp_path / "writer", KIND, writer_of(lines).to_bundle())
    assert Writer.from_bundle(load_model(tmp_path / "writer", KIND)).plain(words.split()) == text


def test_trees_teach_contractions_and_hyphens():
    trees = [
        tree("Viene de el mar - o no~.", [MultiwordToken(1, 2, "del")]),
        tree("Es un ex~-~jefe~."),
    ]
    writer = Writer.train([translator_words(Treebank.from_sentences(trees))])
    assert writer.plain(["de", "el", "ex", "-", "mar", "-", "no"]) == "Del ex-mar - no"


def test_a_number_is_not_glued_to_the_sentence_before():
    writer = Writer.train([translator_words(Treebank.from_sentences([tree("See No~.~2~.")] * 3))])
    assert writer.plain(["see", "5", ".", "26", "see", "."]) == "See 5. 26 See."


def test_the_source_has_a_say_in_capitals():
    writer = writer_of(["The hat is brown."])
    written = writer.write(["{name}", "is", "brown", "Zug"], {"brown": "Brown"}, verbatim={0})
    assert str(written) == "{name} is Brown Zug"


def test_separators_are_learnt_for_an_unlisted_language():
    assert writer_of(["Xa 2,5 xo 10 000 xu 3,1."]).separators == (",", " ")
    assert writer_of(["Xa 2.5 xo 10,000."]).separators == (".", ",")
