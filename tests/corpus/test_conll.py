import bz2
import gzip
import lzma
import random
import unicodedata
from dataclasses import replace

import conllu
import pytest

from clausewise import files
from clausewise.corpus.formats.conll.grid import STAND_IN
from clausewise.corpus.formats.io import (
    holds_trees,
    read_roles,
    read_treebank,
    write_roles,
    write_treebank,
)
from clausewise.corpus.formats.layouts import format_batches
from clausewise.corpus.roles import Frame, Layout, RoleCorpus
from clausewise.errors import InputError


def tabbed(text):
    lines = [line.strip() for line in text.strip().split("\n")]
    return "\n".join(s if s.startswith("#") else s.replace(" ", "\t") for s in lines) + "\n\n"


TREES = tabbed("""
    # sent_id = 1
    1 Müller Müller PROPN NE _ 2 nsubj _ _
    2 wohnt wohnen VERB VVFIN Mood=Ind 0 root _ _
    2.1 er er PRON _ _ _ _ 2:nsubj _
    3-4 im _ _ _ _ _ _ _ _
    3 in in ADP APPR _ 5 case _ _
    4 dem der DET ART _ 5 det _ _
    5 Haus Haus NOUN NN _ 2 obl _ SpaceAfter=No
    6 . . PUNCT $. _ 2 punct _ _

    # empty_line
    1 _ _ X _ _ 0 root _ _

    1-2 zum _ _ _ _ _ _ _ _
    1 zu zu ADP _ _ 3 case _ _
    2 dem der DET _ _ 3 det _ _
    3 _ _ SYM _ _ 0 root _ _
    4 NA null X _ _ 3 dep _ _
    5 " # X _ _ 3 dep _ _
    6 ||| <s> X _ _ 3 dep _ _
""")
UP_ENGLISH = tabbed("""
    1 Ann Ann PROPN _ _ 2 nsubj _ _ _ A0 A0
    2 wants want VERB _ _ 0 root _ _ want.01 V _
    3 rest rest VERB _ _ 2 xcomp _ _ rest.02 A1 V
""")
UP_FLAGGED = tabbed("""
    1 Ann Ann PROPN _ _ 2 nsubj _ _ A0 A0
    2 wants want VERB _ _ 0 root Y want.01 _ _
    3 rest rest VERB _ _ 2 xcomp Y rest.02 A1 _
""")
CONLL2009 = tabbed("""
    1 Ann Ann ann NNP NN _ _ 2 3 SBJ DEP _ _ A0 A0
    2 wants want want VBZ VBZ _ _ 0 0 ROOT ROOT Y want.01 _ _
    3 rest rest rest VB VB _ _ 2 2 OPRD OBJ Y rest.02 A1 _
""")
FRAMES = [Frame(1, "want.01", [(0, "A0"), (2, "A1")]), Frame(2, "rest.02", [(0, "A0")])]


def test_words_tokens_and_empty_sentences(saved):
    first, empty, last = read_treebank(saved(TREES))
    assert first.text() == "Müller wohnt im Haus."
    assert first.heads == [1, -1, 4, 4, 1, 1]
    assert first.subtree(4) == [2, 3, 4]
    assert len(empty) == 0
    assert last.forms == ["zu", "dem", "_", "NA", '"', "|||"]


def test_trees_survive_parquet_and_conllu(saved, tmp_path):
    write_treebank(tmp_path / "a.parquet", read_treebank(saved(TREES)))
    write_treebank(tmp_path / "b.conllu", read_treebank(tmp_path / "a.parquet"))
    assert (tmp_path / "b.conllu").read_text() == TREES


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
        lambda text: "\n\n" + text.replace("\n\n", "\n \n\t\n\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", "\t\t\n"),
        lambda text: text.replace(f"# empty_line\n{STAND_IN}", "# text = "),
        lambda text: text.replace(f"{STAND_IN}\n", ""),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
    ],
)
@pytest.mark.parametrize("text", [TREES, UP_ENGLISH * 2, CONLL2009 * 2], ids=["ud", "up", "2009"])
def test_files_as_editors_save_them(saved, text, change):
    clean, changed = read_roles(saved(text)), read_roles(saved(change(text), "changed"))
    assert holds_trees(saved(change(text), "changed"))
    assert list(changed.trees) == list(clean.trees)
    assert changed.frames(1) == clean.frames(1)


@pytest.mark.parametrize("character", ["\r", "\u2028", "\x85", "\xa0", " "])
def test_a_word_may_hold_what_python_takes_for_a_break(saved, character):
    trees = read_treebank(saved(TREES.replace("\tHaus\tHaus", f"\tHa{character}us\tHaus")))
    assert trees.lengths.tolist() == [6, 0, 6]
    assert trees[0].forms[4] == f"Ha{character}us"


@pytest.mark.parametrize("text", [UP_ENGLISH, UP_FLAGGED, CONLL2009])
def test_role_layouts_read_alike_and_are_written_back(saved, tmp_path, text):
    corpus = read_roles(saved(text))
    assert corpus.frames(0) == FRAMES
    write_roles(tmp_path / "out", corpus)
    assert (tmp_path / "out").read_text() == text


@pytest.mark.parametrize(
    "layout", [layout for layout in Layout if layout not in (Layout.CONLLU, Layout.PROPS)]
)
def test_every_layout_is_recognised_and_keeps_the_roles(saved, layout):
    corpus = RoleCorpus.from_frames(read_treebank(saved(UP_ENGLISH)), [FRAMES])
    again = read_roles(
        saved("".join(format_batches([replace(corpus, layout=layout)]))), unparsed=True
    )
    assert (again.layout, again.frames(0)) == (layout, FRAMES)


def test_conll2009_has_two_analyses(saved):
    assert read_treebank(saved(CONLL2009), "gold")[0].deprels == ["SBJ", "ROOT", "OPRD"]
    assert read_treebank(saved(CONLL2009), "predicted")[0].heads == [2, -1, 1]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (TREES.replace("5\tcase", "9\tcase"), 6, "head 9 is out of range"),
        (TREES.replace("5\tcase", "x\tcase"), 6, "not a word number"),
        (TREES.replace("2\tobl", "4\tobl"), 7, "cycle"),
        (TREES.replace("\tNN\t", "\t"), 8, "9 tab-separated columns"),
        (TREES.replace("\n4\tdem", "\n5\tdem"), 7, "word number 5, expected 4"),
        (TREES.replace("3-4", "3-9"), 5, "outside its sentence"),
        (TREES.replace("\t", " "), 2, "a word number and a tab"),
        (UP_ENGLISH.replace("\tA1\tV", "\tA1"), 3, "1 role columns, but the sentence has 2"),
        (TREES.encode("latin-1"), 2, "not UTF-8"),
        (TREES.encode("utf-16-le"), 1, "not UTF-8"),
        (lzma.compress(TREES.encode())[:-20], 1, "truncated"),
        (gzip.compress(TREES.encode())[:-20], 1, "truncated"),
        (bz2.compress(TREES.encode())[:-20], 1, "truncated"),
        ("".join(f"{i}\ta\ta\tX\t_\t_\t0\troot\t_\t_\n" for i in range(1, 5002)), 1, "limit"),
    ],
    ids=range(14),
)
def test_errors_name_the_line_and_cause(saved, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_roles(saved(text))
    assert caught.value.line == line


def test_block_boundaries_change_nothing(saved, monkeypatch):
    whole = read_roles(saved(UP_ENGLISH * 9))
    expected = list(read_treebank(saved(TREES * 5, "trees")))
    for size in (1, 37, 150):
        monkeypatch.setattr(files, "BLOCK_BYTES", size)
        assert list(read_treebank(saved(TREES * 5, "trees"))) == expected
        assert read_roles(saved(UP_ENGLISH * 9)).arguments.tolist() == whole.arguments.tolist()
        with pytest.raises(InputError) as caught:
            read_treebank(saved(TREES * 3 + TREES.replace("5\tcase", "9\tcase"), "faulty"))
        assert caught.value.line == 3 * TREES.count("\n") + 6


def test_selecting_sentences_keeps_their_frames(saved):
    corpus = read_roles(
        saved(UP_ENGLISH + "1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\t_\t\n\n" + UP_ENGLISH)
    )
    chosen = corpus.select([1, 2, 2, 0])
    assert [chosen.frames(i) for i in range(4)] == [[], FRAMES, FRAMES, FRAMES]


def test_fuzzed_files_are_refused_or_survive_a_round_trip(saved, tmp_path):
    generator = random.Random(0)
    pieces = ["\t", "\n", "\n\n", "_", "0", "1", "7", "-", ".", "#", " ", "Y", "é", "9" * 30, ""]
    pieces += ["Functor=1:A", "ArgTem=a", "# empty_line\n"]
    outcomes = set()
    for _ in range(600):
        text = generator.choice([TREES, UP_ENGLISH, UP_FLAGGED, CONLL2009]) * 2
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(pieces) + text[at + generator.choice([0, 1, 9]) :]
        try:
            corpus = read_roles(saved(text))
        except InputError as error:
            assert 1 <= error.line <= text.count("\n") + 1
            outcomes.add("refused")
            continue
        write_treebank(tmp_path / "out", corpus.trees)
        again = read_treebank(tmp_path / "out")
        assert [s.text() for s in again] == [s.text() for s in corpus.trees]
        assert again.head.tolist() == corpus.trees.head.tolist()
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_agrees_with_the_conllu_package(shared_data):
    path = shared_data / "formats" / "ud-czech-functors.conllu.xz"
    expected = conllu.parse(lzma.decompress(path.read_bytes()).decode())
    for ours, theirs in zip(read_treebank(path), expected, strict=True):
        words = [word for word in theirs if isinstance(word["id"], int)]
        assert ours.forms == [word["form"] for word in words]
        assert ours.heads == [word["head"] - 1 for word in words]
        assert ours.deprels == [word["deprel"] for word in words]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("en.train", 49_693), ("es.dev", 8_567), ("cs.dev", 7_675), ("zh.dev", 836)],
)
def test_published_argument_counts(shared_data, name, arguments):
    assert len(read_roles(shared_data / "roles" / f"{name}.conllu.xz").arguments) == arguments


@pytest.mark.parametrize("name", ["up-english", "up-german", "up-chinese", "ud-czech-functors"])
def test_public_files_keep_their_roles_when_written(shared_data, tmp_path, name):
    corpus = read_roles(shared_data / "formats" / f"{name}.conllu.xz")
    write_roles(tmp_path / "out", corpus)
    again = read_roles(tmp_path / "out")
    assert len(corpus.arguments) > 300
    assert again.layout == corpus.layout
    assert all(again.frames(i) == corpus.frames(i) for i in range(len(corpus)))
