import random
from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.translation.splitting.splitter import Endings, Splitter
from clausewise.translation.splitting.training import train_splitter
from clausewise.translation.splitting.unknown import known_pieces, uninflected_names
from clausewise.translation.text.words import translator_words

CASES = {"": [], "ssa": ["in"], "lle": ["to"], "sta": ["from"]}
STEMS = dict.fromkeys(["talo", "kaupunki", "hallitus", "ohjelma", "obama", "ohjelman"], 3.5)
FINNISH = Splitter(
    STEMS | {"sininen": 3.0, "sini": 3.5, "nopea": 3.5},
    Endings({"ssa": 0.7, "n": 0.5, "t": 0.6, "kin": 0.9, "nen": 0.2}),
    capitals_mark_names=True,
    whole=frozenset({"sininen"}),
    names=frozenset({"obama"}),
    adjectives=frozenset({"nopean"}),
    silent=frozenset({"n"}),
)


def invented(generator, count):
    def word():
        return "".join(generator.choice("bdgkmprv") + generator.choice("aeiou") for _ in range(3))

    return list(dict.fromkeys(word() for _ in range(count)))


def planted(compounds):
    """A language with case endings, and its translation. One stem is never seen with `ssa`."""
    generator = random.Random(1)
    words = invented(generator, 130)
    meanings = dict(zip(words[:60], words[60:], strict=False))
    stems, rows = list(meanings), []
    for _ in range(1500):
        parts = generator.sample(stems, 1 + (generator.random() < 0.1 * compounds))
        ending = generator.choice([e for e in CASES if e != "ssa" or parts[-1] != stems[0]])
        rows.append(("".join(parts) + ending, CASES[ending] + [meanings[part] for part in parts]))
    lines, target = zip(*rows, strict=True)
    links = Links.from_pairs([(0, at) for at in range(len(own))] for own in target)
    splitter = train_splitter(translator_words(list(lines)), Tokens.from_sentences(target), links)
    return Splitter.from_bundle(splitter.to_bundle()), stems


def test_planted_endings_and_compounds_are_found():
    splitter, (first, second, *_) = planted(compounds=True)
    assert set(splitter.endings.costs) == {"ssa", "lle", "sta"}
    assert splitter.pieces(f"{first}ssa") == [first, "+ssa"]
    assert splitter.pieces(f"{second}{first}ssa") == [second, first, "+ssa"]


def test_a_language_with_no_compounds_gets_none():
    splitter, (first, second, *_) = planted(compounds=False)
    assert splitter.pieces(first + second) == [first + second]


@pytest.mark.parametrize(
    ("form", "is_name", "pieces"),
    [
        ("Talo", False, "Talo"),
        ("talossakin", False, "talo +ssa +kin"),
        ("hallitusohjelmassa", False, "hallitus ohjelma +ssa"),
        ("hallitusn-", False, "hallitus"),
        ("ohjelman", False, "ohjelman"),
        ("talont", False, "talont"),
        ("sininen", False, "sininen"),
        ("nopean", False, "nopea"),
        ("Obaman", True, "obama +n"),
        ("Talon", True, "Talon"),
        ("Hallitusohjelma", True, "Hallitusohjelma"),
        ("EU:n", True, "EU +n"),
        ("2015'ssa", False, "2015 +ssa"),
        ("O'Brien", True, "O'Brien"),
        ("EU-ohjelmat", True, "EU ohjelma +t"),
        ("Cohn-Bendit", True, "Cohn-Bendit"),
        ("A5-0123", False, "A5-0123"),
        ("-", False, "-"),
        ("talo" * 500, False, "talo" * 500),
    ],
    ids=lambda value: str(value)[:20],
)
def test_pieces(form, is_name, pieces):
    assert FINNISH.pieces(form, is_name) == pieces.split()


def test_an_unknown_stem_gives_way_to_a_relative_and_a_name_is_copied():
    trees = translator_words(["kaupunkia Obaman Kaupunkia hallitusssa talossa"])
    whole = np.array([False, False, False, False, True])
    pieces = FINNISH.split(trees, whole)
    found = known_pieces(pieces, FINNISH, {"kaupunki", "talo"}.__contains__, whole)
    assert found == ["kaupunki", "Obama", "+n", "Kaupunkia", "hallitusssa", "+ssa", "talossa"]


@pytest.mark.parametrize(
    ("lines", "lemmas", "uncut"),
    [
        (["talo Obaman"], "talo Obaman", ["Obaman"]),
        (["talo Obaman"], "talo Obama", []),
        (["talo Obamat Virtasen talo"], "_ _ _ _", ["Obamat"]),
        (["talo Obaman", "Virtanen"], "_ _ _", []),
        (["talo Ohjelman Virtanen"], "_ Ohjelman _", []),
        (["talo Formula1 Virtanen"], "_ _ _", []),
        (["talo talon"], "talo talon", []),
    ],
)
def test_a_new_name_is_not_cut_if_it_is_a_lemma_or_a_forename(lines, lemmas, uncut):
    trees = replace(translator_words(lines), lemma=Column.from_strings(lemmas.split()))
    assert trees.form.take(uninflected_names(trees, FINNISH)).strings() == uncut


def test_an_ending_that_came_as_a_word_is_read_as_an_ending():
    trees = translator_words(["Obama'ssa"])
    whole = np.zeros(2, np.bool_)
    pieces = FINNISH.split(trees, whole)
    assert known_pieces(pieces, FINNISH, {"+ssa"}.__contains__, whole) == ["Obama", "+ssa"]


def test_best_keeps_a_new_forename_that_looks_like_an_inflected_name():
    generator = random.Random(2)
    words = invented(generator, 400)
    meanings = dict(zip(words[:60], words[60:], strict=False))
    known, *names = [word.title() for word in words[120:]]
    rows = []
    for _ in range(900):
        first, second = generator.sample(list(meanings), 2)
        ending, name = generator.choice(list(CASES)), generator.choice(names + [known] * 20)
        target = meanings[first], name, *CASES[ending], meanings[second]
        rows.append((f"{first} {name} {second}{ending}", " ".join(target)))
    model = cw.train_translator(*map(list, zip(*rows, strict=True)), systems=["best"])
    inflected, forename = cw.translate(
        model, [f"{first} {known}ssa {second}", f"{first} {known}ssa Zetterling {second}"]
    )
    assert known in inflected.split()
    assert f"{known}ssa" in forename.split()
