import pytest

from clausewise.corpus.tokens import Tokens
from clausewise.translation.casing import TrueCaser, capitalise
from clausewise.translation.detokeniser import detokenise, english_form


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
        ("we can not pay $ 5 and / or wait - ever", "we cannot pay $5 and/or wait - ever"),
        ('a stray "', 'a stray"'),
    ],
)
def test_detokenise(tokens, text):
    assert detokenise(tokens.split()) == text


@pytest.mark.parametrize(
    ("german", "english"),
    [
        ("1,5", "1.5"),
        ("1.234.567,89", "1,234,567.89"),
        ("100.000", "100,000"),
        ("12.30", "12.30"),
        ("1.2.2003", "1.2.2003"),
        ("A5-0123/2000", "A5-0123/2000"),
        ("21.", "21st"),
        ("12.", "12th"),
        ("„", '"'),
        ("Müller", "Müller"),
    ],
)
def test_copied_words(german, english):
    assert english_form(german) == english


def test_each_sentence_opens_with_a_capital():
    words = ['"', "yes", ".", "eBay", "won", "!", "20", "lost", "?", "it", "did"]
    assert " ".join(capitalise(words)) == '" Yes . eBay won ! 20 lost ? It did'


def test_case_follows_context_and_the_source():
    lines = ["The vote is in May .", "We may see the vote .", "The EU is brown ."] * 3
    caser = TrueCaser.train(Tokens.from_sentences(map(str.split, lines)))
    caser = TrueCaser.from_bundle(caser.to_bundle())

    def restore(text, names):
        return " ".join(caser.restore(text.split(), names))

    assert restore("the eu may see the vote in may .", {}) == "the EU may see the vote in May ."
    assert restore("see brown and Zug", {"brown": "Brown"}) == "see Brown and Zug"
    assert restore("", {}) == ""
