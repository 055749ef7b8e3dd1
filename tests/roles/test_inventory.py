import codecs
import gzip

import numpy as np
import pytest

from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.errors import InputError
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.inventory_files import read_inventory
from clausewise.roles.labeller.pipeline import Labeller, train_labeller

CLAUSE = "we/PRON/2/nsubj {}/VERB/0/root it/PRON/2/obj now/ADV/2/advmod"
TABLE = """lemma\tframe\troles
# a comment
buy\tBuying\tBuyer Goods
see\tSeeing\tViewer
see\tSeeing\tSight

purchase\tBuying
watch\tArriving\tTheme
watch\tSeeing
sing\tSinging\tSinger, Song
"""
FRAME_FILE = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset>
  <predicate lemma="give">
    <roleset id="give.01">
      <aliases><alias pos="v">give</alias><alias pos="n">gift</alias></aliases>
      <roles><role n="0"/><role n="1"/><role n="m" f="loc"/></roles>
    </roleset>
  </predicate>
  <predicate lemma="give_in">
    <roleset id="give_in.09"><roles><role n="1"/></roles></roleset>
  </predicate>
</frameset>
"""


@pytest.fixture(scope="module")
def clauses(trees_of):
    def corpus(*frames):
        """A clause for each `lemma.Frame` and the roles of its three arguments."""
        trees = trees_of(*(CLAUSE.format(sense.partition(".")[0]) for sense, *_ in frames))
        cells = [
            [Frame(1, one, list(zip((0, 2, 3), roles, strict=True)))] for one, *roles in frames
        ]
        return RoleCorpus.from_frames(trees, cells)

    return corpus


@pytest.fixture(scope="module")
def corpus(clauses):
    frames = [("buy.Buying", "Buyer", "Goods", "Time"), ("see.Seeing", "Viewer", "Sight", "Time")]
    return clauses(*frames * 5)


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("given", ["arguments", "predicates", "nothing"])
def test_unseen_lemmas_get_their_frames_and_its_roles(clauses, corpus, tmp_path, given):
    inventory = read_inventory(written(tmp_path / "frames.tsv", TABLE), corpus)
    train_labeller(corpus).with_inventory(inventory).save(tmp_path / "model")
    wanted = clauses(
        ("purchase.Buying", "Buyer", "Goods", "Time"), ("watch.Seeing", "Viewer", "Sight", "Time")
    )
    found = Labeller.load(tmp_path / "model").label(wanted, given).corpus
    assert [found.frames(0), found.frames(1)] == [wanted.frames(0), wanted.frames(1)]


def test_roles_that_the_corpus_lacks_go_only_to_their_own_frame(clauses, corpus, tmp_path):
    inventory = read_inventory(written(tmp_path / "frames.tsv", TABLE), corpus)
    free = train_labeller(corpus)
    text = clauses(("sing._", *"???"), ("unlisted._", *"???"))
    limited = free.with_inventory(inventory).label(text, "arguments")
    assert set(limited.corpus.roles.strings()[:3]) <= {"Singer", "Song", "Time"}
    unlimited = free.label(text, "arguments")
    assert limited.corpus.frames(1) == unlimited.corpus.frames(1)
    assert np.allclose(limited.confidence[3:], unlimited.confidence[3:], atol=1e-5)
    nothing = RoleCorpus.unlabelled(text.trees.select([]))
    assert not len(free.with_inventory(inventory).label(nothing).confidence)


def test_a_frame_with_too_few_roles_takes_no_others(clauses, corpus):
    everything = frozenset(corpus.roles.strings())
    inventory = FrameInventory({}, {"buy.Buying": ["Goods"], "see.Seeing": []}, everything)
    labeller = train_labeller(corpus).with_inventory(inventory)
    text = clauses(("buy._", *"???"), ("see._", *"???"))
    assert labeller.label(text, "arguments").corpus.roles.strings()[:3] == ["Goods"] * 3
    assert labeller.label(text, "predicates").corpus.roles.strings() == ["Goods"]


def test_a_table_may_be_saved_in_any_way(corpus, tmp_path):
    clean = read_inventory(written(tmp_path / "frames.tsv", TABLE), corpus)
    for separator in ",", " ", ";":
        text = TABLE.replace("\t", separator).replace("\n", "\r\n")
        (tmp_path / "saved.gz").write_bytes(gzip.compress(codecs.BOM_UTF8 + text.encode()))
        assert read_inventory(tmp_path / "saved.gz", corpus) == clean


@pytest.mark.parametrize("names", [("ARG0", "R-ARG1", "ARGM-TMP"), ("A0", "arg1-pat", "AM-TMP")])
def test_frame_files_are_read_in_the_corpus_spelling(clauses, tmp_path, capsys, names):
    corpus = clauses(("give.01", *names))
    wanted = FrameInventory(
        {"give": ["give.01"], "gift": ["give.01"], "give_in": ["give_in.09"]},
        {"give.01": list(names[:2]), "give_in.09": [names[1]]},
        frozenset(names[:2]),
    )
    assert read_inventory(written(tmp_path / "give.xml", "\n" + FRAME_FILE), corpus) == wanted
    written(tmp_path / "broken.xml", "<frameset>\n</predicate>")
    assert read_inventory(tmp_path, corpus) == wanted
    assert "broken.xml:2" in capsys.readouterr().err


def test_labels_that_the_inventory_rules_out_are_pointed_out(corpus, tmp_path, capsys):
    read_inventory(written(tmp_path / "f", "buy Buying Buyer\nsell Selling Goods"), corpus)
    assert "5 of the corpus's 30 arguments, such as Goods of buy.Buying" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("buy\tBuying\nsee\n", "frames:2: expected a lemma"),
        ("\n", "has no frames"),
        ("<frameset>\n<roleset>\n</frameset>", "frames:3: is not well-formed"),
        (FRAME_FILE, "none of the corpus's senses"),
        ("buy Buying A0 A1", "none of the corpus's roles"),
    ],
)
def test_a_bad_inventory_is_refused(corpus, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_inventory(written(tmp_path / "frames", text), corpus)
