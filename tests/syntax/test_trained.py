import random

import numpy as np
import pytest

from clausewise.corpus.formats.io import read_treebank, write_treebank
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.library.parsing import ParserChoice
from clausewise.syntax import parser as base
from clausewise.syntax.corpora import leave_out, teacher_trees
from clausewise.syntax.loading import load_parser
from clausewise.syntax.parser import clean_line


@pytest.fixture(scope="module")
def parser(stored_parser):
    return load_parser(stored_parser)


def test_the_stored_model_still_parses(parser, toy_trees):
    gold = toy_trees(40, 2)
    assert list(parser.parse([sentence.text() for sentence in gold])) == list(gold)


def assert_one_tree_for_each(lines, trees, folder):
    write_treebank(folder / "trees.conllu", trees)
    read = read_treebank(folder / "trees.conllu")  # the reader refuses cycles
    assert [tree.text() for tree in read] == list(map(clean_line, lines))
    assert [len(tree.roots) for tree in read] == [bool(clean_line(line)) for line in lines]


def test_awkward_lines(parser, awkward_lines, tmp_path):
    trees = parser.parse(awkward_lines)
    assert_one_tree_for_each(awkward_lines, trees, tmp_path)
    assert trees[3].forms == ["Der", "Hund", "sucht", "den", "Mann", "zu", "dem", "Baum", "."]
    assert trees[4].forms[1] == "König"
    assert trees[6].forms == ["_", '"', "NA", "null"]
    assert len(trees[10]) == 2000


def test_random_lines(parser, tmp_path):
    chance = random.Random(1)
    pieces = [
        *" .!?\"'()-/_#|\t\r\u2028\u00a0\u0301\u200b\ufeffİßǅ漢。😀1",
        "zum",
        "ZUM",
        "Hund",
        " Der ",
    ]
    lines = ["".join(chance.choices(pieces, k=chance.randrange(25))) for _ in range(500)]
    assert_one_tree_for_each(lines, parser.parse(lines), tmp_path)


@pytest.mark.parametrize("lines", [[], [""], ["", " "]])
def test_no_words_at_all(parser, lines):
    assert parser.parse(lines).lengths.tolist() == [0] * len(lines)


def test_later_sentences_hang_from_the_first(parser):
    (tree,) = parser.parse(["Der Hund sucht den Mann. Der Lehrer malt Dr. Berg."])
    assert tree.heads == [1, 2, -1, 4, 2, 2, 7, 8, 2, 10, 8, 8]
    assert (tree.deprels[2], tree.deprels[8]) == ("root", "parataxis")


def test_threads_and_chunks_change_nothing(parser, toy_trees, monkeypatch):
    lines = [sentence.text() for sentence in toy_trees(100, 5)]
    whole = list(parser.parse(lines))
    monkeypatch.setattr(base, "CHUNK_WORDS", 50)
    assert list(parser.parse(lines, threads=2)) == whole


def test_reparsing_keeps_roles_on_their_words(parser, toy_trees):
    gold = toy_trees(20, 6)
    flat = list(gold)
    for sentence in flat:
        sentence.heads = [-1] + [0] * (len(sentence) - 1)
        sentence.lemmas = sentence.deprels = ["x"] * len(sentence)
    frames = [[Frame(2, "seek.01", [(1, "A0"), (4, "A1")])]] * 20
    corpus = ParserChoice(stored=parser.to_bundle()).parse(
        "flat", RoleCorpus.from_frames(Treebank.from_sentences(flat), frames)
    )
    assert list(corpus.trees) == list(gold)
    assert [corpus.frames(i) for i in range(20)] == frames


def test_leaving_out_ignores_tokenisation(toy_trees):
    trees = toy_trees(20, 7)
    index = int(np.flatnonzero(trees.lengths == 9)[0])
    retokenised = trees[index]
    retokenised.multiword, retokenised.forms[5:7] = [], ["Zu", "m"]
    kept = leave_out(trees, [Treebank.from_sentences([retokenised])])
    assert list(kept) == [tree for i, tree in enumerate(trees) if i != index]


def test_a_teacher_gives_distinct_single_sentences(parser):
    one, other = "Der Hund sucht den Mann.", "Der Mann holt den Hund."
    trees = teacher_trees(parser, [one, "", f"{one} {other}", one, other], lines=10, seed=1)
    assert sorted(tree.text() for tree in trees) == [one, other]


@pytest.mark.parametrize("address", ["https://example.org/a_b?x=1", "first.last@example.org"])
def test_an_address_is_one_token(parser, address):
    assert address in parser.parse([f"Look ({address})."])[0].forms
