"""The report of the whole demo workflow."""

import base64
import gzip
import json
from collections import Counter

import pandas as pd
import pytest
from lxml import html


@pytest.fixture
def page(demo_run):
    return html.fromstring((demo_run / "report.html").read_text("utf-8"))


def test_it_opens_with_the_runs_own_figures(demo_run, page):
    assert "synthetic" in page.body[0].text_content()
    bleu = pd.read_csv(demo_run / "tables/table_bleu.tsv", sep="\t", index_col="system")["BLEU"]
    leads = page.xpath("//*[@id='findings']//strong/text()")
    assert len(leads) == 8
    assert leads[0].startswith("From 100 labelled arguments, argument F1 is")
    assert f"{bleu['best']:.1f} BLEU" in leads[5]


def test_it_has_every_table(demo_run, page):
    tables = {path.stem for path in (demo_run / "tables").glob("table*.md")}
    assert {"table1", "table_bleu"} <= tables <= set(page.xpath("//h3/@id"))


def test_the_cost_table_has_every_job(demo_run, page):
    rows = page.xpath("//h3[@id='cost']/following-sibling::div[1]//tbody/tr")
    shown = {row[0].text_content(): int(row[1].text_content()) for row in rows}
    jobs = Counter(path.name.partition(".")[0] for path in (demo_run / "logs").glob("*.log"))
    del jobs["report"]
    assert shown == {"all steps": jobs.total(), **jobs}


def test_the_explorer_has_every_translation(demo_run, page):
    packed = page.get_element_by_id("explorer-data").text
    sentences = json.loads(gzip.decompress(base64.b64decode(packed)))
    for position, system in enumerate(page.xpath("//select[@id='system']/option/text()")):
        lines = (demo_run / f"translations/{system}.test.txt").read_text("utf-8").splitlines()
        assert [sentence["outputs"][position] for sentence in sentences] == lines
    assert any("STEM" in sentence["derivations"]["aep"] for sentence in sentences)
    assert not any("STEM" in sentence["derivations"]["best"] for sentence in sentences)


def test_snakemakes_own_report_includes_it(demo_run, clausewise, tmp_path):
    output = tmp_path / "workflow.html"
    result = clausewise("run", "--cores", "1", "--report", output, cwd=demo_run.parent.parent)
    assert result.returncode == 0, result.stderr
    assert '"report.html"' in output.read_text("utf-8")
