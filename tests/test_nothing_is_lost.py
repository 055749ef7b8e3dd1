"""No command, call or run replaces an input, or a file that the user did not name."""

import csv
import os
import shutil
import subprocess
import sys

import pytest

from clausewise.errors import InputError
from clausewise.files import write_lines
from clausewise.outputs import check_outputs
from clausewise.report.table import read_tsv
from clausewise.store import Bundle, load_model, save_model


@pytest.mark.parametrize(
    "command",
    [
        "roles label model mine -o mine",
        "roles suggest model mine -n 1 -o mine",
        "translate model mine -o mine",
        "align other mine -o mine",
        "parse mine --model model -o mine",
        "parser teach other mine --model model -o mine",
        "language-model other mine -o mine",
        "evaluate bleu mine other -o mine",
        "evaluate bleu other name=mine -o mine",
        "evaluate sheet other other a=other b=mine -o sheet --key mine",
        "evaluate judgements other mine -o mine",
        "roles bootstrap other --source other --bitext other mine -o mine",
    ],
)
def test_no_command_replaces_its_input(clausewise, tmp_path, command):
    for name in ("mine", "other"):
        (tmp_path / name).write_text("years of work\n")
    result = clausewise(*command.split(), cwd=tmp_path)
    assert result.returncode == 1 and "mine: is also an input" in result.stderr
    assert (tmp_path / "mine").read_text() == "years of work\n"


def test_an_input_is_known_by_any_name(tmp_path):
    given, model = tmp_path / "given", tmp_path / "model"
    given.write_text("text")
    model.mkdir()
    (tmp_path / "soft").symlink_to(given)
    os.link(given, tmp_path / "hard")
    for name in ("soft", "hard", "model/../given"):
        with pytest.raises(InputError, match="which writing would destroy"):
            check_outputs([tmp_path / name], [given])
    with pytest.raises(InputError, match="inside the input"):
        check_outputs([model / "weights.npy"], [model])
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "new", model / "../new"], [])
    check_outputs([tmp_path / "new"], [given, model])


def test_standard_input_counts(tmp_path):
    (tmp_path / "text").write_text("a b\n")
    with (tmp_path / "text").open() as stream:
        command = [sys.executable, "-m", "clausewise", "language-model", "-", "-o", "text"]
        assert subprocess.run(command, stdin=stream, cwd=tmp_path).returncode == 1
    assert (tmp_path / "text").read_text() == "a b\n"


def test_a_table_replaces_only_its_own_other_forms(clausewise, tmp_path):
    write_lines(tmp_path / "reference", ["a b c d e"])
    (tmp_path / "paper.tex").write_text("years of work")

    def score(name):
        command = "evaluate", "bleu", "reference", f"{name}=reference", "-o", "paper.tsv"
        return clausewise(*command, cwd=tmp_path)

    assert "paper.tex was left as it is" in score("first").stderr
    score("second")
    assert (tmp_path / "paper.tex").read_text() == "years of work"
    assert "second" in (tmp_path / "paper.md").read_text()
    edited = (tmp_path / "paper.md").read_text().replace("second", "ours")
    (tmp_path / "paper.md").write_text(edited)
    score("third")
    assert (tmp_path / "paper.md").read_text() == edited
    assert "third" in (tmp_path / "paper.tsv").read_text()


def test_a_model_replaces_only_its_own_kind(clausewise, demo_data, tmp_path):
    save_model(tmp_path / "model", "parser", Bundle({"hours": 5}))
    result = clausewise(
        "roles", "train", demo_data / "roles/de.dev.conllu", "-o", tmp_path / "model"
    )
    assert result.returncode == 1 and "kind 'parser'" in result.stderr
    assert load_model(tmp_path / "model", "parser").metadata == {"hours": 5}


@pytest.mark.parametrize("command", ["demo mine", "run --config data_dir=mine -n"])
@pytest.mark.parametrize("was_demo", [False, True])
def test_synthetic_data_replaces_no_corpus(clausewise, demo_data, tmp_path, command, was_demo):
    if was_demo:
        shutil.copytree(demo_data, tmp_path / "mine")
    write_lines(tmp_path / "mine/roles/de.train.conllu", ["years of work"])
    result = clausewise(*command.split(), cwd=tmp_path)
    assert result.returncode == 1 and "de.train.conllu" in result.stderr
    assert (tmp_path / "mine/roles/de.train.conllu").read_text() == "years of work\n"


def test_the_demo_replaces_itself(clausewise, demo_data, tmp_path):
    shutil.copytree(demo_data, tmp_path / "data")
    assert clausewise("demo", tmp_path / "data", "--seed", 2).returncode == 0
    name = "roles/de.dev.conllu"
    assert (tmp_path / "data" / name).read_bytes() != (demo_data / name).read_bytes()


def test_a_run_keeps_out_of_a_folder_with_the_users_tables(clausewise, tmp_path):
    write_lines(tmp_path / "thesis/tables/table1.tex", ["years of work"])
    result = clausewise("run", "--config", "results_dir=thesis", "-n", cwd=tmp_path)
    assert result.returncode == 1 and "was not written by a run" in result.stderr


def fill_in(sheet, copy):
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    with open(copy, "w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *([*row[:5], "A"] for row in rows)])
    return len(rows)


def judged(clausewise, key, sheet):
    result = clausewise("evaluate", "judgements", key, sheet, "-o", sheet.with_name("votes.tsv"))
    assert result.returncode == 0, result.stderr
    return read_tsv(sheet.with_name("votes.tsv")).iloc[0, 1:4].to_dict()


def test_a_judges_copy_outlives_a_new_sheet(clausewise, tmp_path):
    for name in ("source", "x", "y", "z"):
        write_lines(tmp_path / name, [f"{name} {number}" for number in range(30)])
    command = "evaluate sheet source source -o sheet.csv --key key.json --sentences"
    clausewise(*command.split(), 6, "x", "y", cwd=tmp_path)
    fill_in(tmp_path / "sheet.csv", tmp_path / "judge.csv")
    clausewise(*command.split(), 10, "x", "z", cwd=tmp_path)
    assert fill_in(tmp_path / "sheet.csv", tmp_path / "later.csv") == 10
    votes = [
        judged(clausewise, tmp_path / "key.json", tmp_path / n) for n in ("judge.csv", "later.csv")
    ]
    assert votes == [
        {"equal quality": 0, "x better": 3, "y better": 3},
        {"equal quality": 0, "x better": 5, "z better": 5},
    ]


def test_judgements_outlive_a_rerun(clausewise, demo_run, tmp_path):
    folder = tmp_path / "results" / "demo" / "human_eval"
    shutil.copytree(demo_run, folder.parent)
    count = fill_in(folder / "sheet.csv", folder / "sheet.csv")
    filled = (folder / "sheet.csv").read_bytes()
    only = "--forcerun", "human_eval", "--allowed-rules", "human_eval", "--", "human_eval"
    for change in ([], ["--config", "evaluation={human_sentences: 2}"]):
        result = clausewise("run", *change, *only, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        assert (folder / "sheet.csv").read_bytes() == filled
        assert (folder / "sheet-2.csv").exists() == bool(change)
    assert sum(judged(clausewise, folder / "key.json", folder / "sheet.csv").values()) == count
