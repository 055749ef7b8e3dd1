"""Any parser's words, brought to those that a translator learnt from."""

from dataclasses import replace

import pytest

import clausewise as cw
from clausewise.corpus.column import Column
from clausewise.corpus.sentence import MultiwordToken
from clausewise.corpus.treebank import Treebank
from clausewise.translation.reading.tags import with_fine_tags
from clausewise.translation.text.languages import language


@pytest.fixture(scope="module")
def translator(stored):
    return cw.Translator.load(stored / "translator")


@pytest.fixture
def trees(tree):
    def of(text, **changes):
        """`~` after a word means that no space follows it."""
        sentence = tree(text.replace("~", ""))
        misc = ["SpaceAfter=No" if "~" in word else "_" for word in text.split()]
        return Treebank.from_sentences([replace(sentence, misc=misc, **changes)])

    return of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Er/PPER/2/nsubj ist/VVFIN/0/root im/APPR/4/case Rat/NN/2/obl", "Er ist in dem Rat"),
        ("Xy~/NE/3/compound -~/$(/3/punct Zq/NN/4/nsubj kommt/VVFIN/0/root", "Xy-Zq kommt"),
        ("Xy/NE/0/root -/$(/3/punct Zq/NN/1/appos", "Xy - Zq"),
        ("ca~/ADV/3/advmod ./$./1/punct 1~/CARD/0/root ,~/$,/3/punct 5/CARD/3/conj", "ca. 1,5"),
        ("Es/PPER/2/nsubj sind/VVFIN/0/root 20./CARD/2/obj", "Es sind 20 ."),
        ("{~/$(/2/punct n~/NN/0/root }/$(/2/punct <~/$(/2/dep b>Ra\xadt/NN/2/dep", "{n} Rat"),
    ],
)
def test_words_are_cut_as_in_training(translator, trees, text, words):
    assert translator.translate(trees(text), "phrase")[0].read_as == words


@pytest.mark.parametrize("system", ["phrase", "restructured", "aep", "aep-lattice", "best"])
def test_a_contraction_may_be_split_or_whole(translator, trees, system):
    start = "Der/ART/2/det Rat/NN/3/nsubj prüft/VVFIN/0/root"
    whole = trees(f"{start} im/APPR/5/case Sommer/NN/3/obl")
    split = trees(
        f"{start} in/APPR/6/case dem/ART/6/det Sommer/NN/3/obl",
        multiword=[MultiwordToken(3, 4, "im")],
    )
    first, second = (translator.translate(t, system, links=True)[0] for t in (whole, split))
    assert first.translation == second.translation
    # Links count each tree's own words.
    assert {j for i, j in first.links if i == 4} == {j for i, j in second.links if i == 5} != set()


@pytest.mark.parametrize("system", ["restructured", "aep", "aep-lattice", "best"])
def test_sentences_stay_apart_whatever_the_tree(translator, trees, system):
    text = (
        "Xa/NE/2/nsubj hat/VAFIN/6/aux 41~/CARD/6/obj ./$./6/punct "
        "Xb/NE/6/nsubj geprüft=prüfen/VVPP/0/root 52~/CARD/6/obl ./$./6/punct"
    )
    found = translator.translate(trees(text), system)[0].translation
    assert max(map(found.index, ["Xa", "41"])) < min(map(found.index, ["Xb", "52"]))


@pytest.mark.parametrize("system", ["phrase", "aep", "aep-first-best", "aep-lattice", "best"])
def test_a_term_is_found_by_its_lemma(translator, trees, system):
    text = "Der/ART/2/det Rat/NN/3/nsubj prüft=prüfen/VVFIN/0/root Verträge=Vertrag/NN/3/obj"
    terms = {"Vertrag": "pact", "prüfen": "vets"}
    found = translator.with_glossary(type(translator.glossary).of(terms))
    [result] = found.translate(trees(text), system)
    assert "pact" in result.translation and "vets" in result.translation
    assert bool(result.fallback) == system.startswith("aep")


def test_tangled_trees_are_cut_into_sound_ones(translator, tangled_trees):
    pipeline = translator._pipeline("best")
    given = tangled_trees.select(range(300))
    lines = pipeline.reader.lines(pipeline.reader.tokenised(given, None), range(len(given)))
    for line, tree in zip(lines, given, strict=True):
        assert [word.form for word in line.words] == tree.forms
        for sentence in line.sentences:
            reached = [word for root in sentence.tree.roots for word in sentence.tree.subtree(root)]
            assert sorted(reached) == list(range(len(sentence.words)))


def test_the_baseline_takes_raw_text_with_no_parser(translator, stored):
    trees = cw.read(stored / "de.conllu")
    raw = cw.translate(translator, trees.columns.trees.texts(), "phrase")
    assert list(raw) == list(cw.translate(translator, trees, "phrase"))


def test_missing_german_tags_are_restored(stored):
    trees = cw.read(stored / "de.conllu").columns.trees
    bare = replace(trees, xpos=Column.constant("_", len(trees.form)))
    pairs = zip(
        with_fine_tags(bare, language("German")).xpos.strings(), trees.xpos.strings(), strict=True
    )
    assert sum(found == wanted for found, wanted in pairs) > 0.9 * len(trees.form)
