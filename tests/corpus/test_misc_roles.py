import lzma
import random
from dataclasses import replace

import conllu
import pytest

from clausewise.corpus.formats.conll.misc_roles import (
    MISC_ATTRIBUTES,
    annotated_sentences,
    with_new_trees,
)
from clausewise.corpus.formats.io import read_roles, write_roles
from clausewise.corpus.roles import Frame, Layout, RoleCorpus
from clausewise.corpus.sentence import Sentence, attribute
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError

PUBLIC_FILES = ["ud-spanish-argtem", "ud-czech-functors"]


def tabbed(text):
    lines = [line.strip() for line in text.strip().split("\n")]
    return "\n".join(s if s.startswith("#") else s.replace(" ", "\t") for s in lines) + "\n\n"


def test_argtem_goes_to_the_verb_or_copula(saved, tmp_path):
    text = tabbed("""
        1 Dice decir VERB _ _ 0 root _ _
        2 hoy hoy ADV _ _ 1 advmod _ SpaceAfter=No|ArgTem=argM:tmp
        3 Ana Ana PROPN _ _ 5 nsubj _ ArgTem=arg1:tem
        4 es ser AUX _ _ 5 cop _ _
        5 alta alto ADJ _ _ 1 ccomp _ ArgTem=arg2:atr
    """)
    corpus = read_roles(saved(text))
    assert corpus.frames(0) == [
        Frame(0, "decir", [(1, "argM:tmp")]),
        Frame(3, "ser", [(2, "arg1:tem"), (4, "arg2:atr")]),
    ]
    write_roles(tmp_path / "out", corpus)
    assert (tmp_path / "out").read_text() == text


def test_functors_of_verbs_are_roles(saved, tmp_path):
    text = tabbed("""
        1 Jan Jan PROPN _ _ 2 nsubj _ Functor=2:ACT,8:ACT
        2 řekl říci VERB _ _ 0 root _ Functor=0:PRED
        3 jste být AUX _ _ 6 cop _ Functor=6:EFF
        4 oba oba NUM _ _ 6 nsubj _ Functor=6:ACT.cop
        5 velkém velký ADJ _ _ 6 amod _ Functor=6:RSTR
        6 světě svět NOUN _ _ 2 ccomp _ Functor=2:LOC
        7 a a CCONJ _ _ 8 cc _ Functor=8:CONJ
        8 šel jít VERB _ _ 2 conj _ Functor=2:PRED
    """)
    corpus = read_roles(saved(text))
    assert corpus.frames(0) == [
        Frame(1, "říci", [(0, "ACT"), (2, "EFF")]),
        Frame(2, "být", [(3, "ACT.cop"), (5, "LOC")]),
        Frame(7, "jít", [(0, "ACT")]),
    ]
    write_roles(tmp_path / "out", corpus)
    assert (tmp_path / "out").read_text() == text


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        (
            """1 Dice decir VERB _ _ 0 root _ _
            2 Ana Ana PROPN _ _ 4 nsubj _ ArgTem=arg1:tem|Entity=(e1)
            3 está estar AUX _ _ 4 cop _ ArgTem=arg1:pat|SpaceAfter=No
            4 aquí aquí ADV _ _ 1 ccomp _ ArgTem=arg2:loc""",
            [(0, "decir", [(2, "arg1:pat")]), (2, "estar", [(1, "arg1:tem"), (3, "arg2:loc")])],
        ),
        (
            """1 Ser ser AUX _ _ 2 cop _ ArgTem=arg1:tem
            2 rico rico ADJ _ _ 4 csubj _ ArgTem=arg2:atr
            3 es ser AUX _ _ 4 cop _ ArgTem=arg1:pat
            4 raro raro ADJ _ _ 0 root _ ArgTem=arg2:atr""",
            [(0, "ser", [(1, "arg2:atr")]), (2, "ser", [(0, "arg1:tem"), (3, "arg2:atr")])],
        ),
        (
            """1 Eso eso PRON _ _ 5 nsubj _ ArgTem=arg1:tem
            2 es ser AUX _ _ 5 cop _ _
            3 haber haber AUX _ _ 5 aux _ _
            4 Ana Ana PROPN _ _ 5 nsubj _ ArgTem=arg0:agt,arg0:agt
            5 mentido mentir VERB _ VerbForm=Part 0 root _ ArgTem=arg2:atr""",
            [(1, "ser", [(0, "arg1:tem"), (4, "arg2:atr")]), (4, "mentir", [(3, "arg0:agt")])],
        ),
        (
            """1 Petře Petr PROPN _ _ 4 vocative _ Functor=4:VOCAT
            2 ano ano PART _ _ 4 discourse _ Functor=4:PARTL
            3 asi asi PART _ _ 4 advmod _ Functor=4:MOD
            4 znáš znát VERB _ _ 0 root _ Functor=0:PRED
            5 muže muž NOUN _ _ 4 obj _ Functor=4:PAT
            6 který který DET _ _ 7 nsubj _ Functor=7:ACT
            7 spí spát VERB _ _ 5 acl:relcl _ Functor=5:RSTR
            8 myslím myslet VERB _ _ 4 parataxis _ Functor=4:PAR""",
            [(3, "znát", [(4, "PAT")]), (6, "spát", [(5, "ACT")])],
        ),
        (
            """1 Ana Ana PROPN _ _ 2 nsubj _ ArgTemOf=2,3|ArgTem=arg0:agt,arg1:tem
            2 quiere querer VERB _ _ 0 root _ ArgTemSense=querer.a1
            3 ir ir VERB _ _ 2 xcomp _ ArgTem=arg1:pat|ArgTemOf=0
            4 llueve llover VERB _ _ 2 parataxis _ ArgTemSense=llover""",
            [
                (1, "querer.a1", [(0, "arg0:agt")]),
                (2, "ir", [(0, "arg1:tem")]),
                (3, "llover", []),
            ],
        ),
    ],
    ids=["embedded copula", "two copulas", "predicate clause", "other functors", "stated"],
)
def test_worked_examples(saved, tmp_path, text, frames):
    corpus = read_roles(saved(tabbed(text)))
    assert corpus.frames(0) == frames
    write_roles(tmp_path / "out", corpus)
    assert (tmp_path / "out").read_text() == tabbed(text)


@pytest.mark.parametrize(
    "cell",
    ["ArgTem=a|ArgTemOf=3", "ArgTem=a|ArgTemOf=1,1", "ArgTem=a|ArgTemOf=x", "Functor=3:ACT"],
)
def test_a_predicate_outside_the_sentence_is_refused(saved, cell):
    with pytest.raises(InputError, match="word number of this sentence") as caught:
        read_roles(saved(tabbed(f"1 a a VERB _ _ 0 root _ _\n2 b b NOUN _ _ 1 obj _ {cell}")))
    assert caught.value.line == 2


def random_tree(chance, misc):
    size = len(misc)
    order = chance.sample(range(size), size)
    heads = {word: chance.choice(order[:at] or [-1]) for at, word in enumerate(order)}
    relations = ["cop", "cop", "nsubj", "nsubj:outer", "obj", "conj", "ccomp", "punct"]
    return Sentence(
        forms=["w"] * size,
        lemmas=chance.choices(["ser", "ir", ",", "a|b c"], k=size),
        upos=chance.choices(["VERB", "AUX", "NOUN", "ADJ"], k=size),
        xpos=["_"] * size,
        feats=chance.choices(["_", "VerbForm=Part"], k=size),
        heads=[heads[word] for word in range(size)],
        deprels=chance.choices(relations, k=size),
        misc=misc,
    )


def random_frames(chance, sentence):
    def some_words():
        return sorted(chance.sample(range(len(sentence)), chance.randint(0, min(3, len(sentence)))))

    roles = ["arg2:atr", "arg1:pat", "ACT", "ACT.cop", "RSTR", "a,b|c=d %20"]
    return [
        Frame(
            predicate,
            chance.choice([sentence.lemmas[predicate], "go.01"]),
            [(word, chance.choice(roles)) for word in some_words()],
        )
        for predicate in some_words()
    ]


def random_misc(chance, size, layout):
    name = MISC_ATTRIBUTES[layout]
    entries = ["arg0:agt", "arg2:atr"] if name == "ArgTem" else ["1:PAT", "0:PRED", f"{size}:ACT"]
    cells = ["_", "SpaceAfter=No", *(f"{name}={entry}|Gloss=x" for entry in entries)]
    return chance.choices(cells, k=size)


def all_frames(corpus):
    return [corpus.frames(sentence) for sentence in range(len(corpus))]


def written_and_read(path, corpus):
    write_roles(path, corpus)
    assert {line.count("\t") for line in path.read_text().splitlines() if line[:1].isdigit()} == {9}
    return read_roles(path)


@pytest.mark.parametrize("layout", MISC_ATTRIBUTES)
def test_any_roles_on_any_trees_are_read_as_written(tmp_path, layout):
    chance, path = random.Random(0), tmp_path / "out.conllu"
    sizes = [chance.randint(1, 8) for _ in range(500)]
    sentences = [random_tree(chance, random_misc(chance, size, layout)) for size in sizes]
    frames = [random_frames(chance, sentence) for sentence in sentences]
    labelled = RoleCorpus.from_frames(Treebank.from_sentences(sentences), frames, layout)
    corpus = written_and_read(path, labelled)
    assert all_frames(corpus) == frames
    assert [len(words) for words in conllu.parse(path.read_text())] == sizes
    for glosses in zip(labelled.trees.misc.strings(), corpus.trees.misc.strings(), strict=True):
        assert attribute(glosses[0], "Gloss") == attribute(glosses[1], "Gloss")

    trees = Treebank.from_sentences(random_tree(chance, s.misc) for s in corpus.trees)
    assert all_frames(written_and_read(path, replace(corpus, trees=trees))) == frames
    assert all_frames(written_and_read(path, with_new_trees(corpus, trees))) == frames


@pytest.mark.parametrize("layout", MISC_ATTRIBUTES)
def test_a_lone_predicate_is_kept(tmp_path, layout):
    trees = Treebank.from_sentences([random_tree(random.Random(0), ["_"])])
    corpus = RoleCorpus.from_frames(trees, [[Frame(0, "llover", [])]], layout)
    assert written_and_read(tmp_path / "out", corpus).frames(0) == [(0, "llover", [])]


@pytest.mark.parametrize("name", PUBLIC_FILES)
def test_public_files_keep_their_bytes_and_their_entries(shared_data, tmp_path, name):
    path, out = shared_data / "formats" / f"{name}.conllu.xz", tmp_path / "out"
    corpus, chance = read_roles(path), random.Random(0)
    assert (corpus.arguments != corpus.predicates[corpus.predicate_of]).all()
    assert {"PRED", "RSTR", "PARTL", "PAR", "DENOM"}.isdisjoint(corpus.roles.strings())
    write_roles(out, corpus)
    assert out.read_bytes() == lzma.decompress(path.read_bytes())

    trees = Treebank.from_sentences(random_tree(chance, s.misc) for s in corpus.trees)
    reparsed = written_and_read(out, with_new_trees(corpus, trees))
    assert all_frames(reparsed) == all_frames(corpus)
    key = MISC_ATTRIBUTES[corpus.layout]
    for old, new in zip(corpus.trees.misc.strings(), reparsed.trees.misc.strings(), strict=True):
        assert attribute(old, key) == attribute(new, key)
    restored = with_new_trees(reparsed, replace(corpus.trees, misc=reparsed.trees.misc))
    assert restored.trees.misc.strings() == corpus.trees.misc.strings()


def test_a_sentence_without_any_functor_was_not_annotated(saved):
    text = tabbed("""
        1 Jan Jan PROPN _ _ 2 nsubj _ _
        2 spí spát VERB _ _ 0 root _ _

        1 Prší pršet VERB _ _ 0 root _ Functor=0:PRED

        # empty_line
    """)
    corpus = read_roles(saved(text))
    assert annotated_sentences(corpus).tolist() == [False, True, False]
    assert annotated_sentences(replace(corpus, layout=Layout.ARGTEM)).all()
