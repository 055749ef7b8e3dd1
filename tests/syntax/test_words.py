"""Tokens, multiword tokens and lemmas."""

import random

import pytest

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.syntax.lemmas import learn_lemmatiser
from clausewise.syntax.multiword import learn_expander
from clausewise.syntax.tokeniser_training import learn_tokeniser


def flat_tree(forms, lemmas=None):
    blank = ["_"] * len(forms)
    return Sentence(forms, lemmas or forms, blank, blank, blank, [-1] * len(forms), blank, blank)


def test_chinese_is_segmented_without_recorded_spacing():
    chance = random.Random(1)
    words = ["我们", "喜欢", "学习", "的", "图书馆", "在", "北京", "大学生", "看", "，"]
    sentences = [[*chance.choices(words, k=8), "。"] for _ in range(220)]
    tokeniser = learn_tokeniser(Treebank.from_sentences(map(flat_tree, sentences[:200])), seed=1)
    assert list(tokeniser.segment(list(map("".join, sentences[200:]))).lines) == sentences[200:]


def test_english_is_tokenised_without_recorded_spacing():
    texts = ["Mr. Li does n't sing , sadly .", "We do n't know Mr. Brown .", "They came , too ."]
    trees = Treebank.from_sentences(flat_tree(text.split()) for text in texts * 20)
    segments = learn_tokeniser(trees, seed=1).segment(["Mr. Day didn't (ever) go, alas. We did."])
    assert " ".join(segments.lines[0]) == "Mr. Day did n't ( ever ) go , alas . We did ."
    assert segments.sentence_starts.tolist() == [11]


@pytest.mark.parametrize(
    ("token", "words"),
    [
        ("del", "de el"),
        ("Del", "De el"),
        ("DEL", "DE EL"),
        ("Verlo", "Ver lo"),
        ("comerlo", "comer lo"),
        ("mirándole", "mirando le"),
        ("hielo", "hielo"),
        ("Carlo", "Carlo"),
        ("lo", "lo"),
    ],
)
def test_multiword_tokens(token, words):
    seen = (
        "del=de+el verlo=ver+lo hacerlo=hacer+lo tenerlo=tener+lo decirlo=decir+lo "
        "dándole=dando+le hablándole=hablando+le Carlo=Carlo pelo=pelo solo=solo vale=vale"
    )
    entries = (entry.split("=") for entry in seen.split())
    expander = learn_expander({(form, tuple(parts.split("+"))): 1 for form, parts in entries})
    assert expander.words(token) == words.split()


@pytest.mark.parametrize(
    ("form", "lemma"),
    [("went", "go"), ("Went", "go"), ("jumped", "jump"), ("fried", "fry"), ("hoped", "hope")],
)
def test_lemmas(form, lemma):
    forms = ["went", "camped", "bumped", "dumped", "typed", "wiped", "tried", "cried"]
    lemmas = ["go", "camp", "bump", "dump", "type", "wipe", "try", "cry"]
    lemmatiser = learn_lemmatiser(Treebank.from_sentences([flat_tree(forms, lemmas)]))
    assert lemmatiser.lemma(form, "_", "_", attested={"hope"}) == lemma
