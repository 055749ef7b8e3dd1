"""The tables, findings and curves of argument F1, from planted scores."""

import pandas as pd
import pytest
from lxml import html

from clausewise.report.page.findings import f1_findings
from clausewise.report.page.html import write_page
from clausewise.report.page.run import Run
from clausewise.report.table import write_table, write_tsv
from clausewise.report.tables import f1
from clausewise.roles.experiments.tiers import SCORE_COLUMNS


def planted(language, system, size, figures, whole=False, inventory=False, spans=False, less=2):
    """Rows with these F1s for the samples, and `less` with nothing given unless that is None."""
    trial, partial = (language, system, size, whole), language == "lv"
    return [
        (
            *trial,
            sample,
            inventory,
            "test",
            given,
            partial,
            90,
            f1,
            f1,
            f1,
            f1 - 8 if spans else None,
        )
        for sample, figure in enumerate(figures, 1)
        for given, f1 in [("predicates", figure), ("nothing", figure - (less or 0))]
        if less or given == "predicates"
    ]


ROWS = [
    *planted("fi", "best", 0, [48.0]),
    *planted("fi", "init", 600, [40.0, 40.0]),
    *planted("fi", "train", 600, [50.0, 52.0]),
    *planted("fi", "best", 600, [59.0, 61.0]),
    *planted("fi", "best-encoder", 600, [66.0]),
    *planted("fi", "best", 2000, [63.0, 65.0], less=None),
    *planted("fi", "best", 4135, [63.5], whole=True),
    *planted("lv", "best", 600, [35.0]),
    *planted("lv", "best", 600, [50.0], inventory=True),
    *planted("en-all", "train", 81371, [77.0], whole=True, spans=True),
]


@pytest.fixture
def files(tmp_path):
    """The scores, and the file of a job whose size the corpus could not fill."""
    for name, rows in {"some": ROWS, "none": []}.items():
        write_tsv(pd.DataFrame(rows, columns=SCORE_COLUMNS), tmp_path / f"{name}.tsv")
    return [tmp_path / "some.tsv", tmp_path / "none.tsv"]


def test_the_main_table_has_each_way_of_scoring(files):
    table = f1.f1_table(files, 600)
    assert table.columns[2:5] == ["train", "train, nothing given", "best"]
    assert [" | ".join(filter(None, row)) for row in table.cells()] == [
        "Finnish | 0 | 48.0 | 46.0 | 1",
        "Finnish | 600 | 51.0 ± 1.4 | 49.0 ± 1.4 | 60.0 ± 1.4 | 58.0 ± 1.4 | "
        "66.0 | 64.0 | 2 / 2 / 1",
        "Finnish | all 4,135 | 63.5 | 61.5 | 1",
        "Latvian | 600 | 35.0 | 33.0 | 1",
        "Latvian, with a derived frame inventory | 600 | 50.0 | 48.0 | 1",
        "English (en-all) | all 81,371 | 77.0 | 75.0 | 1",
        "English (en-all), by exact spans | all 81,371 | 69.0 | 67.0 | 1",
    ]
    assert table.notes[-1].endswith("not judged: Latvian.")


def test_the_curve_has_every_size(files):
    rows = f1.curve_table(files, 600).cells()
    assert [(row[1], row[3]) for row in rows if row[0] == "Finnish"] == [
        ("0", "48.0"),
        ("600", "60.0 ± 1.4"),
        ("2,000", "64.0 ± 1.4"),
        ("all 4,135", "63.5"),
    ]


def test_the_findings_say_where_more_labels_hurt(files):
    scores = f1.read_scores(files)
    sampled, whole, none, more = f1_findings(scores)
    assert sampled.lead.endswith("F1 is 35.0 to 60.0 with best, and 66.0 with best-encoder.")
    assert "60.0 (58.0) in Finnish and 35.0 (33.0) in Latvian" in sampled.detail
    assert "Against the labels alone, best scores +9.0." in sampled.detail
    assert whole.lead == "From the whole corpus, argument F1 is 63.5 with best."
    assert none.lead.endswith("F1 is 48.0 with best.")
    assert more.detail.endswith("falls on 1: best −0.5 in Finnish from 2,000 to 4,135.")
    assert "No labeller got worse" in f1_findings(scores[scores["size"] != 2000])[-1].lead


def test_a_page_may_have_f1_alone(files, tmp_path):
    tables = [tmp_path / f"{name}.tsv" for name in ("table_f1_sizes", "table_f1")]
    for path in tables:
        write_table(f1.TABLES[path.stem](files, 600), path)
    write_page(Run("f1", table_files=tables, f1_file=files[0]), tmp_path / "report.html")
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert page.xpath("//main/section/@id") == ["findings", "f1"]
    assert page.xpath("//h3/@id") == ["table_f1", "table_f1_sizes"]
    assert len(page.xpath("//*[@class='curves']/div")) == 4
