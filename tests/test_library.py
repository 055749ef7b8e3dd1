import pytest

import clausewise as cw


@pytest.fixture(scope="module")
def gold(demo_data):
    return cw.read(demo_data / "roles/de.dev.conllu")


@pytest.fixture(scope="module")
def model(demo_data):
    return cw.train(cw.read(demo_data / "roles/de.train.conllu")[:60])


def test_every_public_name_exists():
    assert all(callable(getattr(cw, name)) for name in cw.__all__)
    assert not hasattr(cw, "np")


def test_frames_hold_what_the_file_says(tmp_path):
    rows = ["1 NA na PROPN _ _ 2 nsubj _ _ _ A0", "2 <b> b VERB _ _ 0 root _ _ b.01 V", ""]
    (tmp_path / "corpus").write_text("\n".join(rows * 2).replace(" ", "\t"))
    corpus = cw.read(tmp_path / "corpus")
    assert corpus.roles().values.tolist() == [[i, 1, "b.01", 0, "NA", "A0"] for i in (0, 1)]
    assert corpus[-1].words()[["form", "head"]].values.tolist() == [["NA", 1], ["<b>", -1]]
    assert "&lt;b&gt;" in corpus._repr_html_()


def test_labelling_agrees_with_the_command_line(model, gold, clausewise, demo_data, tmp_path):
    model.save(tmp_path / "model")
    labelled = cw.label(model, gold, given="arguments")
    labelled.write(tmp_path / "out")
    path = demo_data / "roles/de.dev.conllu"
    command = clausewise("roles", "label", tmp_path / "model", path, "--given", "arguments")
    assert (tmp_path / "out").read_text() == command.stdout
    agreed = labelled.roles().role.astype(str) == gold.roles().role.astype(str)
    assert cw.score(gold, labelled).accuracy["arguments"] == pytest.approx(100 * agreed.mean())
    third = labelled.roles().query("sentence == 3").confidence.tolist()
    assert labelled[3].roles().confidence.tolist() == third


def test_labelling_in_batches_on_threads_changes_nothing(model, gold, monkeypatch):
    whole = cw.label(model, gold, threads=1)
    monkeypatch.setattr("clausewise.library.roles.labelling.BATCH_WORDS", 100)
    assert cw.label(model, gold, threads=3).roles().values.tolist() == whole.roles().values.tolist()
    assert len(cw.label(model, gold[:0])) == 0


def test_align_takes_lists_of_words():
    german = [["das", "haus"], ["das", "buch"], ["ein", "buch"], []] * 20
    english = [["the", "house"], ["the", "book"], ["a", "book"], ["nothing"]] * 20
    assert list(cw.align(german, english))[2:4] == [[(0, 0), (1, 1)], []]


def test_raw_text_needs_a_parser(model):
    with pytest.raises(cw.InputError, match="no parser"):
        cw.label(model, ["Wir schlafen."])


def test_translation_agrees_with_the_workflow(demo_run):
    source = cw.read(demo_run / "data/bitext/en-de/test.de.conllu")[:20]
    translator = cw.Translator.load(demo_run / "models/translator")
    expected = (demo_run / "translations/best.test.txt").read_text().splitlines()
    assert list(cw.translate(translator, source)) == expected[:20]
    decisions = set(cw.explain(translator, source, "aep").decisions().decision)
    assert {"STEM", "SPINE", "VOICE", "INFL"} <= decisions
