"""The spaCy component, in a blank pipeline and in a real one."""

import pickle
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

import clausewise as cw
from clausewise.errors import ClausewiseError, InputError

spacy = pytest.importorskip("spacy", reason="needs the spacy extra")

ENGLISH = "en_core_web_sm"
needs_english = pytest.mark.skipif(not find_spec(ENGLISH), reason=f"needs spaCy's {ENGLISH}")
TEXT = " Der Hund  sucht den\nMann zum Baum.\n\nDer Ko\u0308nig malt Dr. Berg. "
FRAMES = [
    "suchen.01 [A0: Der Hund] [A1: den\nMann] [DIR: zum Baum]",
    "malen.01 [A0: Der Ko\u0308nig] [A1: Dr. Berg]",
]


def shown(text):
    return [str(frame) for frame in text._.frames]


def with_component(nlp, model, **config):
    nlp.add_pipe("clausewise", config={"model": str(model), **config})
    return nlp


@pytest.fixture(scope="module")
def models(toy_roles, stored_parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labellers")
    cw.train(toy_roles, parser=stored_parser).save(folder / "parsing")
    cw.train(toy_roles).save(folder / "plain")
    return folder


@pytest.fixture(scope="module")
def nlp(models):
    return with_component(spacy.blank("de"), models / "parsing")


@pytest.fixture(scope="module")
def english_pipeline():
    return spacy.load(ENGLISH, exclude=["ner"])


@pytest.fixture
def english(english_pipeline):
    yield english_pipeline
    english_pipeline.remove_pipe("clausewise")


def test_frames_have_the_documents_own_spans(nlp):
    doc = nlp(TEXT)
    assert shown(doc) == FRAMES
    first, _ = doc._.frames
    goal = first.arguments[2]
    assert (first.predicate.text, first.predicate.label_) == ("sucht", "suchen.01")
    assert (goal.span.doc, goal.span.label_, goal.head) == (doc, "DIR", doc[9])
    assert 0.5 < goal.confidence <= 1
    assert (shown(doc[:4]), shown(doc[4:5]), shown(doc[5:])) == ([], FRAMES[:1], FRAMES[1:])
    labels = [span.label_ for span in doc.spans["clausewise"]]
    assert labels == ["suchen.01", "A0", "A1", "DIR", "malen.01", "A0", "A1"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert shown(doc) == FRAMES


@pytest.mark.parametrize("processes", [1, 2])
def test_batches_equal_single_documents(nlp, awkward_lines, processes):
    texts = [TEXT, *awkward_lines, "\u200b", "Der Hund \u200b sucht \u00ad den Mann\u200d.", TEXT]
    batched = nlp.pipe(texts, batch_size=5, n_process=processes)
    assert list(map(shown, batched)) == [shown(nlp(text)) for text in texts]


def test_saved_documents_keep_their_frames(nlp):
    docs, vocab = list(nlp.pipe([TEXT, ""])), spacy.blank("de").vocab
    assert shown(spacy.tokens.Doc(vocab).from_bytes(docs[0].to_bytes())) == FRAMES
    stored = spacy.tokens.DocBin().from_bytes(spacy.tokens.DocBin(docs=docs).to_bytes())
    assert list(map(shown, stored.get_docs(spacy.blank("de").vocab))) == [FRAMES, []]


def test_a_saved_pipeline_holds_its_model(models, stored_parser, tmp_path):
    model = shutil.copytree(models / "plain", tmp_path / "model")
    parser = shutil.copytree(stored_parser, tmp_path / "parser")
    nlp = with_component(spacy.blank("de"), model, parser=str(parser))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(model)
    shutil.rmtree(parser)
    script = "import spacy, sys; print(*spacy.load('saved')(sys.argv[1])._.frames, sep='|', end='')"
    result = subprocess.run(
        [sys.executable, "-c", script, TEXT], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout.split("|") == FRAMES, result.stderr
    again = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    again.to_disk(tmp_path / "saved")
    assert shown(spacy.load(tmp_path / "saved")(TEXT)) == FRAMES
    assert shown(pickle.loads(pickle.dumps(again))(TEXT)) == FRAMES


def test_the_hosts_sentences_are_kept(nlp):
    words = ["Der", "Hund", "sucht", "den", "Mann", "Der", "Mann", "holt", "den", "Wagen"]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, sent_starts=[True, *[False] * 4] * 2))
    assert [shown(sentence) for sentence in doc.sents] == [
        ["suchen.01 [A0: Der Hund] [A1: den Mann]"],
        ["holen.01 [A0: Der Mann] [A1: den Wagen]"],
    ]


def test_the_hosts_trees_lose_their_white_space(models):
    nlp = with_component(spacy.blank("de"), models / "plain")
    doc = spacy.tokens.Doc(
        nlp.vocab,
        ["\n", "Der", "\n", "Hund", "sucht", "den", "Mann"],
        lemmas=["\n", "der", "\n", "Hund", "suchen", "der", "Mann"],
        pos=["SPACE", "DET", "SPACE", "NOUN", "VERB", "DET", "NOUN"],
        heads=[0, 2, 3, 4, 0, 6, 4],
        deps=["ROOT", "det", "dep", "nsubj", "dep", "det", "obj"],
    )
    assert shown(nlp(doc)) == ["suchen.01 [A0: Der \n Hund] [A1: den Mann]"]
    with pytest.raises(ClausewiseError, match="the model has no parser"):
        nlp("Der Hund sucht den Mann.")


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(ClausewiseError, match="name a labeller's folder"):
        spacy.blank("de").add_pipe("clausewise")
    with pytest.raises(InputError, match="nowhere: no such model"):
        with_component(spacy.blank("de"), tmp_path / "nowhere")("Hund")


@needs_english
def test_trees_of_another_scheme_are_not_used(english, models):
    doc = with_component(english, models / "parsing")("Der Hund sucht den Mann.")
    assert shown(doc) == ["suchen.01 [A0: Der Hund] [A1: den Mann]"]
    english.replace_pipe("clausewise", "clausewise", config={"model": str(models / "plain")})
    with pytest.raises(InputError, match=r"does not suit the model.*set its `parser` option"):
        english("It rains.")


@needs_english
def test_the_models_own_pipeline_parses_once(english, demo_data, tmp_path, monkeypatch):
    from clausewise.syntax.spacy_pipelines import Pipeline

    model = cw.train(cw.read(demo_data / "roles/en.train.conllu")[:200], parser=f"spacy:{ENGLISH}")
    model.save(tmp_path / "model")
    lines = (demo_data / "bitext/en-de/dev.en.txt").read_text().splitlines()[:30]
    expected = [[str(frame) for frame in one.frames] for one in model.label(lines)]
    monkeypatch.delattr(Pipeline, "load")
    assert list(map(shown, with_component(english, tmp_path / "model").pipe(lines))) == expected
    assert sum(map(len, expected)) >= len(lines)
