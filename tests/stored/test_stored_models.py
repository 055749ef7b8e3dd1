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


def found_roles(model, trees):
    return cw.label(model, trees).roles().drop(columns="confidence").values.tolist()


def test_translator(stored):
    translator = cw.Translator.load(stored / "translator")
    found = {
        system: list(cw.translate(translator, stored / "de.conllu", system))
        for system in translator.systems
    }
    wanted = expected(stored, "translations")
    if stored.name < "format-4":  # whose lattice could mix the words of several AEPs in one clause
        for new, old in zip(found.pop("aep-lattice"), wanted.pop("aep-lattice"), strict=True):
            assert len({*new.split()} & {*old.split()}) > len(old.split()) / 3
    assert found == wanted


@pytest.mark.parametrize("stored", range(4, FORMAT_VERSION + 1), indirect=True)
def test_translator_from_raw_text(stored):
    lines = cw.read(stored / "en.conllu").columns.trees.texts()
    for system, wanted in expected(stored, "raw translations").items():
        assert list(cw.translate(stored / "raw-translator", lines, system)) == wanted


@pytest.mark.parametrize("stored", range(4, FORMAT_VERSION + 1), indirect=True)
@pytest.mark.parametrize("model", ["student", "corrected", "blended"])
def test_student_and_labellers_from_projects(stored, model):
    """The student's weights were pruned to keep the archive small."""
    assert found_roles(stored / model, stored / "de.conllu") == expected(stored, "roles")[model]


@pytest.mark.parametrize("method", ["best", "paper"])
def test_role_labellers(stored, method):
    assert found_roles(stored / method, stored / "de.conllu") == expected(stored, "roles")[method]


@pytest.mark.parametrize("stored", range(3, FORMAT_VERSION + 1), indirect=True)
def test_labeller_from_no_labels(stored):
    roles = found_roles(stored / "no-labels", stored / "de.conllu")
    assert roles == expected(stored, "roles")["no-labels"]


@pytest.mark.parametrize("stored", range(3, FORMAT_VERSION + 1), indirect=True)
def test_encoder_tier(stored, monkeypatch):
    """Its weights were pruned to keep the archive small, and it names its encoder `encoder`."""
    pytest.importorskip("transformers", reason="needs the `encoder` extra")
    monkeypatch.chdir(stored)
    roles = found_roles("best-encoder", "de.conllu")
    wanted = {tuple(row) for row in expected(stored, "roles")["best-encoder"]}
    # The encoder's precision depends on the processor, which may tip a close choice.
    assert len({tuple(row) for row in roles} ^ wanted) <= 2


def test_aligner(stored, clausewise):
    result = clausewise("align", "en.conllu", "de.conllu", "--aligner", "aligner", cwd=stored)
    assert result.stdout.splitlines() == expected(stored, "links")


@pytest.mark.parametrize("stored", range(2, FORMAT_VERSION + 1), indirect=True)
def test_parser(stored):
    lines = [sentence.text() for sentence in cw.read(stored / "de.conllu").columns.trees]
    words = cw.parse(lines, model=stored / "parser").words()
    assert words.values.tolist() == expected(stored, "trees")
