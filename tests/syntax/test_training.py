from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_treebank, write_roles
from clausewise.corpus.repeats import seen_by_parser
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.evaluation.attachment import attachment_scores
from clausewise.syntax.fast.tagset import UNLABELLED, learn_tagset
from clausewise.syntax.fast.training import train_parser
from clausewise.syntax.fast.vectors import learn_vectors
from clausewise.syntax.loading import load_parser, save_parser


def test_learns_the_planted_grammar(toy_trees, toy_settings, tmp_path):
    save_parser(tmp_path / "parser", train_parser(toy_trees(300, 1), [], toy_settings))
    gold = toy_trees(40, 2)
    found = load_parser(tmp_path / "parser").parse([sentence.text() for sentence in gold])
    assert list(found) == list(gold)


def test_the_seed_fixes_the_bytes_whatever_the_threads(toy_trees, toy_settings, tmp_path):
    import torch

    def model_files(threads, seed):
        torch.set_num_threads(threads)
        settings = replace(toy_settings, max_passes=2, seed=seed)
        save_parser(tmp_path / "parser", train_parser(toy_trees(50, 1), ["Der Hund."], settings))
        assert torch.get_num_threads() == threads
        return {path.name: path.read_bytes() for path in (tmp_path / "parser").iterdir()}

    assert model_files(2, seed=1) == model_files(1, seed=1) != model_files(1, seed=2)


def test_numpy_network_agrees_with_pytorch(toy_settings):
    import torch

    from clausewise.syntax.fast.fitting import ParserModule

    torch.manual_seed(1)
    module = ParserModule(
        20, {"relations": 5, "upos": 4, "morphology": 6, "xpos": 3}, toy_settings
    ).eval()
    module.requires_grad_(False)
    for weights in module.parameters():
        weights.normal_(std=0.4)
    lengths = np.array([40, 7, 7, 1])
    present = np.arange(40) < lengths[:, None]
    spellings, vectors = torch.randint(20, (40, 4, 9)), torch.randn(40, 4, 8)
    states = module.encode(module.embed(spellings, vectors), torch.from_numpy(lengths))

    network = module.to_network()
    inputs = network.embed(*(x.numpy().swapaxes(0, 1)[present] for x in (spellings, vectors)))
    arcs = network.arc_scores(network.encode(inputs, present), present)
    pairs = present[:, :, None] & present[:, None, :]
    assert arcs[pairs] == pytest.approx(module.arc_scores(states).numpy()[pairs], abs=0.01)
    scores = network.score(inputs, lengths)
    heads = np.zeros(present.shape, np.int64)
    heads[present] = scores.heads
    for name, expected in module.class_scores(states, torch.from_numpy(heads)).items():
        assert getattr(scores, name) == pytest.approx(expected.numpy()[present], abs=0.01)


def test_one_tree_is_enough(toy_trees, toy_settings):
    gold = toy_trees(1, 1)
    parser = train_parser(gold, [], replace(toy_settings, max_passes=80))
    assert attachment_scores(gold, parser.reparse(gold))["LAS"] == 100


def test_learns_from_conll_2009_which_has_no_spacing(toy_trees, toy_settings, tmp_path):
    write_roles(tmp_path / "train.txt", RoleCorpus.unlabelled(toy_trees(300, 1), Layout.CONLL2009))
    parser = train_parser(read_treebank(tmp_path / "train.txt", "gold"), [], toy_settings)
    (tree,) = parser.parse(["Der Hund sucht Dr. Berg."])
    assert tree.forms == ["Der", "Hund", "sucht", "Dr.", "Berg", "."]
    assert tree.heads == [1, 2, -1, 4, 2, 2]


def test_nothing_to_learn_from(toy_settings):
    with pytest.raises(ClausewiseError, match="no tree"):
        train_parser(Treebank.from_sentences([]), [], toy_settings)


def test_gaps_in_annotation_are_not_labels(toy_trees):
    full = toy_trees(30, 1)
    blank = Column.constant("_", len(full.head))
    trees = Treebank.concatenate([full, replace(full, feats=blank, xpos=blank)])
    _, classes = learn_tagset(trees)
    for name in ("morphology", "xpos"):
        assert (classes[name] == UNLABELLED).tolist() == (trees.sentence_of >= 30).tolist()


def test_vectors_group_words_by_their_neighbours():
    frames = {"the {} sleeps": ["cat", "horse", "mouse"], "we {} it": ["like", "need", "want"]}
    lines = [frame.format(word).split() for frame, words in frames.items() for word in words]
    vectors = learn_vectors(Tokens.from_sentences(lines * 2), size=6, seed=1)
    cat, horse, like, compound, unknown = vectors.lookup(["cat", "Horse", "like", "seahorse", "q"])
    assert cat @ horse > 2 * abs(cat @ like)
    assert compound.tolist() == horse.tolist()
    assert not unknown.any()
    assert not vectors.lookup(["sneed", "unlike"]).any()  # too little is left to be a compound


def test_the_large_tables_are_stored_small_and_exactly(toy_trees, toy_settings, tmp_path):
    before = train_parser(toy_trees(20, 1), settings=replace(toy_settings, spelling_size=96))
    save_parser(tmp_path / "parser", before)
    ours, stored = before.analyser, load_parser(tmp_path / "parser").analyser
    embeddings = ours.network.weights["spellings.weight"]
    assert np.array_equal(stored.network.weights["spellings.weight"], embeddings)
    assert np.array_equal(stored.vectors.table, ours.vectors.table)
    assert (tmp_path / "parser/analyser.embeddings.levels.npy").stat().st_size < embeddings.size


def test_a_parser_marks_its_training_sentences_but_not_those_held_back(
    toy_trees, toy_settings, monkeypatch, capsys
):
    monkeypatch.setattr("clausewise.syntax.fast.training.LARGE_TREEBANK_WORDS", 0)
    trees = toy_trees(450, 1)
    parser = train_parser(trees, [], replace(toy_settings, max_passes=1))
    texts = [sentence.text() for sentence in trees]
    held_back = [text in texts[400:425] for text in texts]
    assert (~seen_by_parser(parser.reparse(trees))).tolist() == held_back
    assert f"on {sum(held_back)} trees that were held back" in capsys.readouterr().err
