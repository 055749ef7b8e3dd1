import csv
import random

import pytest
from openpyxl import Workbook
from sklearn.metrics import cohen_kappa_score

from clausewise.errors import InputError
from clausewise.evaluation.human_agreement import agreement, majority
from clausewise.evaluation.human_sheet import ANSWER, Key, draw_items, read_judgements
from clausewise.files import write_lines
from clausewise.report.table import read_tsv

KEY = Key(["old", "new"], {"s1-a": "old", "s2-b": "new", "s3-c": "new", "s4-d": "old"})
ROWS = [
    ["Judge: Č; 2 May"],
    [],
    [ANSWER, "source", "Item"],
    ["a ", 'Größe; "so",\nja', "s2-b"],
    ["A", "", "s1-a"],
    ["", "", ""],
    ["Same", "", "s4-d"],
    ["", "", "s3-c"],
]
JUDGED = {"s1-a": -1, "s2-b": 1, "s4-d": 0}


def save(path, rows, encoding="utf-8", delimiter=","):
    with open(path, "w", encoding=encoding, errors="replace", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


def test_from_outputs_to_the_table(clausewise, tmp_path):
    write_lines(tmp_path / "source", [f'=SUM({n}), "ü"' for n in range(40)])
    write_lines(tmp_path / "old", [f"Bad {n}" for n in range(40)])
    write_lines(tmp_path / "new", [f"Good {n}" if n % 4 else f"bad  {n}" for n in range(40)])
    options = "-o", "sheet.csv", "--key", "key.json", "--sentences", 20
    clausewise("evaluate", "sheet", "source", "source", "old", "new", *options, cwd=tmp_path)
    text = (tmp_path / "sheet.csv").read_text("utf-8-sig")
    header, *rows = csv.reader(text.splitlines())
    assert "old" not in text and "new" not in text
    assert all(row[1].startswith("'=SUM") and row[5] == "" for row in rows)
    numbers = [int(row[3].split()[1]) for row in rows]
    assert len(set(numbers)) == 20 and all(n % 4 for n in numbers) and numbers != sorted(numbers)
    save(tmp_path / "keen", [header, *([*r[:5], "BA"["Good" in r[3]]] for r in rows)])
    save(tmp_path / "lazy", [header, *([*r[:5], "A"] for r in rows)])
    clausewise("evaluate", "judgements", "key.json", "keen", "lazy", "-o", "t.tsv", cwd=tmp_path)
    table = read_tsv(tmp_path / "t.tsv")
    counts = table[["equal quality", "old better", "new better"]].to_numpy().tolist()
    assert counts == [[0, 0, 20], [0, 10, 10], [10, 0, 10]]
    assert table["p"].tolist() == pytest.approx([2**-19, 1, 2**-9])


def test_capitals_do_not_give_a_system_away():
    (item,), _ = draw_items(["q"], ["r"], {"x": ["We go"], "y": ["we went"]}, 5, 1)
    assert {item.a, item.b} == {"we go", "we went"}


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_sheets_as_spreadsheets_save_them(tmp_path, encoding, delimiter):
    assert read_judgements(save(tmp_path / "s.csv", ROWS, encoding, delimiter), KEY) == JUDGED


def test_a_workbook_with_the_sheet_on_its_second_tab(tmp_path):
    workbook = Workbook()
    tab = workbook.create_sheet()
    for row in ROWS:
        tab.append(row)
    workbook.save(tmp_path / "s.xlsx")
    assert read_judgements(tmp_path / "s.xlsx", KEY) == JUDGED


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["s1-a", "maybe"]], "2.*'maybe' is not A, B or same"),
        ([["s9-z", "A"]], "not in the key"),
        ([["s1-a", "A"], ["s1-a", "B"]], "3.*occurs twice"),
        ([["s1-a", ""]], "no answers"),
    ],
)
def test_bad_sheets(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_judgements(save(tmp_path / "s.csv", [["item", ANSWER], *rows]), KEY)


def test_kappa_is_scikit_learns_on_the_shared_items():
    generator = random.Random(0)
    first = generator.choices((-1, 0, 1), k=60)
    second = [answer if generator.random() < 0.6 else 0 for answer in first[:50]]
    found = agreement(dict(enumerate(first)), dict(enumerate(second)))
    assert found.items == 50 and found.kappa == pytest.approx(cohen_kappa_score(first[:50], second))
    assert agreement({"x": 1}, {"x": 1}).kappa is None and agreement({"x": 1}, {"y": 1}) is None


def test_the_majority():
    judges = [{"x": 1, "y": 1, "z": -1}, {"x": 1, "y": -1}, {"x": -1, "y": 0}]
    assert majority(judges) == {"x": 1, "y": 0, "z": -1}
