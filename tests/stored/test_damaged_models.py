"""A model with valid checksums and wrong contents is refused, or else it is harmless."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from clausewise import store
from clausewise.alignment.aligner import train_aligner
from clausewise.corpus.formats.io import read_tokens
from clausewise.errors import InputError
from clausewise.phrases.lm.language_model import SUFFIX
from clausewise.phrases.lm.ngrams import FIRST_CHILD
from clausewise.phrases.lm.target_models import TargetModels
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.store import MANIFEST, Bundle, load_model, save_model

HERE = Path(__file__).parent
KINDS_OF_DAMAGE = 3  # for each array, list and item of metadata
LATER = {3: ["best", "parser"], 4: ["translator", "raw-translator", "student", "blended"]}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged") / "format-1"
    shutil.unpack_archive(HERE / "format-1.tar.xz", folder.parent)
    for version, models in LATER.items():
        shutil.unpack_archive(HERE / f"format-{version}.tar.xz", folder.parent)
        for model in models:
            copy = folder / f"{model}-{version}"
            shutil.copytree(folder.with_name(f"format-{version}") / model, copy)
    shutil.copytree(HERE.parent / "syntax" / "parser-format-1", folder / "parser")
    sides = (read_tokens(folder / f"{side}.conllu") for side in ("en", "de"))
    train_aligner(*sides, "diagonal").save(folder / "diagonal")
    return folder


@pytest.mark.parametrize(
    "model",
    ["translator", "best", "paper", "aligner", "diagonal", "parser"]
    + [f"{model}-{version}" for version, models in LATER.items() for model in models],
)
def test_no_damage_gives_a_crash_hang_or_traceback(stored, tmp_path, model):
    arguments = [
        HERE / "use_damaged.py",
        stored / model,
        stored,
        tmp_path / "copy",
        KINDS_OF_DAMAGE,
    ]
    child = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert child.returncode == 0, child.stdout[-200:] + child.stderr[-2000:]
    trials = child.stdout.splitlines()
    assert [trial for trial in trials if not trial.endswith((": refused", ": used"))] == []
    assert child.stdout.count(": refused") > len(trials) / 2


@pytest.mark.parametrize("column", [SUFFIX, FIRST_CHILD])
def test_a_language_model_that_goes_round_is_refused(stored, column):
    english = load_model(stored / "translator", "translator").parts["language-model"]
    nodes = english.parts["words"].arrays["nodes"] = english.parts["words"].arrays["nodes"].copy()
    nodes[1, column] = 1
    with pytest.raises(InputError, match=r"translator: .*language-model\.words\.nodes"):
        TargetModels.from_bundle(english)


def test_phrases_longer_than_the_table_says_are_refused(stored):
    table = load_model(stored / "translator", "translator").parts["phrase-table@original"]
    table.metadata["max_length"] = 2
    with pytest.raises(InputError, match=r"phrase-table@original\.nodes"):
        PhraseTable.from_bundle(table)


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("name", ["../outside.npy", "..\\outside.npy", "{}/outside.npy", "C:w.npy"])
def test_a_manifest_cannot_lead_outside_its_folder(tmp_path, name, listed):
    model, name = tmp_path / "model", name.format(tmp_path)
    save_model(model, "toy", Bundle(arrays={"w": np.arange(3)}))
    shutil.copy(model / "w.npy", tmp_path / "outside.npy")
    manifest = store._read_manifest(model)
    manifest["contents"]["arrays"]["w"] = name
    if listed:
        manifest["checksums"][name] = manifest["checksums"]["w.npy"]
    manifest["manifest_checksum"] = store._manifest_checksum(manifest)
    (model / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=r"not the name of a file in its|no part of the model"):
        load_model(model, "toy")


def test_a_file_that_holds_no_whole_array_is_refused(tmp_path):
    save_model(tmp_path, "toy", Bundle(arrays={"w": np.arange(30)}))
    whole, manifest = (tmp_path / "w.npy").read_bytes(), store._read_manifest(tmp_path)
    for data in (b"", whole[:-8], whole.replace(b"<i8", b"|O "), whole.replace(b"}", b"(")):
        (tmp_path / "w.npy").write_bytes(data)
        manifest["checksums"]["w.npy"] = store._checksum(tmp_path / "w.npy")
        sealed = {**manifest, "manifest_checksum": store._manifest_checksum(manifest)}
        (tmp_path / MANIFEST).write_text(json.dumps(sealed))
        with pytest.raises(InputError, match="w cannot be read"):
            load_model(tmp_path, "toy")
