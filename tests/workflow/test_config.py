import re

import pytest
import yaml

from clausewise.errors import ClausewiseError
from clausewise.workflow.config import load_config, read_schema, read_yaml
from clausewise.workflow.launch import workflow_folder

FOLDER = workflow_folder() / "config"
OWN = """\
name: own
languages:
  en:
    roles: {train: en.conllu}
  es:
    roles:
      train: es.conllu
    bitext:
      train: {english: a.conllu, other: b.conllu}
"""


def load(tmp_path, text):
    path = tmp_path / "my.yaml"
    path.write_text(text)
    return load_config(read_yaml(path), [path], FOLDER)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.yaml")), ids=lambda path: path.stem)
def test_shipped_configs_are_valid(path):
    if path.stem != "schema":
        assert "en" in load_config(read_yaml(path), [path], FOLDER)["languages"]


def test_nothing_of_the_demo_leaks_into_another_run(tmp_path):
    config = load(tmp_path, OWN)
    assert set(config["languages"]) == {"en", "es"}
    assert config["languages"]["en"]["monolingual"] == []
    assert (config["synthetic"], config["results_dir"]) == (False, "results/own")
    assert config["roles"] != load(tmp_path, "seed: 1")["roles"]


def test_a_config_without_corpora_adjusts_the_demo(tmp_path):
    config = load(tmp_path, "seed: 7")
    assert (config["seed"], config["synthetic"]) == (7, True)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("train: es", "trian: es", r"my.yaml:7: languages.es.roles.trian: .*mean `train`"),
        ("name: own", "sead: 2", r"my.yaml:1: sead: unknown setting; did you mean `seed`"),
        ("name: own", "seed: soon", r"my.yaml:1: seed: 'soon' is not of type 'integer'"),
        ("  es:", "  en:", r"my.yaml:5: `en` is set twice"),
        ("  es:", "  no:", r"write the code in quotes"),
        ("other: b", "other: b, both: c", r"my.yaml:9: .*`english` and `other`, or `both`"),
        ("    bitext:", "\tbitext:", r"my.yaml:8: not valid YAML"),
    ],
)
def test_faults_name_the_line(tmp_path, old, new, error):
    with pytest.raises(ClausewiseError, match=error):
        load(tmp_path, OWN.replace(old, new))


def test_the_workflow_stops_without_a_traceback(run):
    result = run(OWN.replace("bitext", "bitxet"))
    assert result.returncode == 1
    assert "my.yaml:8: languages.es.bitxet: unknown setting" in result.output
    assert "Traceback" not in result.output


def test_the_conda_environment_has_the_locked_versions():
    envs = workflow_folder() / "envs"
    locked = {line.split(" ;")[0] for line in (envs / "requirements.txt").read_text().splitlines()}
    pinned = yaml.safe_load((envs / "clausewise.yaml").read_text())["dependencies"][-1]["pip"]
    assert pinned
    assert set(pinned) <= locked


def test_init_never_overwrites(clausewise, tmp_path):
    assert clausewise("init", cwd=tmp_path).returncode == 0
    assert "languages" in read_yaml(tmp_path / "config.yaml")
    assert "exists already" in clausewise("init", cwd=tmp_path).stderr


def test_the_manual_lists_every_setting():
    def names(schema):
        for name, setting in schema.get("properties", {}).items():
            yield name
            yield from names(setting)
        if isinstance(schema.get("additionalProperties"), dict):
            yield from names(schema["additionalProperties"])

    page = (workflow_folder() / "docs" / "configuration.md").read_text()
    assert {
        name for name in names(read_schema(FOLDER)) if not re.search(rf"[`.]{name}[`.]", page)
    } == set()
