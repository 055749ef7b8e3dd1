"""Finnish PropBank, Latvian FrameNet, stand-off roles and span columns, as they are published."""

import gzip
import lzma
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import clausewise as cw
from clausewise import files
from clausewise.corpus.formats.conll.misc_roles import with_new_trees
from clausewise.corpus.roles import Layout
from clausewise.library.parsing import ParserChoice


def tabbed(text):
    lines = [line.strip() for line in text.strip().split("\n")]
    return "\n".join(s if s.startswith("#") else "\t".join(s.split()) for s in lines) + "\n\n"


def frames_of(corpus):
    return [corpus.columns.frames(sentence) for sentence in range(len(corpus))]


def phrases(corpus):
    """Each argument's sense, role and words."""
    columns = corpus.columns
    senses = columns.senses.take(columns.predicate_of).strings()
    words = (" ".join(columns.trees.form.strings(*span)) for span in columns.spans.tolist())
    return list(zip(senses, columns.roles.strings(), words, strict=True))


FINNISH = tabbed("""
    1 Hän hän PRON _ _ 2 nsubj 2:PBArg_0|3:PBArg_0|3:nsubj _
    2 haluaa haluta VERB _ _ 0 root _ PBSENSE=haluta.1
    3 tulla tulla VERB _ _ 2 xcomp 2:PBArg_1 PBSENSE=tulla.1
    4 nyt nyt ADV _ _ 3 advmod 3:PBArgM_tmp SpaceAfter=No
""")


def test_finnish_propbank(saved, tmp_path, capsys):
    corpus = cw.read(saved(FINNISH.replace("2:PBArg_1", "2:PBArg_1|3:PBArgM_neg")))
    assert "corpus.conllu:3: left out: links from a predicate to itself" in capsys.readouterr().err
    assert frames_of(corpus)[0] == [
        (1, "haluta.1", [(0, "ARG0"), (2, "ARG1")]),
        (2, "tulla.1", [(0, "ARG0"), (3, "ARGM-TMP")]),
    ]
    corpus.write(tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text() == FINNISH
    with pytest.raises(cw.InputError, match=r":4: '9:PBArgM_tmp' is not roles and word numbers"):
        cw.read(saved(FINNISH.replace("3:PBArgM", "9:PBArgM")))


def test_finnish_propbank_equals_its_conversion(shared_data):
    published = cw.read(shared_data / "formats/fipb-ud-dev.conllu.xz")
    assert frames_of(published) == frames_of(cw.read(shared_data / "roles/fi.train.conllu.xz"))


def latvian(name, *marks):
    rows = ["1 Viņš viņš PRON _ _ 2 nsubj _", "2 grib gribēt VERB _ _ 0 root _"]
    rows.append("3 iet iet VERB _ _ 2 xcomp _")
    return tabbed("\n".join([f"# sent_id = {name}", *map(" ".join, zip(rows, marks, strict=True))]))


WANTS = latvian("a", "_ _ Experiencer", "Y Desiring _", "_ _ Event")
GOES = latvian("a", "_ _ Self_mover", "_ _ _", "Y Self_motion _")
BARE = latvian("b", *["_ _ _"] * 3)


def test_latvian_copies_become_one_sentence(saved, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(files, "BLOCK_BYTES", 200)
    corpus = cw.read(saved(GOES + BARE + WANTS + GOES))
    assert frames_of(corpus) == [
        [
            (1, "gribēt.Desiring", [(0, "Experiencer"), (2, "Event")]),
            (2, "iet.Self_motion", [(0, "Self_mover")]),
        ],
        [],
    ]
    assert not capsys.readouterr().err
    corpus.write(tmp_path / "out")
    assert (tmp_path / "out").read_text() == WANTS + GOES + BARE
    assert frames_of(cw.join(saved(GOES + BARE, "iet"), saved(WANTS, "gribēt"))) == frames_of(
        corpus
    )
    assert len(cw.read(saved(GOES + GOES.replace("Self_mover", "Theme"))).roles()) == 1
    assert ":9: left out: second annotations" in capsys.readouterr().err


def test_latvian_sample_is_written_back(shared_data, tmp_path):
    path = shared_data / "formats/lv-framenet.conll2009.xz"
    cw.read(path).write(tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == lzma.decompress(path.read_bytes())


def tree(name, text="Ann sells old bread", node=""):
    words = text.split()
    rows = [
        f"{n} {word} _ {'VERB' if word == 'sells' else 'X'} _ _ {int(n > 1)} dep _ _"
        for n, word in enumerate(words, 1)
    ]
    rows[1:1] = [f"1.1 {node} _ _ _ _ _ _ _ _"] * bool(node)
    return tabbed("\n".join([f"# sent_id = {name}", f"# text = {text}", *rows]))


def marks(name, rows="1 _ _ _; 2 sell.01 A0:1|A1:4 A0:1-1|A1:3-4; 3 _ _ _; 4 _ _ _"):
    source = f"# source_sent_id = conllu http://hdl.example/1 UD_Toy/toy.conllu {name}"
    return tabbed("\n".join([source, "# text = Ann se..........", *rows.split(";")]))


HEADER = "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n"
SOLD = [("sell.01", "A0", "Ann"), ("sell.01", "A1", "old bread")]


def test_stand_off_roles_go_only_on_their_own_words(saved, capsys):
    path = saved(
        HEADER + "".join(map(marks, ["gone", "split", "other", "twice", "a"])), "a.conllup"
    )
    with pytest.raises(cw.InputError, match=r"needs its treebank toy\.conllu.*--treebank"):
        cw.read(path)
    text = tree("a") + tree("split", "Ann sells o ld bread") + tree("other", "Bo sells old bread")
    treebank = saved(gzip.compress((text + tree("twice") * 2).encode()), "elsewhere.gz")
    corpus = cw.read(path, treebank=treebank)
    assert (len(corpus), phrases(corpus)) == (1, SOLD)
    told = capsys.readouterr().err
    assert ":4: left out: sentences whose id is not once" in told
    assert ":11: left out: sentences with other words" in told

    beside = treebank.rename(treebank.with_name("toy.conllu.gz"))
    assert phrases(cw.read(path)) == SOLD
    assert [finding.line for finding in cw.check(path).findings] == [4, 11, 18, 25]
    with pytest.raises(cw.InputError, match="also an input"):
        cw.convert(path, beside, "conllu")
    with pytest.raises(cw.InputError, match="none of its sentence ids"):
        cw.read(path, treebank=saved(tree("z")))


@pytest.mark.parametrize(
    "rows",
    [
        "1 _ _ _; 1.1 _ _ _; 2 _ _ _; 3 sell.01 A0:1|A1:5 A0:1-1|A1:4-5; 4 _ _ _",
        "1 _ _ _; 1.1 _ _ _; 2 buy.01 A0:1 A0:1-1; 3 sell.01 A0:1|A2:2|A1:5 A0:1-2|A2:2-2|A1:4-5;"
        "4 _ _ _",
        "1 _ _ _; 1.1 _ _ _; 2 sell.01 A0:1|A1:4 A0:1-1|A1:3-4; 3 _ _ _; 4 _ _ _",
    ],
    ids=["counted", "marked", "not counted"],
)
def test_stand_off_numbers_may_count_empty_nodes(saved, rows):
    treebank = saved(tree("a", node="buys"))
    corpus = cw.read(saved(HEADER + marks("a", rows), "a.conllup"), treebank=treebank)
    assert frames_of(corpus) == [[(1, "sell.01", [(0, "A0"), (3, "A1")])]]
    assert phrases(corpus) == SOLD


def test_universal_propositions_2(shared_data):
    corpus = cw.read(shared_data / "formats/fi_tdt-up-dev.conllup.xz")
    assert len(corpus) == 1364
    assert ("begin.01", "A1", "Viikonlopun pyöritys") in phrases(corpus)
    roles = corpus.roles().query("sense == 'combine.01'")  # which follows an empty node
    assert {"projektiin", "multiplexingiä"} <= {*roles.form}


CONLL2012 = """#begin document (nw/a); part 001
nw/a 1 0   The  DT (TOP(S(NP*     -  - - Bo *      (ARG1*    (ARG0* (3
nw/a 1 1   man  NN         *)   man  - 1 Bo *           *)        *) 3)
nw/a 1 2   who  WP         *      -  - - Bo *           *  (R-ARG0*) -
nw/a 1 3  said VBD         *    say 01 - Bo *         (V*)        *  -
nw/a 1 4  gave VBD         *   give 08 - Bo (X)  (C-ARG1*       (V*  -
nw/a 1 5    up  RP         *      -  - - Bo *           *)        *) -
nw/a 1 6 -RRB- SYM        *))     -  - - Bo *           *         *  -

nw/a 1 0    Hi  UH    (TOP*)      -  - - -  *  -

#end document
"""
CONLL2005 = """The DT (S* - - (ARG1* (ARG0*
man NN * - - *ARG1) *)
who WP * - - * (R-ARG0*)
said VBD * 01 say (V*) *
gave VBD * 08 give (C-ARG1* (V*
up RP * - - *) *)
# # *) - - * *

Hi UH (S*) - -
"""
SAID = [
    ("say.01", "ARG1", "The man"),
    ("say.01", "C-ARG1", "gave up"),
    ("give.08", "ARG0", "The man"),
    ("give.08", "R-ARG0", "who"),
]


def without_columns(text, *unwanted):
    rows = (line.split() for line in text.split("\n") if not line.startswith(("#b", "#e")))
    cut = ([c for at, c in enumerate(row) if not {at, at - len(row)} & {*unwanted}] for row in rows)
    return "\n".join(map(" ".join, cut))


PROPBANK = without_columns(CONLL2012, 8, 9, 10, -1).replace(" 01", " say.01")
PROPBANK = PROPBANK.replace(" 08", " give.08")


@pytest.mark.parametrize(
    "change", [str, lambda t: "\ufeff\n" + t.replace("\n", " \r\n"), lambda t: t.replace(" ", "\t")]
)
@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (CONLL2012, Layout.CONLL2012),
        (without_columns(CONLL2012, -1), Layout.CONLL2012),
        (PROPBANK, Layout.PROPBANK),
        (CONLL2005, Layout.CONLL2005),
        (without_columns(CONLL2005, 1, 2), Layout.CONLL2005),
    ],
)
def test_span_columns(saved, tmp_path, text, layout, change):
    corpus = cw.read(saved(change(text)))
    corpus.write(tmp_path / "same")
    corpus.write(tmp_path / "a.parquet")
    corpus.write(tmp_path / "a.conllu")
    assert corpus.columns.layout == cw.read(tmp_path / "same").columns.layout == layout
    for one in (corpus, *(cw.read(tmp_path / name) for name in ("same", "a.parquet", "a.conllu"))):
        assert (phrases(one), one.columns.trees.lengths.tolist()) == (SAID, [7, 1])
        assert one.columns.predicate_spans.tolist() == [[3, 4], [4, 6]]
        assert one.columns.guessed_heads


def test_conll2012_is_written_back_with_all_its_columns(saved, tmp_path, capsys):
    corpus = cw.read(saved(CONLL2012))
    assert corpus.columns.trees[0].forms[-1] == ")"
    corpus.write(tmp_path / "out.conll2012")
    assert (tmp_path / "out.conll2012").read_text().split() == CONLL2012.split()
    assert not capsys.readouterr().err


def test_the_masked_sample_is_written_back(shared_data, tmp_path):
    path = shared_data / "formats/propbank-release.gold_skel.xz"
    text, corpus = lzma.decompress(path.read_bytes()).decode(), cw.read(path)
    assert len(corpus.columns.predicates) == text.count("(V*")
    assert len(corpus.columns.arguments) == text.count("ARG")
    corpus.write(tmp_path / "out")
    assert (tmp_path / "out").read_text().split() == text.split()


TREES = tabbed("""
    1 The _ X _ _ 2 det _ _
    2 man _ X _ _ 5 nsubj _ _
    3 who _ X _ _ 4 nsubj _ _
    4 said _ X _ _ 2 acl _ _
    5 gave _ X _ _ 0 root _ _
    6 up _ X _ _ 5 compound _ _
    7 # _ X _ _ 5 punct _ _

    1 Hi _ X _ _ 0 root _ _
""")


def test_trees_give_spans_their_heads(saved):
    trees = cw.read(saved(TREES, "trees")).columns.trees
    parsed = with_new_trees(cw.read(saved(CONLL2005)).columns, trees)
    assert (parsed.arguments.tolist(), phrases(cw.Corpus(parsed))) == ([1, 4, 1, 2], SAID)
    assert not parsed.guessed_heads
    others = replace(trees, head=np.array([-1, 0, 0, 0, 5, 0, 0, -1], np.int32))
    assert with_new_trees(parsed, others).arguments.tolist() == [1, 4, 1, 2]


def test_props_alone_take_their_words_from_a_treebank(saved):
    path = saved(without_columns(CONLL2005, 0, 1, 2, 3), "props")
    with pytest.raises(cw.InputError, match=r"masked.*--treebank"):
        ParserChoice().require(path, cw.read(path).columns)
    corpus = cw.read(path, treebank=saved(TREES))
    assert phrases(corpus) == [(sense[:-3], role, words) for sense, role, words in SAID]
    assert corpus.columns.arguments.tolist() == [1, 4, 1, 2]
    with pytest.raises(cw.InputError, match="props:9: the sentence has 1 words, but 7"):
        cw.read(path, treebank=saved((TREES.split("\n\n")[0] + "\n\n") * 2))


def test_props_with_no_predicates_are_read(saved):
    corpus = cw.read(saved("-\n-\n\n-\n\n", "props")).columns
    assert (corpus.layout, corpus.trees.lengths.tolist()) == ("props", [2, 1])
    assert not len(corpus.predicates)


def test_nested_spans_are_read_and_cut_when_written(saved, tmp_path, capsys):
    corpus = cw.read(saved("a - (A0*\nb - (A1*)\nc - *)\nd go (V*)\n"))
    assert phrases(corpus) == [("go", "A0", "a b c"), ("go", "A1", "b")]
    corpus.write(tmp_path / "out")
    assert phrases(cw.read(tmp_path / "out")) == [("go", "A0", "a"), ("go", "A1", "b")]
    assert "spans that overlap or miss their head (1)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("*ARG1) *)", "* *)", 1, "no partner"),
        ("(R-ARG0*)", "*)", 3, "no partner"),
        ("* (R-ARG0*)", "*", 3, "1 role columns, but the sentence has 2"),
        ("(R-ARG0*)", "R-ARG0", 3, "is not `\\(ROLE"),
        ("(V*) *\ngave VBD * 08 give (C-ARG1* (V*", "* (V*)\ngave VBD * 08 give (V* (A*", 4, "`V`"),
    ],
)
def test_faults_in_span_columns(saved, old, new, line, cause):
    with pytest.raises(cw.InputError, match=cause) as caught:
        cw.read(saved(CONLL2005.replace(old, new)))
    assert caught.value.line == line
    assert line in [
        one.line for one in cw.check(caught.value.path).findings if one.level == "error"
    ]


@pytest.mark.parametrize("name", ["roles.conllup", "roles.conllu", "roles.txt.gz"])
def test_a_stand_off_treebank_is_an_input_whatever_the_names(saved, clausewise, name):
    text = ("\ufeff" + HEADER + marks("a")).encode()
    path = saved(gzip.compress(text) if name.endswith(".gz") else text, name)
    treebank = saved(tree("a"), "toy.conllu")
    with pytest.raises(cw.InputError, match="also an input"):
        cw.read(path).write(treebank)
    assert "also an input" in clausewise("language-model", path, "-o", treebank).stderr
    assert treebank.read_text() == tree("a")
    cw.convert(path, fast := path.with_name(f"{name}.parquet"))
    assert phrases(cw.read(fast)) == SOLD


def test_a_corpus_without_trees_or_words_is_told_what_it_needs(saved, capsys):
    bare = saved(tabbed("1 Ann _ _ _ _ _ _ _ _ _ A0\n2 left _ _ _ _ _ _ _ _ leave.01 V"), "bare")
    with pytest.raises(cw.InputError, match=r"bare:1: its words have no heads; give --parser"):
        cw.train(bare)
    cw.convert(bare, masked := bare.with_name("gold.props"))
    assert "each gets its one word" in capsys.readouterr().err
    with pytest.raises(cw.InputError, match="its words are masked"):
        cw.train(masked)
    with pytest.raises(cw.InputError, match=r"write the suffix as \.gz"):
        cw.convert(bare, bare.with_name("gold.jsonl.GZ"))


ONE_SENTENCE = {
    "up-english": ("_ _ _ A0", "_ _ go.01 V"),
    "conllu-misc": ("_ SrlRole=2:A0", "_ SrlSense=go.01"),
    "finnish": ("2:PBArg_0 _", "_ PBSENSE=go.1"),
    "argtem": ("_ ArgTem=arg0:agt", "_ _"),
    "functor": ("_ Functor=2:ACT", "_ Functor=0:PRED"),
}


def goes(first, second):
    return tabbed(f"1 Ann Ann NOUN _ _ 2 nsubj {first}\n2 goes go VERB _ _ 0 root {second}")


@pytest.mark.parametrize("layouts", [*permutations(ONE_SENTENCE, 2)], ids="+".join)
def test_appending_another_layout_loses_no_roles_unnoticed(saved, layouts):
    first, second = (goes(*ONE_SENTENCE[layout]) for layout in layouts)
    assert len(cw.read(saved(first * 2)).roles()) == 2
    with pytest.raises(cw.InputError, match="keep them in two files"):
        cw.read(saved(first + second * 2))


def test_roles_may_be_laid_over_a_treebank_that_has_its_own(saved):
    text = goes("_ ArgTem=arg0:agt _ A0", "_ _ go.01 V") + goes("_ ArgTem=arg0:agt _", "_ _ _")
    assert list(cw.read(saved(text)).roles().role) == ["A0"]


def test_no_treebank_lies_beside_standard_input(saved, clausewise):
    treebank = saved(tree("a"), "toy.conllu")
    command = "roles", "convert", "-", "-o", treebank
    result = clausewise(*command, stdin=HEADER + marks("a"), cwd=treebank.parent)
    assert "--treebank FILE" in result.stderr and treebank.read_text() == tree("a")
