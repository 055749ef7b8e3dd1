"""Models of every released format still open, and behave as they did when they were stored.

Each archive has tiny models trained on the synthetic demo, ten sentence pairs, and what the
models made of them. Never regenerate one. The parser of format 1 is in tests/syntax/.
"""

import json
import shutil
from pathlib import Path

import pytest

import clausewise as cw
from clausewise.store import FORMAT_VERSION


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("stored"), f"format-{request.param}"
    shutil.unpack_archive(Path(__file__).with_name(f"{name}.tar.xz"), folder)
    return folder / name


def expected(stored, kind):
    return json.loads((stored / "expected.json").read_text())[kind]


def test_translator(stored):
    translator = cw.Translator.load(stored / "translator")
    found = {
        system: list(cw.translate(translator, stored / "de.conllu", system))
        for system in translator.systems
    }
    wanted = expected(stored, "translations")
    # The lattice used to mix the words of several AEPs in one clause.
    lattices = zip(found.pop("aep-lattice", []), wanted.pop("aep-lattice", []), strict=True)
    assert all(len({*new.split()} & {*old.split()}) > len(old.split()) / 3 for new, old in lattices)
    assert found == wanted


@pytest.mark.parametrize("method", ["best", "paper"])
def test_role_labellers(stored, method):
    roles = cw.label(stored / method, stored / "de.conllu").roles().drop(columns="confidence")
    assert roles.values.tolist() == expected(stored, "roles")[method]


@pytest.mark.parametrize("stored", range(3, FORMAT_VERSION + 1), indirect=True)
def test_labeller_from_no_labels(stored):
    roles = cw.label(stored / "no-labels", stored / "de.conllu").roles().drop(columns="confidence")
    assert roles.values.tolist() == expected(stored, "roles")["no-labels"]


@pytest.mark.parametrize("stored", range(3, FORMAT_VERSION + 1), indirect=True)
def test_encoder_tier(stored, monkeypatch):
    """Its weights were pruned to keep the archive small, and it names its encoder `encoder`."""
    pytest.importorskip("transformers", reason="needs the `encoder` extra")
    monkeypatch.chdir(stored)
    roles = cw.label("best-encoder", "de.conllu").roles().drop(columns="confidence")
    wanted = {tuple(row) for row in expected(stored, "roles")["best-encoder"]}
    # The encoder's precision depends on the processor, which may tip a close choice.
    assert len({tuple(row) for row in roles.values.tolist()} ^ wanted) <= 2


def test_aligner(stored, clausewise):
    result = clausewise("align", "en.conllu", "de.conllu", "--aligner", "aligner", cwd=stored)
    assert result.stdout.splitlines() == expected(stored, "links")


@pytest.mark.parametrize("stored", range(2, FORMAT_VERSION + 1), indirect=True)
def test_parser(stored):
    lines = [sentence.text() for sentence in cw.read(stored / "de.conllu").columns.trees]
    words = cw.parse(lines, model=stored / "parser").words()
    assert words.values.tolist() == expected(stored, "trees")
