import csv
from random import Random

import numpy as np
import pandas as pd
import pytest
from lxml import html
from markdown_it import MarkdownIt

from clausewise.errors import InputError
from clausewise.report.cells import Joined, PValue, Quantity
from clausewise.report.table import Table, read_table, read_tsv, write_table

AWKWARD = [
    "=SUM(A1)", "+ x", "-foo", "@home", "|||", "<s>", "&amp;", "_", "*a*", '"', "'tis", "NA", "#x",
    "a\\", "[x](y)", "`x`", "$1$", "1. Mai", "a_b", "~~x~~", "![a]", "--",
]  # fmt: skip


def written(tmp_path, table):
    write_table(table, tmp_path / "t.tsv")
    return {kind: (tmp_path / f"t.{kind}").read_text("utf-8") for kind in ("tsv", "md", "tex")}


def test_markdown_renders_to_the_same_text(tmp_path):
    random = Random(0)
    texts = AWKWARD + ["".join(random.choices(AWKWARD, k=3)) for _ in range(200)]
    table = Table("<b>*T*</b>", pd.DataFrame({"a|b": texts}), notes=texts)
    markdown = MarkdownIt().enable(["table", "strikethrough"])
    page = html.fromstring(markdown.render(written(tmp_path, table)["md"]))
    assert [cell.text for cell in page.iter("td")] == texts
    assert [note.text for note in page.iter("p")] == texts
    assert [page.find(".//h2").text, page.find(".//th").text] == ["<b>*T*</b>", "a|b"]


def test_a_spreadsheet_sees_no_formula_and_numbers_stay_numbers(tmp_path):
    frame = pd.DataFrame({"text": ["=1+1", " @x", "-a\tb", "+1.6"], "gain": [-1.5, 2, 1e-9, None]})
    rows = list(
        csv.reader(written(tmp_path, Table("T", frame))["tsv"].splitlines(), delimiter="\t")
    )
    assert rows[1:] == [["'=1+1", "-1.5"], ["' @x", "2.0"], ["'-a b", "1e-09"], ["+1.6", ""]]


def test_latex_is_escaped(tmp_path):
    frame = pd.DataFrame({"a_b": ["[50%] & \\x", "#1"], "score": ["59.0 ± 1.2", "3"]})
    latex = written(tmp_path, Table("$T$", frame, bold={(0, "score")}))["tex"]
    assert r"{[}50\%{]} \& \textbackslash{}x & \textbf{59.0 $\pm$ 1.2} \\" in latex
    assert r"\caption{\$T\$}" in latex
    assert r"\begin{tabular}{lr}" in latex


def test_a_table_reads_back(tmp_path):
    frame = pd.DataFrame({"word": AWKWARD, "n": 12345, "share": 0.126})
    written(tmp_path, Table("A *title*", frame, ["| note", "1. two"], {(8, "word")}, {"share": 1}))
    (tmp_path / "t.md").unlink()
    table = read_table(tmp_path / "t.tsv")
    assert table.frame.to_dict("list") == frame.to_dict("list")
    assert (table.title, table.notes) == ("A *title*", ["| note", "1. two"])
    assert table.bold == {(8, "word")}
    assert table.cells() == [[word, "12,345", "0.1"] for word in AWKWARD]
    assert read_tsv(tmp_path / "t.tsv").to_dict("list") == frame.to_dict("list")


def test_counts_and_gaps_read_back_as_they_were(tmp_path):
    counts = pd.Series([np.int64(1200), None], dtype=object)
    frame = pd.DataFrame({"n": counts, "share": np.float32([np.nan, 2]), "word": ["a", None]})
    write_table(Table("T", frame), tmp_path / "t.tsv")
    assert read_table(tmp_path / "t.json").cells() == [["1,200", "", "a"], ["", "2.00", ""]]
    assert "NaN" not in (tmp_path / "t.json").read_text()


def test_means_and_p_values_stay_numbers_until_they_are_drawn(tmp_path):
    cells = [Quantity(61.204, spread=1.046), Quantity(0.5, 1, signed=True), Quantity(1200, 0)]
    cells += [PValue(0.0009), PValue(0.0314), Joined([3, 1, 0], " / ")]
    shown = ["61.20 ± 1.05", "+0.5", "1,200", "<0.001", "0.031", "3 / 1 / 0"]
    written(tmp_path, Table("T", pd.DataFrame({"cell": cells})))
    table = read_table(tmp_path / "t.json")
    assert table.frame["cell"].tolist() == cells
    assert [text for (text,) in table.cells()] == shown
    assert read_tsv(tmp_path / "t.tsv")["cell"].tolist() == shown


def test_other_json_is_refused(tmp_path):
    (tmp_path / "t.json").write_text('{"some": "data"}')
    with pytest.raises(InputError, match=r"t\.json"):
        read_table(tmp_path / "t.json")
