"""`roles bootstrap` from raw files, and the work that it keeps for the next run."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from xml.sax.saxutils import escape

import pytest

import clausewise as cw
from clausewise.files import read_lines, write_lines
from clausewise.library.english import PROPBANK

PAIRS = 400
STEPS = {
    "parser": "Training a parser",
    "source": "Training the source",
    "parse": "Parsing",
    "align": "Aligning",
    "learn": "Learning from the bitext",
}


def steps(messages):
    return {step for step, message in STEPS.items() if message in messages}


def contents(model):
    return {file.name: file.read_bytes() for file in model.iterdir()}


@pytest.fixture(scope="module")
def files(tmp_path_factory, demo_data):
    folder = tmp_path_factory.mktemp("raw files")
    german = cw.read(demo_data / "roles/de.train.conllu")
    german[:40].write(folder / "first.conllu")
    german[40:80].write(folder / "second.conllu")
    cw.read(demo_data / "roles/en.train.conllu")[:130].write(folder / "english.conllu")
    cw.read(demo_data / "treebanks/de.train.conllu")[:130].write(folder / "treebank.conllu")
    for side in ("en", "de"):
        bitext = demo_data / "bitext/en-de"
        write_lines(folder / f"{side}.txt", read_lines(bitext / f"train.{side}.txt")[:PAIRS])
        cw.read(bitext / f"train.{side}.conllu")[:PAIRS].write(folder / f"{side}.conllu")
    return folder


@pytest.fixture
def parsed(files, empty_cache, capsys):
    """Bootstraps from parsed files, and gives the model's bytes and the slow steps taken."""

    def run(corpus="first.conllu", source="english.conllu", target="de.conllu", **options):
        bitext = files / "en.conllu", files / target
        model = cw.bootstrap(files / corpus, files / source, bitext, **options)
        model.save(empty_cache.parent / "model")
        return contents(empty_cache.parent / "model"), steps(capsys.readouterr().err)

    return run


def test_kept_work_changes_no_byte_of_the_model(parsed, empty_cache):
    fresh, everything = parsed(cache=False)
    assert everything == {"source", "align", "learn"}
    assert not empty_cache.exists()
    assert parsed("second.conllu")[1] == everything
    assert parsed() == (fresh, set())


def test_work_is_done_again_when_what_it_was_made_from_changes(parsed, files, tmp_path):
    target, source = tmp_path / "de.conllu", tmp_path / "english.conllu"
    shutil.copy(files / "de.conllu", target)
    parsed()
    assert parsed(target=target)[1] == set()
    before = target.stat()
    target.write_bytes(target.read_bytes().replace(b"\tund\t", b"\tunt\t", 1))
    os.utime(target, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert parsed(target=target)[1] == {"align", "learn"}
    cw.read(files / "english.conllu")[1:].write(source)
    assert parsed(source=source)[1] == {"source", "learn"}
    assert parsed(seed=2)[1] == {"source", "learn"}


def test_damaged_work_is_made_again(parsed, empty_cache):
    model, everything = parsed()
    for folder in (empty_cache / "work").iterdir():
        largest = max(folder.iterdir(), key=os.path.getsize)
        largest.write_bytes(largest.read_bytes()[:-9])
    assert parsed() == (model, everything)
    assert parsed() == (model, set())


def test_a_cache_that_cannot_be_written_stops_nothing(parsed, empty_cache):
    empty_cache.write_text("a file in its place")
    assert parsed() == parsed(cache=False)


def test_a_full_cache_drops_its_old_work_and_nothing_else(parsed, empty_cache, monkeypatch):
    (empty_cache / "work" / "notes").mkdir(parents=True)
    (empty_cache / "work" / f".partial-of-a-killed-run-{'0' * 16}").mkdir()
    monkeypatch.setattr("clausewise.cache.MOST_KEPT_BYTES", 1)
    parsed()
    left = sorted(folder.name for folder in (empty_cache / "work").iterdir())
    assert len(left) == 2 and "notes" in left


def test_a_corpus_in_another_language_is_refused_also_when_the_work_is_kept(parsed, demo_data):
    parsed()
    with pytest.raises(cw.InputError, match="source side goes first"):
        parsed(demo_data / "roles/en.dev.conllu")


def test_with_no_corpus_the_roles_are_the_sources(files, demo_data, clausewise, tmp_path):
    options = "--source", files / "english.conllu", "-o", tmp_path / "model"
    sides = files / "en.conllu", files / "de.conllu"
    assert clausewise("roles", "bootstrap", "--bitext", *sides, *options).returncode == 0
    gold = cw.read(demo_data / "roles/de.dev.conllu")
    found = cw.label(tmp_path / "model", gold, "arguments").roles().role
    assert (found[gold.roles().role == "TIME"] == "ARGM-TMP").mean() > 0.8
    assert (found[gold.roles().role == "AGENT"] == "ARG0").mean() > 0.8
    swapped = clausewise("roles", "bootstrap", "--bitext", *sides[::-1], *options)
    assert "another language" in swapped.stderr


def test_an_inventory_limits_the_stored_models_roles(files, demo_data, clausewise, tmp_path):
    gold = cw.read(demo_data / "roles/de.dev.conllu").roles()
    sense = gold[gold.role == "AGENT"].sense.mode()[0]
    others = " ".join(set(gold.role) - {"AGENT"})
    table = [f"{sense.split('.')[0]}\t{sense}\t{others}", "x\tx.01\tAGENT"]
    write_lines(tmp_path / "frames.tsv", table)
    options = "--frames", tmp_path / "frames.tsv", "-o", tmp_path / "model"
    run = clausewise("roles", "train", demo_data / "roles/de.train.conllu", *options)
    assert run.returncode == 0, run.stderr
    found = cw.label(tmp_path / "model", demo_data / "roles/de.dev.conllu", "arguments").roles()
    assert "AGENT" not in set(found[found.sense == sense].role) and "AGENT" in set(found.role)


def test_a_typing_error_shows_against_the_other_files(files, tmp_path, capsys):
    one = cw.read(files / "second.conllu")[:1]
    role = one.roles().iloc[0]
    one.with_role(0, role.predicate, role.argument, role.role.lower()).write(
        tmp_path / "new.conllu"
    )
    cw.train([files / "first.conllu", tmp_path / "new.conllu"])
    assert f"is probably {role.role!r}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("corpus", "sides", "cause"),
    [
        ("first.conllu", ("de.txt", "en.txt"), "source side goes first"),
        ("english.conllu", ("en.txt", "de.txt"), "does not suit the treebank"),
        ("first.conllu", ("en.txt", "treebank.conllu"), "line for line"),
    ],
)
def test_bad_input_is_refused_before_a_parser_is_trained(files, capsys, corpus, sides, cause):
    pytest.importorskip("torch", reason="needs the train-parser extra")
    with pytest.raises(cw.InputError, match=cause):
        cw.bootstrap(
            *(files / corpus, files / "english.conllu", [files / side for side in sides]),
            treebank=files / "treebank.conllu",
        )
    assert not steps(capsys.readouterr().err)


def test_from_raw_files_to_a_labelled_document(
    files, server, empty_cache, clausewise, demo_data, monkeypatch, capsys, tmp_path
):
    pytest.importorskip("torch", reason="needs the train-parser extra")
    english = server.files[PROPBANK.name] = (files / "english.conllu").read_bytes()
    pinned = PROPBANK._replace(checksum=f"sha256:{hashlib.sha256(english).hexdigest()}")
    monkeypatch.setattr("clausewise.library.roles.source.PROPBANK", pinned)
    monkeypatch.setenv("CLAUSEWISE_MIRROR", server.url)
    sides, treebank = (files / "en.txt", files / "de.txt"), files / "treebank.conllu"

    cw.bootstrap(files / "first.conllu", bitext=sides, treebank=treebank)
    messages = capsys.readouterr().err
    assert steps(messages) == set(STEPS) and PROPBANK.licence in messages

    # More annotation, by the command, which knows only the real file's checksum.
    run = clausewise(
        *(
            "roles",
            "bootstrap",
            "--bitext",
            *sides,
            files / "first.conllu",
            files / "second.conllu",
        ),
        *("--source", pinned.path, "--treebank", treebank, "-o", tmp_path / "model"),
    )
    assert run.returncode == 0 and not steps(run.stderr), run.stderr

    gold = demo_data / "roles/de.dev.conllu"
    document = " ".join(cw.read(gold).columns.trees.texts())
    labelled = clausewise(
        *("roles", "label", tmp_path / "model", "-", "--split-sentences", "--jsonl"), stdin=document
    )
    frames = [f for line in labelled.stdout.splitlines() for f in json.loads(line)["frames"]]
    arguments = [argument for frame in frames for argument in frame["arguments"]]
    assert all(document[a["char_start"] : a["char_end"]] == a["text"] for a in arguments)
    scores = clausewise("roles", "score", gold, "-", "--json", stdin=labelled.stdout)
    assert json.loads(scores.stdout)["f1"] > 65

    # The English labeller has the same download and the same parser.
    english_model = cw.english_labeller()
    assert not steps(capsys.readouterr().err) and len(server.requests) == 1
    gold = cw.read(demo_data / "roles/en.dev.conllu")
    labelled = cw.label(english_model, gold.columns.trees.texts())
    assert cw.score(gold, labelled).loc["arguments", "f1"] > 65

    # One file gives the same model as two, whichever language it has first.
    pairs = list(zip(*map(read_lines, sides), strict=True))
    write_lines(tmp_path / "both.tsv", (f"{de}\t{en}" for en, de in pairs))
    unit = '<tu><tuv xml:lang="de"><seg>{1}</seg></tuv><tuv xml:lang="en"><seg>{0}</seg></tuv></tu>'
    units = (unit.format(*map(escape, pair)) for pair in pairs)
    write_lines(
        tmp_path / "both.tmx", ['<tmx version="1.4"><header/><body>', *units, "</body></tmx>"]
    )
    for name in ("both.tsv", "both.tmx"):
        corpora = [files / "first.conllu", files / "second.conllu"]
        cw.bootstrap(corpora, bitext=tmp_path / name, treebank=treebank).save(tmp_path / "again")
        assert contents(tmp_path / "again") == contents(tmp_path / "model")


def test_one_file_from_a_pipe_is_read_once(files):
    pairs = zip(*(read_lines(files / f"{side}.txt") for side in ("en", "de")), strict=True)
    lines = ["\t".join(pair) for pair in pairs][:100]
    script = (
        "from clausewise.corpus.scheme import Scheme\n"
        "from clausewise.library.roles.bitexts import GivenBitext\n"
        "side = GivenBitext.of('-', None, Scheme({}, {}, {})).sides[1]\n"
        "print(side.fingerprint, len(side.value))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], input="\n".join(some).encode()
        ).split()
        for some in (lines, lines[1:])
    )
    assert first[0] != second[0] and (first[1], second[1]) == (b"100", b"99")
