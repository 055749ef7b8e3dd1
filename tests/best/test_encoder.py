from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pytest

from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError, InputError
from clausewise.roles.best.classifier import KernelScorer
from clausewise.roles.best.encoder.encoder import Encoder, StoredEncoder
from clausewise.roles.best.encoder.transfer import ModelTransfer, contextual_views
from clausewise.roles.best.encoder.vector_cache import CachedEncoder
from clausewise.roles.best.kernel_ridge import Term
from clausewise.roles.best.knowledge import Views
from clausewise.roles.best.recipe import BASE
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.store import Bundle

torch = pytest.importorskip("torch", reason="needs the `encoder` extra")
transformers = pytest.importorskip("transformers", reason="needs the `encoder` extra")


def test_a_word_is_the_mean_of_its_pieces_in_two_upper_layers(name):
    sentences = [["a", "longer", "sentence", "here"], [], ["short", "one"]]
    tokeniser = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name)
    expected = []
    for words in filter(None, sentences):
        encoded = tokeniser(words, is_split_into_words=True, return_tensors="pt")
        hidden = model(**encoded, output_hidden_states=True).hidden_states
        states, word_of = (hidden[4] + hidden[5])[0].detach().numpy() / 2, encoded.word_ids()
        expected += [states[np.equal(word_of, word)].mean(axis=0) for word in range(len(words))]
    vectors = Encoder(name).vectors(Tokens.from_sentences(sentences))
    assert vectors == pytest.approx(np.array(expected), abs=0.1)


def test_every_word_gets_a_vector_however_odd_or_many(name):
    odd = ["[SEP]", "<s>", "\u200b", "two words", "x" * 5000, "_"]
    vectors = Encoder(name).vectors(Tokens.from_sentences([odd, ["word"] * 2000, ["end"]]))
    assert vectors.shape == (len(odd) + 2001, 64)
    assert vectors[-1] == pytest.approx(
        Encoder(name).vectors(Tokens.from_sentences([["end"]]))[0], abs=0.1
    )


def test_a_second_run_encodes_only_its_new_sentences(name, tmp_path, monkeypatch):
    first = CachedEncoder(name, tmp_path).vectors(Tokens.from_sentences([["a", "b"], ["c"]]))
    asked, encode = [], Encoder.vectors

    def spy(self, sentences):
        asked.extend(sentences[at] for at in range(len(sentences)))
        return encode(self, sentences)

    monkeypatch.setattr(Encoder, "vectors", spy)
    again = Tokens.from_sentences([["c"], ["a b"], ["a", "b"], ["a b"]])
    second = CachedEncoder(name, tmp_path).vectors(again)
    assert asked == [["a b"]]
    assert np.array_equal(second[[2, 3, 0]], first)


def test_new_weights_under_an_old_name_do_not_get_the_old_vectors(write_encoder, tmp_path):
    sentences = Tokens.from_sentences([["same", "words"]])
    old, new = (
        CachedEncoder(write_encoder(tmp_path / "model", seed), tmp_path / "cache").vectors(
            sentences
        )
        for seed in (1, 2)
    )
    assert not np.allclose(old, new, atol=0.1)


def test_the_fingerprint_is_the_same_at_any_precision(name, monkeypatch):
    fingerprints = set()
    for dtype in (torch.float32, torch.bfloat16):
        monkeypatch.setattr(
            "clausewise.roles.best.encoder.encoder.precision", lambda _, dtype=dtype: dtype
        )
        fingerprints.add(Encoder(name).fingerprint)
    assert len(fingerprints) == 1


@pytest.mark.parametrize(
    "tensor", ["embeddings.word_embeddings.weight", "encoder.layer.4.output.dense.weight"]
)
def test_a_model_notices_the_least_change_to_its_encoder(write_encoder, tmp_path, tensor):
    name, sentences = write_encoder(tmp_path, 0), Tokens.from_sentences([["word"]])
    stored = Bundle(Encoder(name).to_metadata(), folder="labeller")
    assert np.array_equal(
        StoredEncoder(stored, 64).vectors(sentences), Encoder(name).vectors(sentences)
    )
    model = transformers.AutoModel.from_pretrained(name)
    model.state_dict()[tensor][7, 7] *= 1.0001
    model.save_pretrained(tmp_path / "changed")
    stored.metadata["encoder"] = str(tmp_path / "changed")
    with pytest.raises(InputError, match="labeller: was trained with other weights"):
        StoredEncoder(stored, 64).vectors(sentences)


def test_a_byte_level_encoder_sees_where_words_start(write_encoder, tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *ascii_lowercase]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    name = write_encoder(tmp_path, 0)
    transformers.RobertaTokenizer(vocab=vocabulary, merges=[]).save_pretrained(name)

    def spelt(encoder):
        return ["".join(pieces[at] for at in word) for word in encoder._network.pieces(["a", "bc"])]

    stored = Bundle(Encoder(name).to_metadata())
    assert spelt(Encoder(name)) == spelt(StoredEncoder(stored, 64)) == ["Ġa", "Ġbc"]
    del stored.metadata["fingerprint"]
    format_1 = StoredEncoder(stored, 64)
    assert (
        spelt(format_1) == spelt(StoredEncoder(Bundle(format_1.to_metadata()), 64)) == ["a", "bc"]
    )


def test_a_folder_without_an_encoder_gets_a_clear_error(tmp_path):
    with pytest.raises(ClausewiseError, match="cannot load the encoder"):
        Encoder(str(tmp_path)).vectors(Tokens.from_sentences([["word"]]))


def test_views_pick_the_right_words(parsed):
    class Lengths:
        def vectors(self, sentences):
            return np.array([[len(word)] for word in sentences.words.strings()], np.float16)

    trees = parsed(
        "skipped/X/0/root",
        "in/ADP/3/case the/DET/3/det kitchen/NOUN/0/root ,/PUNCT/3/punct cleaning/VERB/3/acl",
    )
    corpus = RoleCorpus.from_frames(trees, [[], [Frame(4, "_", [(1, "x"), (2, "x")])]])
    views = contextual_views(Lengths(), Frames.of(corpus))
    assert {view: values[:, 0].tolist() for view, values in views.items()} == {
        "a:encoder": [3, 7],
        "p:encoder": [8, 8],
        "a.introducer:encoder": [2, 2],
        "phrase:encoder": [3, 4],
    }


def test_a_model_of_format_2_still_labels_through_its_transfer_network(
    name, prepared, initial, corpora, tmp_path
):
    random, gold, roles = np.random.default_rng(0), Frames.of(initial.corpus), initial.corpus.roles
    scaling, hidden, output = (
        random.normal(size=shape).astype(np.float32) for shape in [(2, 256), (257, 8), (9, 5)]
    )
    transfer = ModelTransfer(Encoder(name), scaling, hidden, output)
    knowledge, labels = replace(prepared.knowledge, transfer=transfer), sorted(set(roles.strings()))
    recipe = replace(BASE, terms=(Term(1.0, {"guess:transfer": 0.3, "phrase:encoder": 0.2}),))
    targets = np.eye(len(labels), dtype=np.float32)[roles.recode(labels)]
    scorer = KernelScorer.train(knowledge, Views(knowledge, gold), targets, labels, recipe, 0)
    old = replace(initial.labeller, roles=replace(initial.labeller.roles, scorer=scorer))
    old.save(tmp_path / "model")
    stored, dev = Labeller.load(tmp_path / "model"), corpora["de.dev"].select(np.arange(20))
    assert stored.roles.scorer.knowledge.transfer.encoder.name == name
    assert stored.label(dev).confidence == pytest.approx(old.label(dev).confidence, abs=1e-3)
