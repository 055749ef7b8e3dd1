"""`translator train`, from the files that users have."""

import gzip
import json

import pytest

import clausewise as cw
from clausewise.files import read_lines, write_lines
from clausewise.settings.methods import Tuning

QUICK = cw.TranslationSettings(tuning=Tuning(rounds=1, n_best=10))


@pytest.fixture(scope="module")
def lines(demo_data):
    def read(part, language):
        return read_lines(demo_data / f"bitext/en-de/{part}.{language}.txt")

    return read


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_english_into_german_with_no_parser_and_no_dev_set(lines, tmp_path):
    write_lines(tmp_path / "terms", ["minutes\tProtokoll"])
    sides = [lines("train", language)[:600] for language in ("en", "de")]
    options = {"glossary": tmp_path / "terms", "settings": QUICK}
    model = cw.train_translator(*sides, tmp_path / "model", **options)
    assert model.bleu.keys() == {"phrase", "best"} and 10 < model.bleu["best"] < 90
    german = cw.translate(tmp_path / "model", lines("test", "en"))
    pairs = [
        (set(a.split()), set(b.split())) for a, b in zip(german, lines("test", "de"), strict=True)
    ]
    assert sum(len(a & b) for a, b in pairs) > 0.5 * sum(len(b) for _, b in pairs)
    assert "Protokoll" in cw.translate(model, ["We read the minutes."])[0]


def test_no_pair_is_lost_to_tuning(lines):
    coined = [
        f"x{first}{second}"
        for first in "abcdefghijklmnopqrstuvwxy"
        for second in "bcdfghjklmnpqrst"
    ]
    source, target = [f"das {word}ung" for word in coined], [f"the {word}ing" for word in coined]
    model = cw.train_translator(source * 2, target * 2, systems=["phrase"], settings=QUICK)
    # Each pair has a word of its own, so an honest score has seen none of them.
    assert model.bleu["phrase"] < 5
    assert [line.lower() for line in cw.translate(model, source)] == target


def test_untidy_files_and_one_file_give_the_same_bytes(lines, clausewise, tmp_path):
    german, english = (lines("train", language)[:60] for language in ("de", "en"))
    cw.train_translator(
        [*german, "", " "], english, tmp_path / "clean", systems=["phrase"], threads=1
    )
    rows = ["\t".join(pair) for pair in zip(german, english, strict=True)]
    rows[20:20] = ["", "Nur eine Seite.\t"]
    (tmp_path / "both.gz").write_bytes(gzip.compress("\r\n".join(rows).encode("utf-8-sig")))
    options = "--languages", "de", "en", "--system", "phrase", "--threads", 2
    result = clausewise("translator", "train", "both.gz", *options, "-o", "untidy", cwd=tmp_path)
    assert result.returncode == 0 and "too few to tune on" in result.stderr
    assert contents(tmp_path / "untidy") == contents(tmp_path / "clean")


def test_one_pair_is_enough():
    assert list(cw.translate(cw.train_translator(["Haus"], ["house"]), ["Haus"])) == ["House"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda de, en: {"target": en[:-1]}, "must match line for line"),
        (lambda de, en: {"target": [*en[:150], *en[151:], "More."]}, "has slid"),
        (lambda de, en: {"target": de}, "has the same text"),
        (lambda de, en: {"source": [], "target": []}, "has no sentences"),
        (lambda de, en: {"source": ["Ja.", ""], "target": ["", "No."]}, "no usable"),
        (lambda de, en: {"dev": (de[:50], en[:50])}, "are also in the source"),
        (lambda de, en: {"monolingual": [de]}, "should be in the language of the target"),
        (lambda de, en: {"languages": ("en", "de")}, "should be the English side"),
        (lambda de, en: {"systems": ["neural"]}, "there is no system"),
        (lambda de, en: {"systems": ["aep"]}, "name the languages"),
        (lambda de, en: {"systems": ["aep"], "languages": ("de", "en")}, "needs trees"),
    ],
)
def test_faults_are_found_before_the_long_work(lines, change, cause, capsys):
    german, english = (lines("train", language)[:400] for language in ("de", "en"))
    with pytest.raises(cw.ClausewiseError, match=cause):
        cw.train_translator(**{"source": german, "target": english} | change(german, english))
    assert "Training" not in capsys.readouterr().err


def test_a_swapped_dev_set_is_refused(lines):
    sides = [lines("train", language) for language in ("de", "en")]
    with pytest.raises(cw.InputError, match="should be in the language of the source"):
        cw.train_translator(*sides, dev=(lines("dev", "en"), lines("dev", "de")))


def test_a_folder_of_the_users_is_not_replaced(tmp_path):
    write_lines(tmp_path / "thesis.tex", ["years of work"])
    with pytest.raises(cw.InputError, match="no part of a model"):
        cw.train_translator(["Haus"], ["house"], tmp_path)


def test_clause_pairs_are_json_lines(clausewise, demo_data):
    sides = [demo_data / f"bitext/en-de/dev.{language}.conllu" for language in ("de", "en")]
    result = clausewise("translator", "clauses", *sides)
    assert len([json.loads(line) for line in result.stdout.splitlines()]) > 50
    assert "should be the English side" in clausewise("translator", "clauses", *sides[::-1]).stderr


def test_the_export_has_the_planted_pair(clausewise, tmp_path):
    cw.train_translator(["Haus"] * 3, ["house"] * 3, tmp_path / "model", systems=["phrase"])
    result = clausewise("translator", "export", "model", "-o", "moses", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (line,) = read_lines(tmp_path / "moses/phrase-table.gz")
    assert line.startswith("haus ||| house ||| ")
