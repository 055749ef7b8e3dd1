import re
from dataclasses import asdict

import pandas as pd
import pytest
from lxml import html

from clausewise.errors import InputError
from clausewise.report.cells import Quantity
from clausewise.report.names import INGREDIENTS
from clausewise.report.page.accounts import account_tables
from clausewise.report.page.curves import curve_table, write_figure
from clausewise.report.page.drawing import draw_roles, draw_translation
from clausewise.report.page.findings import findings, role_findings, translation_findings
from clausewise.report.page.html import write_page
from clausewise.report.page.role_views import heat_map, role_table
from clausewise.report.page.run import Run, table_sections
from clausewise.report.table import Table
from clausewise.translation import recipes


def page_of(run, folder):
    write_page(run, folder / "report.html")
    return html.fromstring((folder / "report.html").read_text("utf-8"))


def test_findings_give_the_planted_figures(run):
    best, paper, translator, slides = (" ".join(finding) for finding in findings(run))
    assert "600 labelled arguments" in best
    assert "+8.0 in Spanish and +5.0 in Czech" in best
    assert "68.0% in Spanish and 67.0% in Czech" in best
    assert "+1.5 points against self-training, and +0.5 against the labels alone" in paper
    assert "79.0% in Spanish" in paper
    assert "24.4 BLEU, +0.4 against the phrase-based baseline (not significant" in translator
    assert "Against moses, at 24.6, best scores −0.2 (p = 0.040)" in translator
    assert "aep −1.5 (p < 0.001)" in slides
    assert "Others score higher" not in best
    assert "The highest score is that of moses, 24.6." in translator
    assert not re.search("the best", best + translator, re.IGNORECASE)


def test_findings_name_the_labellers_that_beat_best(run):
    scores = run.role_scores[run.role_scores["sample"] == 1].copy()
    scores.loc[(scores["system"] == "best") & (scores["target"] == "cs"), "accuracy"] -= 6
    lead, detail = role_findings(scores)[0]
    assert "−1.0 to +8.0 points" in lead
    assert "led by JOINT in Czech. From one sample" in detail


def test_only_our_aep_systems_count_as_tree_to_tree():
    bleu = {"phrase": 20, "restructured": 23, "aep": 19, "aep-theirs": 30, "best": 31}
    scores = pd.DataFrame({"BLEU": bleu, "p": 0.01, "lead p": 0.01})
    default, trees = translation_findings(scores)
    assert "highest" not in default.lead
    assert "score −1.0 BLEU" in trees.lead
    assert "with no AEPs, scores +3.0" in trees.detail


def test_every_ingredient_is_described():
    assert set(INGREDIENTS) == set(recipes.INGREDIENTS)


def test_curves_give_the_mean_and_spread(run):
    frame = curve_table(run.role_scores).frame.set_index(["direction", "set", "arguments"])
    assert frame.loc[("English → Spanish", "in domain", 2000), "INIT"] == Quantity(67, 1, 1)
    assert frame.loc[("English → Czech", "out of domain", 200), "best"] == Quantity(60, 1, 1)


def test_the_figure_is_repeatable_and_says_that_it_is_synthetic(run, tmp_path):
    for name in ("a", "b"):
        write_figure(run.role_scores, [tmp_path / f"{name}.svg", tmp_path / f"{name}.pdf"], True)
    for suffix in ("svg", "pdf"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    assert "Synthetic data" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_heat_map_keeps_each_rows_whole_mass():
    counts = [["A0", "agent", 300], ["A1", "theme", 50], ["A1", "agent", 25]]
    counts += [["A1", f"rare{i}", 1] for i in range(25)]
    drawn = heat_map({"source_predicate": None, "target_predicate": None, "counts": counts})
    assert drawn.columns == ["agent", "theme", "(other)"]
    assert drawn.rows == [("A0", 300, [1, 0, 0]), ("A1", 100, [0.25, 0.5, 0.25])]


def test_role_accuracies_and_confusions(run):
    assert role_table(run.role_details()[0]["confusions"]).cells() == [
        ["agent", "10", "60", "90", "time (1)"],
        ["theme", "2", "0", "100", ""],
    ]


def test_drops_and_costs_add_up(run):
    tables = account_tables(run)
    assert tables["dropped"].cells()[0][2:] == ["1,200", "1,193", "7", "empty: 5; too long: 2"]
    assert tables["cost"].cells() == [
        ["all steps", "3", "31", "26", "900"],
        ["align", "2", "30", "26", "900"],
        ["quick", "1", "1", "", ""],
    ]


def test_the_page_stands_alone_and_keeps_text_as_text(run, tmp_path, markup):
    page = page_of(run, tmp_path)
    assert "synthetic" in page.body[0].text_content()
    assert "The roles were projected." in page.body.text_content()
    assert not page.xpath("//*[@src] | //link")
    ids = {f"#{name}" for name in page.xpath("//@id")}
    assert set(page.xpath("//@href")) <= ids
    assert not re.search(r"url\((?!#)|@import", html.tostring(page, encoding="unicode"))
    for place in ("//th/div", "//p[@class='note']", "//th/span", "//svg/text"):
        assert markup in [node.text for node in page.xpath(place)]


def test_the_page_links_to_every_table_and_describes_every_system(run, tmp_path):
    page = page_of(run, tmp_path)
    links = page.xpath("//*[@id='contents']//@href")
    assert links == [f"#{name}" for name in page.xpath("//h3/@id")]
    assert {"#table1", "#table_bleu", "#cost"} <= set(links)
    described = page.xpath("//dl[@class='systems']/dt/text()")
    assert described == ["INIT", "SELF", "JOINT", "ORACLE", "best", "FULL", "phrase", "best"]
    assert "count predicted labels" in page.get_element_by_id("languages").text_content()


def test_a_shared_note_is_shown_once():
    frame = pd.DataFrame({"pair": ["en-es"]})
    tables = {
        f"table{n}": Table(f"Table {n}. Setup", frame, [f"own {n}", "shared"]) for n in (2, 1)
    }
    assert [table.notes for table in table_sections(tables)["roles"].values()] == [
        ["own 1", "shared"],
        ["own 2", "See also the notes under “Table 1”."],
    ]


def test_a_run_may_have_only_one_half(role_files, translation_files, tmp_path):
    halves = [
        (role_files, ["findings", "roles", "languages"]),
        (translation_files, ["findings", "translation", "explorer"]),
        ({}, ["findings"]),
    ]
    for files, sections in halves:
        page = page_of(Run("half", **files), tmp_path)
        assert page.xpath("//main/section/@id") == sections
        assert "synthetic" not in page.body.text_content()


def test_a_short_translation_file_is_refused(run, tmp_path):
    run.translation_files["best"].write_text("one line\n")
    with pytest.raises(InputError, match=r"best\.txt.*1 lines for 14"):
        write_page(run, tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()


def test_the_results_page_has_every_table_and_no_paths(run, tmp_path, step):
    step("tables.results_page", run=asdict(run), page="results.md")
    text = (tmp_path / "results.md").read_text("utf-8")
    assert re.findall(r"^### (.*)", text, re.M) == [
        "Table 1",
        "Figure 4 in numbers",
        "Translation quality",
        "What was dropped from the data",
        "Time and memory",
    ]
    assert "| **60.0 ± 1.0** |" in text
    assert "+8.0 in Spanish" in text
    assert "synthetic" in text
    assert "The roles were projected." in text
    assert str(tmp_path) not in text


def test_roles_are_drawn_under_their_words(markup):
    drawing = html.fromstring(draw_roles([markup, "ran", "家"], [(1, "run.01", [(2, "A1")])]))
    x = {node.text: int(node.get("x")) for node in drawing.iter("text")}
    assert x[markup] < x["ran"] == x["run.01"] < x["家"] == x["A1"]
    assert not list(html.fromstring(draw_roles([], [])).iter("text"))


def test_a_translation_is_drawn_with_its_decisions_and_tree(explanation, markup):
    drawing = html.fromstring(draw_translation(explanation))
    assert drawing.xpath("//dd/text()") == ["vote", "post-verb"]
    assert drawing.xpath("//li/i/text()") == ["we", "vote", f"for {markup}"]
    assert not drawing.xpath("//img")


def test_aeps_that_did_not_build_a_translation_are_not_drawn(explanation):
    drawing = html.fromstring(draw_translation(explanation | {"used_aeps": False}))
    assert not drawing.xpath("//dd | //li")
    assert drawing.xpath("//span/i/text()")[0] == "wir"
