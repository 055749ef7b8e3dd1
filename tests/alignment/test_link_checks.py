import random
from itertools import accumulate

import pytest

from clausewise.corpus.formats.io import read_tokens
from clausewise.corpus.links import Links, check_links, read_links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError


def fault(links, source, target):
    try:
        check_links("links", Links.from_pairs(links), source, target)
    except InputError as error:
        return error.cause
    return ""


def only(links, keep):
    return [[(i, j) for i, j in pair if keep(n, i, j)] for n, pair in enumerate(links)]


def before_splitting(side, split_off):
    """Each word's place if these words were still joined to the one before."""
    return [[0, *accumulate(word not in split_off for word in words[1:])] for words in side]


@pytest.fixture(scope="module")
def gold(shared_data):
    folder = shared_data / "alignments"
    sides = (read_tokens(folder / f"en-es.dev.{side}.txt.xz") for side in ("en", "es"))
    return list(read_links(folder / "en-es.dev.links.xz")), *sides


def test_good_links_pass_however_few(gold):
    links, source, target = gold
    generator = random.Random(0)
    for keep in (
        lambda n, i, j: True,
        lambda n, i, j: False,
        lambda n, i, j: generator.random() < 0.1,
        lambda n, i, j: source[n][i].isalnum(),
        lambda n, i, j: i < len(source[n]) - 1,
        lambda n, i, j: i and j and len(source[n][i]) > 4,
    ):
        assert fault(only(links, keep), source, target) == ""
    for n, pair in enumerate(links):
        assert fault([pair], source.select([n]), target.select([n])) == ""


@pytest.mark.parametrize("in_range", [False, True])
@pytest.mark.parametrize(
    ("spoil", "said"),
    [(lambda i, j: (j, i), "wrong way round"), (lambda i, j: (i + 1, j + 1), "count words from 1")],
)
def test_the_mistake_is_named(planted, in_range, spoil, said):
    source, target, truth = planted(300)
    assert fault(truth, source, target) == ""
    links = [[spoil(i, j) for i, j in pair] for pair in truth]
    if in_range:
        links = only(links, lambda n, i, j: i < len(source[n]) and j < len(target[n]))
    cause = fault(links, source, target)
    assert said in cause and ("out of range" in cause) != in_range


@pytest.mark.parametrize(("english", "spanish"), [({",", "."}, {",", "."}), (set(), {"el"})])
def test_links_made_before_words_were_split(gold, english, spanish):
    links, source, target = gold
    first, second = before_splitting(source, english), before_splitting(target, spanish)
    old = [[(first[n][i], second[n][j]) for i, j in pair] for n, pair in enumerate(links)]
    assert "another tokenisation" in fault(old, source, target)


def test_links_made_after_words_were_split():
    source, target = Tokens.from_sentences([["Don't", "go"]]), Tokens.from_sentences([["Bleib"]])
    assert "another tokenisation" in fault([[(0, 0), (2, 0)]], source, target)
