from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise.cache import Cache, Work
from clausewise.corpus.formats.io import read_roles, write_roles
from clausewise.corpus.repeats import SEEN_BY_PARSER
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.role_scores import score_roles
from clausewise.files import sha256_of
from clausewise.library.english import PROPBANK
from clausewise.roles import methods
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.bootstrap.mapping import StatedMapping, Statement
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.methods import TargetLanguage
from clausewise.roles.sampling import draw_sample

pytest.importorskip("torch", reason="needs the `encoder` extra")


@pytest.fixture(scope="module")
def other_scheme(corpora):
    """A source corpus in the target's language, since a random encoder relates no two."""
    corpus = draw_sample(corpora["de.train"], 1500, 2, 0)
    return replace(corpus, roles=corpus.roles.map("source-{}".format))


@pytest.fixture(scope="module")
def dev(corpora):
    return corpora["de.dev"].select(np.arange(100))


@pytest.fixture(scope="module")
def trainer(name, other_scheme):
    from clausewise.roles.best.encoder import method

    source = Work.done(other_scheme)
    with pytest.MonkeyPatch.context() as patch:  # So small a source needs smaller steps.
        patch.setattr(method, "_SOURCE", method._SOURCE._replace(batch_words=100))
        return methods.with_encoder(methods.open_encoder(name), source, TargetLanguage(150), 0)


@pytest.fixture(scope="module")
def labeller(trainer, initial):
    return trainer(initial)


def f1(labeller, gold):
    return score_roles(gold, labeller.label(gold, "predicates").corpus).arguments.f1


def supervised(corpus):
    return SupervisedModel(train_labeller(corpus), corpus)


def test_with_no_bitext_it_beats_the_labels_alone(labeller, initial, dev):
    assert f1(labeller, dev) > f1(initial.labeller, dev)


@pytest.mark.parametrize("given", ["nothing", "predicates", "arguments"])
def test_a_stored_model_labels_as_the_fresh_one(labeller, dev, given, tmp_path):
    labeller.save(tmp_path / "model")
    few = dev.select(np.arange(20))
    fresh, stored = (one.label(few, given) for one in (labeller, Labeller.load(tmp_path / "model")))
    assert stored.corpus.roles.strings() == fresh.corpus.roles.strings()
    assert stored.corpus.senses.strings() == fresh.corpus.senses.strings()
    assert stored.confidence == pytest.approx(fresh.confidence, abs=0.02)


@pytest.mark.parametrize("part", ["network", "kernel"])
def test_a_model_with_an_array_of_the_wrong_shape_is_refused(labeller, part):
    bundle = labeller.to_bundle()
    arrays = bundle.parts["experts"].parts[part].arrays
    last = max(arrays)
    arrays[last] = arrays[last][1:]
    with pytest.raises(InputError, match=f"damaged: {last} has the wrong shape"):
        Labeller.from_bundle(bundle)


@pytest.mark.parametrize("given", ["nothing", "predicates", "arguments"])
@pytest.mark.parametrize("texts", [[], ["./PUNCT/0/punct"]])
def test_text_with_no_predicate_gets_no_frame(labeller, parsed, texts, given):
    experts = replace(labeller.experts, knows_spans=True)
    found = replace(labeller, experts=experts).label(RoleCorpus.unlabelled(parsed(*texts)), given)
    assert len(found.corpus.predicates) == len(found.confidence) == 0


def misparsed(corpus):
    """The corpus with each predicate's last argument attached to its first, and those arguments."""
    trees, head, words = corpus.trees, corpus.trees.head.copy(), corpus.arguments
    first, last = corpus.argument_offsets[:-1], corpus.argument_offsets[1:] - 1
    are_children = trees.parent[words] == corpus.predicates[corpus.predicate_of]
    moved = (first < last) & are_children[first] & are_children[last]
    head[words[last[moved]]] = (words - trees.offsets[trees.sentence_of[words]])[first[moved]]
    return replace(corpus, trees=replace(trees, head=head)), last[moved]


def test_it_finds_arguments_where_the_plain_labeller_does_not_search(trainer, initial, dev):
    plain, (wrong, moved) = initial.labeller, misparsed(dev)
    plain = replace(plain, arguments=replace(plain.arguments, shapes=[(0, 1)]))

    def recall(model):
        found = Frames.of(model.label(wrong, "predicates").corpus).edges
        return np.isin(Frames.of(wrong).edges[moved], found).mean()

    assert recall(plain) < 0.1
    assert recall(trainer(SupervisedModel(plain, misparsed(initial.corpus)[0]))) > 0.5


def test_trees_that_the_parser_was_trained_on_are_hidden_from_the_network(
    trainer, labeller, small, dev
):
    blocks = small.read_text(encoding="utf-8").strip().split("\n\n")
    small.write_text("".join(f"{SEEN_BY_PARSER}\n{one}\n\n" for one in blocks), encoding="utf-8")
    stored = Labeller.from_bundle(trainer(supervised(read_roles(small))).to_bundle())

    def heeds_trees(model):
        odds = (
            model.experts.reader.argument_odds(Frames.of(one)) for one in (dev, misparsed(dev)[0])
        )
        return not np.allclose(*odds, atol=0.01)

    assert heeds_trees(labeller) and not heeds_trees(stored)


def test_spans_are_learnt_where_the_corpus_states_them(name, corpora, dev):
    def planted(corpus):
        """Unlike the tree's, these spans start at the head."""
        spans = np.stack([corpus.arguments, argument_spans(corpus)[:, 1]], axis=1)
        return replace(corpus, spans=spans)

    from_nothing = methods.with_encoder(Encoder(name), None, TargetLanguage(300), 0)
    labeller = from_nothing(supervised(planted(draw_sample(corpora["de.train"], 300, 1, 0))))
    found = Labeller.from_bundle(labeller.to_bundle()).label(dev, "arguments").corpus.spans
    assert (argument_spans(dev) == planted(dev).spans).all(axis=1).mean() < 0.6
    assert (found == planted(dev).spans).all(axis=1).mean() > 0.9


def test_a_treebank_teaches_the_network_to_parse(trainer, corpora, dev):
    from clausewise.roles.best.encoder.inputs import EncodedText
    from clausewise.roles.best.encoder.method import learn_treebank

    def attachment_score(network):
        text = EncodedText.whole(trainer.encoder, Frames.of(dev).words)
        batch = text.batch(text.sentences, network.scaling)
        right = network.read(batch).heads.argmax(2).numpy() == chained(dev.trees).head[batch.words]
        return right[batch.is_word.numpy()].mean()

    def chained(trees):
        """Trees in another manner: each word hangs from the one before it."""
        places = np.arange(len(trees.head)) - trees.offsets[trees.sentence_of]
        return replace(trees, head=(places - 1).astype(trees.head.dtype))

    trees = chained(corpora["de.train"].trees.select(np.arange(150)))
    taught = learn_treebank(trainer.encoder, trainer.start, trees, 0)
    assert attachment_score(trainer.start) < 0.3 < 0.7 < attachment_score(taught)


def test_with_no_labels_it_improves_a_weak_labeller_in_the_source_scheme(
    trainer, other_scheme, dev
):
    plain = train_labeller(draw_sample(other_scheme, 80, 1, 0))
    stored = Labeller.from_bundle(trainer.unsupervised(plain, dev.trees).to_bundle())
    gold = replace(dev, roles=dev.roles.map("source-{}".format))
    assert f1(stored, gold) > f1(plain, gold) + 2


def test_a_stated_mapping_reaches_the_mixture(trainer, prepared, bitext, source, initial, dev):
    mapping = StatedMapping((Statement("ARGM-TMP", ("WHEN",)),))
    plain = prepared.with_statements(ParallelWords.of(bitext), source, mapping)
    kept = ~initial.corpus.roles.matches({"TIME"})
    timeless = Frames.of(initial.corpus).keep_arguments(kept)
    corpus = timeless.labelled(initial.corpus.roles.take(np.flatnonzero(kept)))
    fit = replace(trainer, stated=plain.stated)
    labeller = fit(SupervisedModel(plain(supervised(corpus)), corpus))
    said_when = labeller.label(dev, "arguments").corpus.roles.matches({"WHEN"})
    assert said_when[dev.roles.matches({"TIME"})].mean() > 0.7
    assert said_when[~dev.roles.matches({"TIME"})].mean() < 0.1


def test_one_label_gives_a_model(trainer, dev):
    first = dev.select([0])
    frame = first.frames(0)[0]
    corpus = RoleCorpus.from_frames(first.trees, [[Frame(*frame[:2], frame.arguments[:1])]])
    labelled = trainer(supervised(corpus)).label(dev, "arguments")
    assert set(labelled.corpus.roles.strings()) == {frame.arguments[0][1]}
    assert np.isfinite(labelled.confidence).all()


def test_a_second_run_on_more_threads_encodes_only_the_corpus_and_gives_the_same_model(
    name, bitext, source, corpora, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUSEWISE_CACHE", str(tmp_path))
    monkeypatch.setattr("clausewise.roles.best.encoder.method._QUICK_SOURCE_WORDS", 200)
    corpus, asked, encode = draw_sample(corpora["de.train"], 8, 1, 0), [], Encoder.vectors

    def run(threads):
        pairs = Work.done(bitext.select(np.arange(300)))
        english = methods.SourceLanguage(Work.done(source), pairs, cache=Cache(enabled=True))
        method = methods.choose("best-encoder", name)
        return methods.bootstrap(corpus, english, method, Bootstrapping(), threads=threads)

    def spy(self, sentences):
        asked.extend(sentences.words.strings())
        return encode(self, sentences)

    first = run(1)
    monkeypatch.setattr(Encoder, "vectors", spy)
    second = run(2)
    assert first.mapping and set(asked) == set(corpus.trees.form.strings())
    assert first.labeller.calibration == second.labeller.calibration
    assert np.array_equal(*(one.labeller.label(corpus).confidence for one in (first, second)))


@pytest.fixture
def small(corpora, tmp_path, monkeypatch):
    """A corpus's file, where training reads little of the source."""
    for limit in ("_QUICK_SOURCE_WORDS", "_SOURCE_WORDS"):
        monkeypatch.setattr(f"clausewise.roles.best.encoder.method.{limit}", 300)
    write_roles(tmp_path / "small.conllu", corpora["de.train"].select([0, 1]))
    return tmp_path / "small.conllu"


def test_training_with_no_bitext_learns_the_source_first(name, small, demo_data):
    source = demo_data / "roles/en.train.conllu"
    model = cw.train(small, method="best-encoder", encoder=name, source=source, cache=False)
    assert "ARGM-TMP" in model.labeller.experts.kernel.source.network.labels
    assert "labels alone    best-encoder" in model.summary()


def test_the_english_labeller_takes_the_encoder(name, corpora, empty_cache, monkeypatch):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    write_roles(PROPBANK.path, corpora["en.train"].select([0, 1]))
    stand_in = PROPBANK._replace(checksum=f"sha256:{sha256_of(PROPBANK.path)}", url="")
    monkeypatch.setattr("clausewise.library.roles.source.PROPBANK", stand_in)
    model = cw.english_labeller("best-encoder", encoder=name, parser="spacy:en_core_web_sm")
    assert "labels alone    best-encoder" in model.summary()


def test_a_corpus_is_not_its_own_source(name, small):
    model = cw.train(small, method="best-encoder", encoder=name, source=small, cache=False)
    assert model.labeller.experts.kernel is None


def test_bootstrapping_with_no_corpus_takes_the_encoder(name, small, demo_data):
    sides = [demo_data / f"bitext/en-de/dev.{side}.conllu" for side in ("en", "de")]
    source = demo_data / "roles/en.train.conllu"
    model = cw.bootstrap(None, source, sides, method="best-encoder", encoder=name, cache=False)
    assert "ARG0" in model.labeller.experts.reader.network.labels


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "paper"}, "best or best-encoder, not 'paper'"),
        ({"source": "en.conllu"}, "only the method `best-encoder` takes a source"),
        ({"encoder": "some/model"}, "only the method `best-encoder` takes an encoder"),
    ],
)
def test_training_refuses_what_its_method_would_ignore(small, options, message):
    with pytest.raises(ClausewiseError, match=message):
        cw.train(small, **options)
