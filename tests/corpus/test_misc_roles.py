import pytest

from clausewise.corpus.io import read_roles, write_roles
from clausewise.corpus.roles import Frame


def tabbed(text):
    lines = [line.strip() for line in text.strip().split("\n")]
    return "\n".join(s if s.startswith("#") else s.replace(" ", "\t") for s in lines) + "\n\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="corpus.conllu"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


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
