import random
import re

import pytest
import yaml

from clausewise.errors import ClausewiseError
from clausewise.workflow.config import load_config, read_yaml
from clausewise.workflow.launch import workflow_folder
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.roles import RoleJobs
from clausewise.workflow.settings_page import settings_page
from clausewise.workflow.targets import Targets
from clausewise.workflow.translation import alignment_settings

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
    paths = RunPaths(load_config(read_yaml(path), [path], FOLDER))
    assert ("en" in paths.roles) == (path.stem != "translator")


def test_nothing_of_the_demo_leaks_into_another_run(tmp_path):
    config = load(tmp_path, OWN)
    assert set(config.languages) == {"en", "es"}
    assert config.languages["en"].monolingual == ()
    assert (config.synthetic, str(RunPaths(config).results)) == (False, "results/own")
    assert config.roles != load(tmp_path, "seed: 1").roles


def test_a_config_without_corpora_adjusts_the_demo(tmp_path):
    config = load(tmp_path, "seed: 7")
    assert (config.seed, config.synthetic) == (7, True)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("train: es", "trian: es", r"my.yaml:7: languages.es.roles.trian: .*mean `train`"),
        ("name: own", "sead: 2", r"my.yaml:1: sead: unknown setting; did you mean `seed`"),
        ("name: own", "seed: soon", r"my.yaml:1: seed: 'soon' will not do: .*valid integer"),
        ("name: own", "seed: yes", r"my.yaml:1: seed: True is not a number"),
        ("name: own", "roles: {samples: 0}", r"my.yaml:1: roles.samples: 0 .*equal to 1"),
        ("name: own", "aep: {without: [prio]}", r"aep.without.0: 'prio' .*'em', 'prior' or"),
        ("train: es.conllu", "train: 5", r"my.yaml:7: languages.es.roles.train: 5 will not do"),
        ("train: es.conllu", "test: es.conllu", r"my.yaml:6: .*roles: `train` is required"),
        ("  es:", "  en:", r"my.yaml:5: `en` is set twice"),
        ("  es:", "  no:", r"write the key in quotes"),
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


def test_the_settings_page_is_that_of_the_records():
    page = (workflow_folder() / "docs" / "settings.md").read_text()
    assert page == settings_page(), "run `make settings`"
    assert "| `pop_limit` | `100` | Hypotheses" in page


def test_values_from_the_command_line_are_strings(tmp_path):
    given = {"roles": {"samples": "3", "only_fully_aligned": "True", "curve_sizes": ["60"]}}
    roles = load_config(given, [], FOLDER).roles
    assert (roles.samples, roles.only_fully_aligned, roles.curve_sizes) == (3, True, (60,))


def test_fuzzed_configs_are_refused_with_a_cause_or_give_a_run(tmp_path):
    generator, outcomes = random.Random(0), set()
    texts = [OWN, *((FOLDER / f"{name}.yaml").read_text() for name in ("config", "raw"))]
    pieces = [":", ": ", "\n", "  ", "- ", "[", "]", "{", "}", "&a ", "*a", "!!", "~", "null", "no"]
    pieces += ["-1", "1e9", "2027-13-01", "? ", "<<: ", "'", "#", "\t", "\x01", "é", ""]
    for _ in range(400):
        text = generator.choice(texts)
        for _ in range(generator.randint(1, 2)):
            at = generator.choice([m.end() for m in re.finditer(r"[ :\n]", text)])
            rest = re.sub(r"^[\w./]*", "", text[at:]) if generator.random() < 0.6 else text[at:]
            text = text[:at] + generator.choice(pieces) + rest
        try:
            assert Targets(RunPaths(load(tmp_path, text))).manifest({})["name"]
            outcomes.add("read")
        except ClausewiseError as error:
            assert "my.yaml" in str(error), text
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    paths = """\
results_dir: ~/results
data_dir: ~/data
alignment: {fast_align: ~/fast_align}
best: {encoder: {name: ~/encoder, cache: ~/cache}}
"""
    config = load(tmp_path, OWN.replace("es.conllu", "~/es.conllu") + paths)
    paths = RunPaths(config)
    assert alignment_settings(paths).fast_align == "/home/me/fast_align"
    jobs = RoleJobs(paths)
    assert (jobs.encoder, jobs.vector_cache) == ("/home/me/encoder", "/home/me/cache")
    assert paths.given_roles("en", "train").startswith("/home/me/results/")
    assert list(paths.user_files())[:2] == ["/home/me/data/en.conllu", "/home/me/es.conllu"]


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("name: own", "data_dir: 'd{x}'", "1: data_dir"),
        ("name: own", "results_dir: 'r}'", "1: results_dir"),
        ("es.conllu", "[a.conllu, '{b}.conllu']", "7: languages.es.roles.train.1"),
        ("name: own", "downloads: {'d{1}': {url: 'http://localhost/d'}}", "1: downloads.d"),
    ],
)
def test_a_brace_in_a_path_or_name_is_named_as_the_cause(tmp_path, old, new, place):
    with pytest.raises(ClausewiseError, match=f"my.yaml:{place}.* has a brace"):
        load(tmp_path, OWN.replace(old, new))


def test_braces_may_be_in_patterns_notes_and_the_working_folder(clausewise, demo_data, tmp_path):
    folder = tmp_path / "work{x}"
    folder.mkdir()
    roles = {"train": str(demo_data / "roles/en.dev.conllu"), "predicate_tags": "V{1}"}
    config = {"languages": {"en": {"roles": roles}}, "report": {"data_notes": ["a {note}"]}}
    (folder / "my{y}.yaml").write_text(yaml.safe_dump(config))
    result = clausewise("run", "--configfile", "my{y}.yaml", cwd=folder)
    assert result.returncode == 0, result.stderr
    assert "a {note}" in (folder / "results/run/report.html").read_text()
