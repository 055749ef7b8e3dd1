import json

import pytest

import clausewise as cw
from clausewise.cache import Work
from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles, write_roles, write_treebank
from clausewise.errors import InputError
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.methods import SourceLanguage, bootstrap, choose
from clausewise.roles.sampling import draw_sample


@pytest.fixture(scope="module")
def folder(tmp_path_factory, german, german_dev, german_labeller):
    folder = tmp_path_factory.mktemp("commands")
    write_roles(folder / "small.conllu", draw_sample(german, 300, 1, 0))
    write_treebank(folder / "trees.conllu", german_dev.trees)
    german_labeller.save(folder / "model")
    return folder


def test_from_files_to_a_score(clausewise, folder, demo_data, bitext_files):
    english, dev = demo_data / "roles/en.train.conllu", demo_data / "roles/de.dev.conllu"
    trained = clausewise("roles", "train", english, "-o", folder / "en")
    assert "Cross-validated" in trained.stdout
    command = ["roles", "bootstrap", folder / "small.conllu", "--source", folder / "en"]
    run = clausewise(*command, "--bitext", *bitext_files[:2], "-o", folder / "de")
    assert run.returncode == 0, run.stderr
    assert "with bitext" in run.stdout
    assert any(
        line.split()[:1] == ["ARG0"] and "->  AGENT" in line for line in run.stdout.split("\n")
    )
    trees = (folder / "trees.conllu").read_text(encoding="utf-8")
    labelled = clausewise("roles", "label", folder / "de", "-", stdin=trees)
    scores = json.loads(
        clausewise("roles", "score", dev, "-", "--json", stdin=labelled.stdout).stdout
    )
    assert 85 < scores["accuracy"] < 100
    assert 85 < scores["f1"] < 100


def test_json_lines_have_one_record_for_each_sentence(clausewise, folder, german_dev):
    clausewise(
        "roles", "label", folder / "model", folder / "trees.conllu", "-o", folder / "a.jsonl"
    )
    records = [json.loads(line) for line in (folder / "a.jsonl").read_bytes().splitlines()]
    assert [record["words"] for record in records] == [one.forms for one in german_dev.trees]
    arguments = [
        one for record in records for frame in record["frames"] for one in frame["arguments"]
    ]
    assert len(arguments) > 200
    assert all(one["start"] <= one["head"] < one["end"] for one in arguments)
    assert all(0 < one["confidence"] <= 1 for one in arguments)


def test_suggested_sentences_come_labelled(clausewise, folder):
    output = folder / "next.conllu"
    clausewise("roles", "suggest", folder / "model", folder / "trees.conllu", "-n", 7, "-o", output)
    suggested = read_roles(output)
    assert len(suggested) == 7
    assert all(suggested.frames(sentence) for sentence in range(7))


def test_a_fault_late_in_the_input_leaves_no_output(clausewise, folder):
    broken, output = folder / "broken.conllu", folder / "never.conllu"
    text = (folder / "trees.conllu").read_text(encoding="utf-8")
    broken.write_text(text + "1\tx\tx\tX\t_\t_\t9\tdep\t_\t_\n", encoding="utf-8")
    run = clausewise("roles", "label", folder / "model", broken, "-o", output)
    assert run.returncode == 1
    assert str(text.count("\n") + 1) in run.stderr
    assert "Traceback" not in run.stderr
    assert not output.exists()


def test_inputs_that_lack_what_is_needed(folder, demo_data):
    with pytest.raises(InputError, match="no labelled arguments"):
        cw.train(folder / "trees.conllu")
    with pytest.raises(InputError, match="marks no predicates"):
        cw.label(folder / "model", folder / "trees.conllu", "predicates")
    with pytest.raises(InputError, match="needs a parser"):
        cw.label(folder / "model", demo_data / "bitext/en-de/dev.de.txt")


def test_a_bitext_the_wrong_way_round_or_of_unequal_sides_is_refused(demo_data):
    corpora = [demo_data / f"roles/{language}.dev.conllu" for language in ("de", "en")]
    english, other = (demo_data / f"bitext/en-de/dev.{side}.conllu" for side in ("en", "de"))
    with pytest.raises(InputError, match="source side goes first"):
        cw.bootstrap(*corpora, (other, english))
    with pytest.raises(InputError, match="has the same text"):
        cw.bootstrap(*corpora, (english, english))
    with pytest.raises(InputError, match="must match line for line"):
        cw.bootstrap(*corpora, (english, other.with_name("train.de.conllu")))


def test_the_model_is_the_same_on_any_number_of_threads(
    german, english_labeller, bitext_files, tmp_path
):
    corpus, bitext = draw_sample(german, 100, 1, 0), read_bitext(*bitext_files).select(range(300))
    contents = []
    for threads in (1, 3):
        folder = tmp_path / str(threads)
        trained = bootstrap(
            corpus,
            SourceLanguage(Work.done(english_labeller), Work.done(bitext)),
            choose("best"),
            Bootstrapping(),
            threads=threads,
        )
        trained.labeller.save(folder)
        contents.append({file.name: file.read_bytes() for file in folder.iterdir()})
    assert contents[0] == contents[1]
