"""What a run plans: its parsers and their text, its memory, and the folders that it may use."""

import re

import pytest

from clausewise.errors import InputError
from clausewise.files import write_lines
from clausewise.settings.run import BitextLines
from clausewise.workflow.checks.folders import check_folders
from clausewise.workflow.corpora import slice_megabytes
from clausewise.workflow.resources import machine_memory_mb, scaled

TREES = {"english": "en.conllu", "other": "de.conllu"}
RAW = {"english": "en.txt", "other": "de.txt"}
TRAINED = {"kind": "trained", "treebanks": ["treebank.conllu"]}


def german(**corpora):
    return {"languages": {"en": {}, "de": {"roles": {"train": "roles.conllu"}, **corpora}}}


@pytest.mark.parametrize(
    ("corpora", "expected"),
    [
        ({"bitext": {"train": TREES}}, False),
        ({"bitext": {"train": TREES, "dev": RAW, "test": RAW}}, False),
        ({"bitext": {"train": RAW}}, True),
        ({"parser": TRAINED}, True),
        ({"parser": TRAINED, "roles": {"train": "a", "reparse": False}}, False),
        ({"parser": TRAINED, "roles": {"train": "a", "syntax": "gold"}}, False),
    ],
)
def test_roles_are_reparsed_when_a_parser_is_at_hand(run_paths, corpora, expected):
    assert ("reparsed/" in run_paths(german(**corpora)).role_corpus("de", "train")) == expected


def test_the_papers_setting_keeps_the_corpuss_syntax(run_paths, shipped_config):
    paths = run_paths(shipped_config("paper"))
    assert not any(map(paths.reparses, paths.roles))


@pytest.mark.parametrize("train", [RAW, TREES])
def test_a_parser_learns_from_training_text_alone(run_paths, train):
    paths = run_paths(german(bitext={"train": train, "dev": RAW, "test": RAW}))
    for language in ("en", "de"):
        assert [
            re.search(r"train[.a-z]*$", text) is not None for text in paths.parser_texts(language)
        ] == [True]


def test_a_given_parser_among_the_runs_own_is_not_trained(run, demo_data, tmp_path):
    folder = "results/run/models/parsers/de"
    write_lines(tmp_path / folder / "weights", ["hours of work"])
    roles = {"train": str(demo_data / "roles/de.dev.conllu")}
    result = run(german(roles=roles, parser={"kind": "model", "path": folder}), "-n", "--forceall")
    assert result.returncode == 0, result.output
    assert "reparse_roles" in result.output and "train_parser" not in result.output


@pytest.mark.parametrize("place", ["models/parsers/en", "models/stanza/de", "models/roles/de"])
def test_a_given_parser_may_not_be_where_the_run_writes(run_paths, tmp_path, place):
    config = german(parser={"kind": "model", "path": str(tmp_path / "results" / place)})
    config["languages"]["en"]["parser"] = TRAINED
    with pytest.raises(InputError, match="is an input, but a run replaces"):
        check_folders(run_paths(config))


@pytest.mark.parametrize("own", ["runs/2024.json", "logs/import_data.log", "corpora/summaries/a"])
def test_the_users_own_logs_are_no_sign_of_a_run(run_paths, tmp_path, own):
    for name in (own, "tables/table1.tex"):
        write_lines(tmp_path / "results" / name, ["years of work"])
    with pytest.raises(InputError, match="was not written by a run"):
        check_folders(run_paths(german()))


def test_the_demo_keeps_out_of_a_real_runs_data(run_paths, tmp_path):
    for name in ("logs/import_roles.de.train.log", "data/roles/de.train.conllu"):
        write_lines(tmp_path / "results" / name, ["years of work"])
    with pytest.raises(InputError, match="is not the demo's"):
        check_folders(run_paths({}))


@pytest.mark.parametrize(
    ("options", "granted"),
    [
        ([], machine_memory_mb()),
        (["--resources", "mem_mb=777"], 777),
        (["--profile", "profiles/slurm"], 99_000_000),
    ],
)
def test_only_a_local_job_is_held_to_the_machines_memory(clausewise, tmp_path, options, granted):
    greedy = "--set-resources", "demo_data:mem_mb=99000000"
    result = clausewise("run", "-n", *greedy, *options, "--", "demo_data", cwd=tmp_path)
    assert re.search(rf"resources: .*mem_mb={granted}\b", result.stdout), result.stderr


def test_the_scheduler_rests_between_jobs(run, demo_data):
    parts = "train", "dev", "test", "ood"
    roles = {part: str(demo_data / f"roles/de.{part}.conllu") for part in parts}
    targets = [f"results/run/corpora/roles/de.{part}.parquet" for part in parts]
    result = run(german(roles=roles), "--cores", "1", "--verbose", "--", *targets)
    assert result.returncode == 0, result.output
    assert result.output.count("Ready jobs:") == len(parts)


def test_a_slice_asks_for_memory_by_its_own_size(tmp_path):
    with open(tmp_path / "large", "wb") as sparse:
        sparse.truncate(600_000_000)

    def asked(**ends):
        return scaled(600, 30, most_input_mb=slice_megabytes(BitextLines(**ends)))(
            None, [tmp_path / "large"], 1
        )

    assert asked(start=-2000) == asked(stop=2000) == asked(start=5000, stop=7000) < 1000
    assert asked(stop=-2000) == asked(start=2000) == asked() > 18_000


def test_a_containers_limit_is_the_machines_memory(tmp_path, monkeypatch):
    write_lines(tmp_path / "own", ["0::/job/step"])
    write_lines(tmp_path / "job/memory.max", ["2000000000"])
    write_lines(tmp_path / "job/step/memory.max", ["max"])
    monkeypatch.setattr("clausewise.workflow.resources._OWN_GROUP", tmp_path / "own")
    monkeypatch.setattr("clausewise.workflow.resources._GROUPS", tmp_path)
    assert machine_memory_mb() == 1800
