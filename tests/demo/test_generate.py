import json
from collections import Counter
from random import Random

import conllu
import pytest

from clausewise.demo import words
from clausewise.demo.english import EnglishRealiser
from clausewise.demo.generate import write_demo
from clausewise.demo.german import GermanRealiser
from clausewise.demo.layout import DEMO_FILES
from clausewise.demo.lexicon import load_lexicon
from clausewise.demo.meaning import Constituent, Entity, Proposition


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder, 3)
    return folder


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def trees(path):
    return conllu.parse(path.read_text(encoding="utf-8"))


def syntactic_words(tree):
    return [token for token in tree if isinstance(token["id"], int)]


class NoFreedom(Random):
    """Takes the first synonym and the plain word order."""

    def random(self):
        return 0.6


@pytest.mark.parametrize(
    ("settings", "german", "english"),
    [
        ({}, "Der Rat lehnt den Plan ab.", "The council rejects the plan."),
        (
            {"tense": "past", "negated": True},
            "Der Rat lehnte den Plan nicht ab.",
            "The council did not reject the plan.",
        ),
        (
            {"tense": "can", "negated": True},
            "Der Rat kann den Plan nicht ablehnen.",
            "The council cannot reject the plan.",
        ),
        (
            {"tense": "perfect", "passive": True},
            "Der Plan ist vom Rat abgelehnt worden.",
            "The plan has been rejected by the council.",
        ),
    ],
)
def test_both_languages_say_a_given_meaning(settings, german, english):
    lexicon = load_lexicon()
    verb = next(verb for verb in lexicon.verbs if verb.sense == "ablehnen.01")
    nouns = {noun.german: noun for kind in lexicon.nouns.values() for noun in kind}
    parts = [
        Constituent(slot, Entity(nouns[name], determiner="the"))
        for slot, name in zip(verb.slots, ["Rat", "Plan"], strict=True)
    ]
    clause = Proposition(verb, parts, **settings)
    assert words.text(GermanRealiser(NoFreedom()).sentence(clause)) == german
    assert words.text(EnglishRealiser(NoFreedom()).sentence(clause)) == english


def test_the_command_writes_the_listed_files_and_the_seed_fixes_them(folder, tmp_path, clausewise):
    assert clausewise("demo", tmp_path, "--seed", "3").returncode == 0
    written = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")]
    assert sorted(written) == sorted([*DEMO_FILES, "synthetic.json"])
    for name in DEMO_FILES:
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


@pytest.mark.parametrize("language", ["en", "de"])
def test_trees_are_projective_with_one_root(folder, language):
    for tree in trees(folder / f"treebanks/{language}.train.conllu"):
        heads = {word["id"]: word["head"] for word in syntactic_words(tree)}
        assert list(heads.values()).count(0) == 1
        arcs = [sorted(arc) for arc in heads.items()]
        assert not any(a < c < b < d for a, b in arcs for c, d in arcs)


@pytest.mark.parametrize("language", ["en", "de"])
def test_trees_spell_the_text(folder, language):
    texts = lines(folder / f"bitext/en-de/dev.{language}.txt")
    for tree, text in zip(
        trees(folder / f"bitext/en-de/dev.{language}.conllu"), texts, strict=True
    ):
        spelt, covered = "", 0
        for token in tree:
            if isinstance(token["id"], tuple):
                covered = token["id"][-1]
            elif token["id"] <= covered:
                continue
            spelt += token["form"] + ("" if token["misc"] else " ")
        assert spelt.strip() == text


def test_held_out_sentences_are_new(folder):
    parts = [lines(folder / f"bitext/en-de/{part}.de.txt") for part in ("train", "dev", "test")]
    assert len(set().union(*parts)) == sum(map(len, parts))


def test_links_join_translations(folder):
    bitext, partners = folder / "bitext/en-de", Counter()
    sides = [trees(bitext / f"train.{language}.conllu") for language in ("en", "de")]
    for english, german, line in zip(*sides, lines(bitext / "train.links"), strict=True):
        english, german = syntactic_words(english), syntactic_words(german)
        for link in line.split():
            i, j = map(int, link.split("-"))
            if english[i]["lemma"] == "reject":
                partners[german[j]["lemma"]] += 1
    assert set(partners) == {"ablehnen", "lehnen", "ab"}


def test_german_roles_follow_the_planted_mapping(folder):
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    subject_roles = {}
    for block in (folder / "roles/de.train.conllu").read_text(encoding="utf-8").split("\n\n")[:-1]:
        rows = [line.split("\t") for line in block.split("\n")]
        for column, predicate in enumerate((row for row in rows if row[10] != "_"), start=11):
            for row in rows:
                if row[6] == predicate[0] and row[7] == "nsubj" and row[column] != "_":
                    subject_roles.setdefault(predicate[10], set()).add(row[column])
    assert subject_roles["prüfen.01"] == {truth["usual"]["ARG0"]} == {"AGENT"}
    assert subject_roles["steigen.01"] == {truth["usual"]["ARG1"]} == {"PATIENT"}
    assert subject_roles["fürchten.01"] == {truth["by_predicate"]["fürchten.01"]["ARG0"]}
    assert subject_roles["fürchten.01"] == {"EXPERIENCER"}
