"""What the benchmark's config makes a run measure, and what it needs for that."""

import re
from pathlib import Path

import pytest

from clausewise.errors import ClausewiseError
from clausewise.files import write_lines
from clausewise.workflow.roles import RoleJobs
from clausewise.workflow.syntax import held_out_roles


def jobs_in(files):
    return [f"{Path(file).parent.name}/{Path(file).name.removesuffix('.f1.tsv')}" for file in files]


def test_only_the_tables_of_f1_have_the_raw_languages(run_paths, shipped_config):
    paths = run_paths(shipped_config("benchmark"))
    tables = RoleJobs(paths).tables()
    languages = {name: {Path(file).parent.name for file in tables[name]} for name in tables}
    paper = {"de", "es", "cs", "zh"}
    assert languages.pop("table_f1") == paper | {"fi", "lv", "en-all"}
    del languages["table_f1_sizes"]
    assert all(codes == paper for codes in languages.values())
    assert not any(map(paths.reparses, [*paper, "en"]))


def test_a_shared_parser_leaves_out_what_it_will_parse_for_scoring(run_paths, shipped_config):
    paths = run_paths(shipped_config("benchmark"))
    assert paths.parser_folder("en-all") == paths.parser_folder("en")
    held_out = [Path(file).stem for file in held_out_roles(paths, "en")]
    assert held_out == ["en-all.dev", "en-all.test"]


def test_the_encoder_never_mixes_the_english_corpora(run_paths, shipped_config):
    jobs = RoleJobs(run_paths(shipped_config("benchmark")))
    assert not jobs.encoder_corpora("en-all")["english"]
    assert all("en-all" in file for file in jobs.tier_files("en-all", "best-encoder").files)
    latvian = [Path(file).stem for files in jobs.encoder_corpora("lv").values() for file in files]
    assert latvian == ["en.train", "lv", "lv.dev", "lv.test"]


def test_the_encoder_has_a_job_for_each_size(run_paths):
    def jobs(**settings):
        paths = run_paths({"best": {"encoder": {"enabled": True, **settings}}})
        return jobs_in(RoleJobs(paths).tier_scores())

    sizes = [job.rpartition(".")[2] for job in jobs(largest_size=50)]
    assert sizes == ["de/best", "50", "100", "all"]
    assert jobs(sizes={"de": ["all"]}) == ["de/best", "de/best-encoder.all"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"languages": {"xx": {"parser": {"kind": "shared", "name": "en"}}}}, "of its own"),
        ({"languages": {"xx": {"roles": {"train": "a", "source_scheme": True}}}}, "a `bitext`"),
        ({"best": {"encoder": {"sizes": {"xx": [600]}}}}, "no such language"),
        ({"best": {"encoder": {"sizes": {"de": [0]}}}}, "need `roles.source_scheme`"),
    ],
)
def test_settings_that_cannot_be_measured_are_refused(run_paths, change, cause):
    with pytest.raises(ClausewiseError, match=cause):
        run_paths(change)


def test_a_missing_extra_stops_the_run_at_once(
    run, shipped_config, demo_data, tmp_path, monkeypatch
):
    write_lines(tmp_path / "site/sitecustomize.py", ["import sys", "sys.modules['torch'] = None"])
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=":")
    languages = shipped_config("config")["languages"]
    parser = {"kind": "trained", "treebanks": ["treebanks/de.train.conllu"]}
    languages["de-raw"] = {"roles": languages["de"]["roles"], "parser": parser}
    result = run({"data_dir": str(demo_data), "languages": languages})
    assert result.returncode == 1
    (free,) = re.findall(r"error: training a parser needs torch.*without it: (.*)", result.output)
    assert {"table1", "figure4", "table_roles", "table_bleu"} <= set(free.split(", "))
    assert "table_f1" not in free
    assert not list(tmp_path.glob("results/run/logs/*"))
