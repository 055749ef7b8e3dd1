from pathlib import Path

import pytest
import yaml

from clausewise.workflow.config import load_config
from clausewise.workflow.paths import RunPaths

ROOT = Path(__file__).parent.parent.parent


@pytest.fixture
def shipped_config():
    return lambda name: yaml.safe_load((ROOT / "config" / f"{name}.yaml").read_text())


@pytest.fixture
def run_paths(tmp_path):
    """The paths of a run with this config, whose results go to a temporary folder."""

    def paths_of(config):
        given = {"results_dir": str(tmp_path / "results"), **config}
        return RunPaths(load_config(given, [], ROOT / "config"))

    return paths_of


@pytest.fixture
def run(clausewise, tmp_path):
    """Runs the workflow in an empty folder, on a config given as a mapping or as text."""

    def run_workflow(config, *arguments):
        text = config if isinstance(config, str) else yaml.safe_dump(config)
        (tmp_path / "my.yaml").write_text(text)
        options = ["--configfile", "my.yaml", "--cores", "2"]
        result = clausewise("run", *options, *arguments, cwd=tmp_path)
        result.output = result.stdout + result.stderr
        return result

    return run_workflow
