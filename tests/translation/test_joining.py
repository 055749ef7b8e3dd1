from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.translation.detokeniser import hyphenated_words, join_copies, join_hyphens


def sentence(text):
    """`~` parts two words that have no space between them."""
    words = text.replace("~", "~ ").split()
    misc = ["SpaceAfter=No" if word.endswith("~") else "_" for word in words]
    blank, forms = ["_"] * len(words), [word.removesuffix("~") for word in words]
    return Sentence(forms, blank, blank, blank, blank, [-1] * len(words), blank, misc)


def test_hyphens_are_told_from_dashes_by_the_training_text():
    texts = ["a Long~-~term plan - or none", "up~-~to~-~date"]
    hyphenated = hyphenated_words(Treebank.from_sentences(map(sentence, texts)))
    assert hyphenated == ["long", "to", "up"]
    words = ["Long", "-", "lived", "plan", "-", "up", "-", "to", "-", "date", "to", "-"]
    assert join_hyphens(words, hyphenated) == ["Long-lived", "plan", "-", "up-to-date", "to", "-"]


def test_a_copied_name_is_closed_up_as_in_the_source():
    source = sentence("Frau (~Müller~-~Lüdenscheidt~)~, Meier - Schulz")
    english = "Mrs (Müller - Lüdenscheidt), Meier - Schulz"
    assert join_copies(english, source) == "Mrs (Müller-Lüdenscheidt), Meier - Schulz"
