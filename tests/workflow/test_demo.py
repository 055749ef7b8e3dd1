import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

TABLES = "table1 table2 table3 table4 table_f1 table_roles table_bleu table_meaning table_aep"
SYSTEMS = "phrase restructured aep aep-first-best aep-lattice best"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def planned_rules(result):
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    return {
        line.split()[1].rstrip(":") for line in lines if line.startswith(("rule ", "localrule "))
    }


def test_the_default_target_writes_every_promised_file(demo_run):
    tables = [f"tables/{name}.{kind}" for name in TABLES.split() for kind in ("tsv", "md", "tex")]
    for name in [*tables, "figures/figure4.svg", "report.html"]:
        assert (demo_run / name).stat().st_size > 100
    source = (demo_run / "data/bitext/en-de/test.de.txt").read_text()
    for system in SYSTEMS.split():
        english = (demo_run / f"translations/{system}.test.txt").read_text()
        assert english.count("\n") == source.count("\n")
    scores = pd.read_csv(demo_run / "tables/role_scores.tsv", sep="\t")
    assert " ".join(scores) == "source target setup size sample system test accuracy"
    assert set(scores.system) == {"init", "self", "joint", "comb", "oracle", "best", "full"}


def test_a_run_is_recorded(demo_run):
    record = json.loads(min((demo_run / "runs").iterdir()).read_text())
    assert record["config"]["synthetic"]
    assert len(record["input_sha256"]) == 15
    assert "numba" in record["packages"]


def test_a_second_run_has_nothing_to_do(demo_run, clausewise):
    result = clausewise("run", "--dry-run", cwd=demo_run.parent.parent)
    assert "Nothing to be done" in result.stdout + result.stderr


def test_a_changed_setting_reruns_only_what_depends_on_it(demo_run, clausewise):
    change = "translation={'tuning': {'rounds': 1}}"
    rules = planned_rules(clausewise("run", "-n", "--config", change, cwd=demo_run.parent.parent))
    assert {"tune_system", "table_bleu"} <= rules
    assert not rules & {"train_phrases", "role_experiment", "link_pair", "table1"}


@pytest.mark.parametrize(
    ("target", "needed", "needless"),
    [
        ("table1", "role_experiment", {"train_phrases", "train_aeps", "measure_best"}),
        ("table_aep", "train_aeps", {"role_experiment", "import_roles", "translate_test"}),
    ],
)
def test_one_table_builds_only_what_it_needs(clausewise, tmp_path, target, needed, needless):
    rules = planned_rules(clausewise("run", "-n", target, cwd=tmp_path))
    assert needed in rules
    assert not rules & needless


def test_a_killed_run_on_one_core_ends_with_the_same_bytes(demo_run, clausewise, tmp_path):
    made = ["models/roles/de", "alignments/de/train.intersection.parquet"]
    arguments = ["run", "--cores", "1", "--", "table1", *(f"results/demo/{path}" for path in made)]
    results = tmp_path / "results/demo"
    command = [sys.executable, "-m", "clausewise", *arguments]
    first = subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.DEVNULL, start_new_session=True
    )
    while not list(results.glob("logs/train_aligner*")):
        assert first.poll() is None
        time.sleep(0.05)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    clausewise("run", "--unlock", cwd=tmp_path)
    second = clausewise(*arguments, cwd=tmp_path)
    assert second.returncode == 0, second.stderr
    assert contents(results / made[0]) == contents(demo_run / made[0])
    for name in (made[1], "tables/table1.tsv"):
        assert (results / name).read_bytes() == (demo_run / name).read_bytes()


def test_bad_input_stops_the_run_before_a_long_job(run, demo_data, tmp_path):
    shutil.copytree(demo_data, tmp_path / "data")
    files = {"english": "bitext/en-de/train.en.conllu", "other": "bitext/en-de/dev.de.conllu"}
    languages = {code: {"roles": {"train": f"roles/{code}.train.conllu"}} for code in ("en", "de")}
    languages["de"]["bitext"] = {"train": files}
    result = run({"data_dir": "data", "languages": languages})
    assert result.returncode == 1
    assert "has 100 sentences, but data/bitext/en-de/train.en.conllu has 2,000" in result.output
    assert "Traceback" not in result.output
    assert all(log.name.startswith("import_") for log in (tmp_path / "results/run/logs").iterdir())


def test_a_corpus_replaced_by_an_older_file_is_read_again(run, demo_data, tmp_path):
    config = {"languages": {"en": {"roles": {"train": "roles.conllu"}}}}
    summary = tmp_path / "results/run/corpora/summaries/roles.en.train.json"
    counts = []
    for part in ("dev", "test"):
        shutil.copy2(demo_data / f"roles/en.{part}.conllu", tmp_path / "roles.conllu")
        assert run(config, "corpora").returncode == 0
        counts.append(json.loads(summary.read_text())["read"])
    assert counts[0] < counts[1]


def test_the_encoder_is_fetched_once_and_then_used_offline(clausewise, tmp_path):
    options = ["-n", "-p", "--config", "best={'encoder': {'enabled': True}}"]
    result = clausewise("run", "table_roles", *options, cwd=tmp_path)
    assert {"fetch_encoder", "measure_best_encoder"} <= planned_rules(result)
    assert "HF_HUB_OFFLINE=1 clausewise step tiers.measure_best_encoder" in result.stdout


def test_the_targets_that_are_built_on_request(demo_run, clausewise, tmp_path):
    shutil.copytree(demo_run.parent.parent, tmp_path, dirs_exist_ok=True)
    # Few enough ingredients and seeds to be quick, and only the new jobs.
    words = "morphology, meaning-rules, word-choice, class-model, table-features"
    change = f"translation={{without: [{words}, soft-order], tuning: {{seeds: 1, rounds: 1}}}}"
    options = "--config", change, "--rerun-triggers", "mtime"
    result = clausewise("run", *options, "--", "ablations", "table_suggest", cwd=tmp_path)
    assert result.returncode == 0, result.stderr[-3000:]
    tables = {
        name: (tmp_path / f"results/demo/tables/{name}.md").read_text()
        for name in (
            "ablations_translation",
            "ablations_aep",
            "table_role_ablations",
            "table_suggest",
        )
    }
    assert "clause-order" in tables["ablations_translation"]
    assert "no-prior" in tables["ablations_aep"]
    assert "stacking" in tables["table_role_ablations"]
    assert "| de |" in tables["table_suggest"]
