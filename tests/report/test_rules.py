"""What the two pages wait for, from Snakemake's own graph of rules."""

import re

import pytest


@pytest.mark.parametrize(
    ("page", "others"),
    [("report", ["all"]), ("results_page", ["all", "ablations", "table_suggest"])],
)
def test_a_page_comes_after_every_job_whose_cost_it_gives(clausewise, tmp_path, page, others):
    result = clausewise("run", page, *others, "--rulegraph", "dot", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', result.stdout))
    edges = [(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", result.stdout)]
    before = [page]
    for rule in before:
        before += {first for first, then in edges if then == rule}.difference(before)
    assert "bootstrap_roles" in before
    assert set(names.values()) - set(before) <= {"all", "ablations"}
