import pytest

from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.roles.labeller.pipeline import Labeller, train_labeller

PLAIN = "{}/VERB/0/root it/PRON/1/obj"
PHRASAL = PLAIN + " {}/ADP/1/compound:prt"


@pytest.mark.parametrize(
    ("seen", "unseen"),
    [("give_up", "find_out"), ("give-up", "find-out"), ("upgive", "outfind"), ("give", "find")],
)
def test_a_phrasal_verb_is_named_as_the_corpus_names_them(trees_of, tmp_path, seen, unseen):
    trees = trees_of(PHRASAL.format("give", "up"), PLAIN.format("give"), PLAIN.format("find"))
    senses = [f"{seen}.07", "give.01", "find.01"]
    corpus = RoleCorpus.from_frames(trees, [[Frame(0, sense, [(1, "A1")])] for sense in senses])
    train_labeller(RoleCorpus.concatenate([corpus] * 3)).save(tmp_path / "model")
    misparsed = "give/VERB/0/root up/ADP/3/case jobs/NOUN/1/obl"
    texts = PHRASAL.format("give", "up"), PHRASAL.format("find", "out"), PLAIN.format("give")
    text = RoleCorpus.from_frames(trees_of(*texts, misparsed), [[Frame(0, "_", [])]] * 4)
    chosen = Labeller.load(tmp_path / "model").label(text, "predicates").corpus.senses.strings()
    assert chosen[:3] == [f"{seen}.07", f"{unseen}.01", "give.01"]
    assert chosen[3].startswith(f"{seen}.")
