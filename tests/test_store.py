import json

import numpy as np
import pytest

from clausewise.errors import InputError
from clausewise.files import write_lines
from clausewise.store import MANIFEST, Bundle, load_model, save_model


@pytest.fixture
def model(tmp_path):
    part = Bundle({"order": 5}, {"empty": np.zeros(0)}, {"words": ["ä", "\n"]})
    save_model(tmp_path / "model", "toy", Bundle({}, {"w": np.arange(50)}, parts={"inner": part}))
    return tmp_path / "model"


def test_round_trip(model):
    bundle = load_model(model, "toy")
    assert bundle.arrays["w"].tolist() == list(range(50))
    assert bundle.parts["inner"].strings == {"words": ["ä", "\n"]}
    assert bundle.parts["inner"].metadata == {"order": 5}


@pytest.mark.parametrize("name", ["w.npy", "inner.words.json", MANIFEST])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3], lambda data: data.replace(b"n", b"m").replace(b"\5", b"\6")]
)
def test_damage_is_noticed(model, name, damage):
    (model / name).write_bytes(damage((model / name).read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        load_model(model, "toy")


def test_newer_formats_and_other_kinds_are_refused(model):
    with pytest.raises(InputError, match="of kind 'toy', not 'parser'"):
        load_model(model, "parser")
    (model / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match=r"format version 99.*upgrade"):
        load_model(model, "toy")


def test_a_model_replaces_only_a_model(model):
    save_model(model, "toy", Bundle({"new": True}))
    assert load_model(model, "toy").metadata == {"new": True}
    (model / "thesis.tex").write_text("years of work")
    with pytest.raises(InputError, match=r"thesis\.tex"):
        save_model(model, "toy", Bundle())
    assert (model / "thesis.tex").read_text() == "years of work"


def test_a_failed_write_leaves_the_old_model(model):
    with pytest.raises(ValueError, match="pickle"):
        save_model(model, "toy", Bundle(arrays={"code": np.array([print])}))
    assert "w" in load_model(model, "toy").arrays
    assert [path.name for path in model.parent.iterdir()] == ["model"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def lines():
        yield "new"
        raise OSError("no space left on device")

    write_lines(tmp_path / "file", ["old"])
    with pytest.raises(OSError, match="no space"):
        write_lines(tmp_path / "file", lines())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old\n"]
