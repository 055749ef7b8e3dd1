import json

import pandas as pd
import pytest

from clausewise.files import write_json, write_lines
from clausewise.report.cells import Quantity
from clausewise.report.page.run import Run
from clausewise.report.table import Table, write_table, write_tsv

MARKUP = '</script><img src=x> &amp; "{{ 1 }}" <!--'
ACCURACY = {"init": 60, "self": 59, "joint": 60.5, "oracle": 67, "best": 68}


def role_scores():
    rows = [
        (target, size, sample, system, test, accuracy + offset + sample - 2 + (size - 600) / 200)
        for target, offset in (("es", 0), ("cs", 2))
        for size in (200, 600, 2000)
        for sample in (1, 2, 3)
        for test in ("test", "ood")
        for system, accuracy in ACCURACY.items()
        if system != "oracle" or size == 600
    ]
    rows += [(target, 20000, 1, "full", "test", 79.0) for target in ("es", "cs")]
    frame = pd.DataFrame(rows, columns=["target", "size", "sample", "system", "test", "accuracy"])
    frame.loc[(frame["target"] == "cs") & (frame["system"] == "best"), "accuracy"] -= 3
    frame.loc[frame["test"] == "ood", "accuracy"] -= 5
    return frame.assign(source="en", setup="projection")


def role_details(target):
    overall = [["ARG0", "agent", 90], ["ARG0", MARKUP, 10], ["ARG1", "theme", 50]]
    return {
        "source": "en",
        "target": target,
        "correspondence": [
            {"source_predicate": None, "target_predicate": None, "counts": overall},
            {"source_predicate": "fear", "target_predicate": "temer", "counts": overall[1:]},
        ],
        "confusions": {
            "init": [["agent", "agent", 6], ["agent", "theme", 4], ["theme", "agent", 2]],
            "best": [["agent", "agent", 9], ["agent", "time", 1], ["theme", "theme", 2]],
        },
        "examples": [
            {
                "source": {"words": ["We", "fear", MARKUP], "predicate": 1, "roles": [[2, "ARG1"]]},
                "target": {
                    "words": ["Lo", "tememos"],
                    "predicate": 1,
                    "before": [[0, "agent"]],
                    "after": [[0, "theme"]],
                },
                "links": [[1, 1], [2, 0]],
            }
        ],
    }


@pytest.fixture
def explanation():
    clause = {
        "german": f"wir stimmen für {MARKUP}",
        "modifiers": ["wir", f"für {MARKUP}"],
        "decisions": [["STEM", "vote"], ["MOD(2)", "post-verb"]],
        "tree": ["S", ["NP-A", "we"], ["VP", ["V", "vote"], ["PP", f"for {MARKUP}"]]],
    }
    phrases = [{"source": "wir", "target": "we"}, {"source": MARKUP, "target": MARKUP}]
    return {
        "source": MARKUP,
        "translation": MARKUP,
        "system": "best",
        "used_aeps": True,
        "clauses": [clause],
        "phrases": phrases,
    }


@pytest.fixture
def role_files(tmp_path):
    write_tsv(role_scores(), tmp_path / "role_scores.tsv")
    for target in ("es", "cs"):
        write_json(tmp_path / f"{target}.json", role_details(target))
    wide = {f"system {number}": 1.0 for number in range(9)}
    frame = pd.DataFrame({"pair": [MARKUP], "INIT": [Quantity(60, 1, 1)], **wide})
    write_table(Table("Table 1", frame, [MARKUP], {(0, "INIT")}), tmp_path / "table1.tsv")
    return {
        "table_files": [tmp_path / "table1.tsv"],
        "role_score_file": tmp_path / "role_scores.tsv",
        "role_detail_files": [tmp_path / "es.json", tmp_path / "cs.json"],
    }


@pytest.fixture
def translation_files(tmp_path, explanation):
    good, bad = "we vote for the report today", "we today for that report vote"
    texts = {
        "source": ["eins", "zwei", MARKUP, "", "Straße: wie geht’s heute?", *["Füller"] * 9],
        "reference": [good, good, MARKUP, "", *[good] * 10],
        "phrase": [good, bad, MARKUP, "", *[good] * 10],
        "best": [bad, good, MARKUP, "", *[good] * 10],
    }
    for name, lines in texts.items():
        write_lines(tmp_path / f"{name}.txt", lines)
    write_lines(tmp_path / "best.jsonl", [json.dumps(explanation)] * 14)
    scores = [
        ("phrase", 24.0, None),
        ("aep", 22.5, 0.0001),
        ("best", 24.4, 0.2),
        ("moses", 24.6, 1),
    ]
    frame = pd.DataFrame(scores, columns=["system", "BLEU", "p"])
    frame["lead p"] = [0.2, 0.0001, None, 0.04]
    write_table(Table("Translation quality", frame), tmp_path / "table_bleu.tsv")
    return {
        "table_files": [tmp_path / "table_bleu.tsv"],
        "source_file": tmp_path / "source.txt",
        "reference_file": tmp_path / "reference.txt",
        "translation_files": {name: tmp_path / f"{name}.txt" for name in ("phrase", "best")},
        "explanation_files": [tmp_path / "best.jsonl"],
    }


@pytest.fixture
def run(tmp_path, role_files, translation_files):
    summary = {"corpus": "en-de", "unit": "pairs", "read": 1200, "kept": 1193}
    write_json(tmp_path / "summary.json", summary | {"dropped": {"empty": 5, "too long": 2}})
    jobs = {"align.de": "10\t900\t8", "align.es": "20\t700\t18", "quick": "1\tNA\tNA"}
    jobs["report"] = "5\t50\t5"
    for name, row in jobs.items():
        write_lines(tmp_path / "benchmarks" / f"{name}.tsv", ["s\tmax_rss\tcpu_time", row])
    tables = {"table_files": role_files["table_files"] + translation_files["table_files"]}
    return Run(
        "example",
        synthetic=True,
        data_notes=["The roles were projected."],
        summary_files=[tmp_path / "summary.json"],
        benchmark_folder=tmp_path / "benchmarks",
        **role_files | translation_files | tables,
    )


@pytest.fixture
def markup():
    """Corpus text that would break a page if it were not escaped."""
    return MARKUP
