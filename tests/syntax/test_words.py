"""Tokens, multiword tokens and lemmas."""

import random
from itertools import accumulate
from pathlib import Path

import pytest
import regex

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.syntax.fast.lemmas import learn_lemmatiser
from clausewise.syntax.fast.tokeniser.multiword import learn_expander
from clausewise.syntax.fast.tokeniser.training import learn_tokeniser
from clausewise.syntax.fast.tokeniser.unbroken import addresses
from clausewise.syntax.loading import load_parser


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


@pytest.fixture(scope="module", params=["cuts everywhere", "cuts nowhere", "stored"])
def tokeniser(request):
    if request.param == "stored":
        return load_parser(Path(__file__).parent / "parser-format-1").tokeniser
    words = "看 ， a b . - 。" if request.param == "cuts everywhere" else "ab.cd-ef!gh 看看看"
    return learn_tokeniser(Treebank.from_sentences([flat_tree(words.split())] * 20), seed=1)


EMOJI = [
    "🧑\u200d🌾",
    "👍🏿",
    "🇱🇻",
    "7\ufe0f\u20e3",
    "#\ufe0f\u20e3",
    "❤\ufe0f",
    "🙂",
    "🏳\ufe0f\u200d🌈",
]
DOMAINS = [
    "old-forge.example", "Library.org", "news.bbc.co.uk", "shop.com.au", "mühle.de", "163.com",
    "x.org", "old-forge.museum", "maps.city.berlin", "EXAMPLE.COM", "example.org/a/b.html",
]  # fmt: skip


@pytest.mark.parametrize("emoji", EMOJI)
def test_an_emoji_is_a_word(tokeniser, emoji):
    lines = [emoji, f"good{emoji}day", f"So!{emoji}{emoji}.", f"看{emoji}看 old-forge.de{emoji}"]
    assert [words.count(emoji) for words in tokeniser.segment(lines).lines] == [1, 1, 2, 2]


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_domain_name_is_a_word(tokeniser, domain):
    frames = ["{}", "See {}.", "At ({}), now", "{}'s page", "看{}看", "Try...{}!"]
    for words in tokeniser.segment([frame.format(domain) for frame in frames]).lines:
        assert domain in words


@pytest.mark.parametrize(
    "text",
    [
        "It ended.Then it began.It ended", "a well-known end.Start", "it ended.then", "p.ej. z.B.",
        "5 p.m.on Monday", "1990.gada 3.5 12.30pm", "s.r.o. Ph.D. Dipl.-Ing.", "wait...no", "a.Com",
    ],
)  # fmt: skip
def test_run_ons_and_abbreviations_are_not_domain_names(text):
    assert list(addresses(text)) == []


def test_no_grapheme_cluster_is_cut(tokeniser):
    chance = random.Random(0)
    pieces = [*EMOJI, *'ab.-("看1', "\u0301", "\u0323", "\u200d", "क्षि", "น้ำ", "\u1100", "가", "🇩"]
    lines = ["".join(chance.choices(pieces, k=8)) for _ in range(300)]
    for line, words in zip(lines, tokeniser.segment(lines).lines, strict=True):
        assert "".join(words) == line
        assert set(accumulate(map(len, words))) <= {m.end() for m in regex.finditer(r"\X", line)}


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
        ("mi-casa.verlo", "mi-casa.verlo"),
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
