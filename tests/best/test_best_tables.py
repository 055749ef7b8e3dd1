import numpy as np
import pandas as pd
import pytest

from clausewise.corpus.column import Column
from clausewise.evaluation.role_scores import score_roles
from clausewise.report.cells import draw
from clausewise.report.table import write_tsv
from clausewise.report.tables import best as best_tables
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.experiments.best import identification
from clausewise.roles.experiments.languages import LanguagePair, Resources
from clausewise.roles.experiments.measurements import Condition, Measurement, write_measurements
from clausewise.roles.labeller.pipeline import train_labeller
from clausewise.settings.methods import Design


def measured(system, size, accuracies, pair=("en", "xx")):
    """One measurement for each sample, on 100 one-argument sentences."""
    gold = Column.constant("right", 100)
    return [
        Measurement(
            Condition(*pair, "projection", size, sample),
            system,
            "test",
            gold,
            Column.from_strings(["right"] * correct + ["wrong"] * (100 - correct)),
            np.arange(100),
        )
        for sample, correct in enumerate(accuracies, 1)
    ]


@pytest.fixture
def files(tmp_path):
    measurements = [
        *measured("init", 600, [50, 52, 51]),
        *measured("init", 600, [10, 10], pair=("xx", "en")),
        *measured("best", 600, [70, 74, 72]),
        *measured("best-encoder", 600, [51, 53, 52]),
        *measured("best-no-word-vectors", 600, [69, 71, 70]),
        *measured("init", 200, [60, 60]),
        *measured("best", 200, [30, 30]),
        *measured("full", 20000, [80]),
    ]
    write_measurements(tmp_path / "all.parquet", measurements)
    return [tmp_path / "all.parquet"]


def test_the_role_table_compares_both_tiers_with_init(files):
    table = best_tables.role_table(files, 600)
    (row,) = (dict(zip(table.columns, cells, strict=True)) for cells in table.cells())
    assert (row["pair"], row["INIT"], row["FULL"]) == ("en-xx", "51.00 ± 1.00", "80.00")
    assert (row["Δ best"], row["Δ best-encoder"]) == ("+21.00 ± 1.00", "+1.00 ± 0.00")
    assert table.bold == {(0, "Δ best")}


def test_a_significant_loss_is_shown_but_is_not_bold(files):
    table = best_tables.size_table(files, 600)
    assert table.frame["arguments"].tolist() == [200, 600]
    assert list(map(draw, table.frame.loc[0, ["Δ best", "p best"]])) == ["-30.00 ± 0.00", "<0.001"]
    assert table.bold == {(1, "Δ best")}
    assert table.frame["best-encoder"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("best", "bold", "note"),
    [([95, 50, 52], set(), "other training samples"), ([95], {(0, "Δ best")}, "one training")],
)
def test_one_lucky_sample_among_several_is_not_significant(tmp_path, best, bold, note):
    systems = {"init": [50] * len(best), "best": best, "full": [99]}
    measurements = [one for name in systems for one in measured(name, 600, systems[name])]
    write_measurements(tmp_path / "all.parquet", measurements)
    table = best_tables.role_table([tmp_path / "all.parquet"], 600)
    assert table.bold == bold
    assert note in table.notes[1]


def test_ablations_are_changes_on_the_same_samples(files):
    assert best_tables.ablation_table(files, 600).cells() == [
        ["best", "72.00 ± 2.00"],
        ["without word vectors", "-2.00 ± 1.00"],
    ]


def test_the_identification_table_agrees_with_the_conll_scorer(prepared, corpora, tmp_path):
    gold, design = corpora["de.dev"], Design(samples=1, projection_size=50)
    german = Resources("de", corpora["de.train"], {"dev": gold}, False, design, 0)
    pair = LanguagePair(german, german, None, Bootstrapping())
    write_tsv(pd.DataFrame(identification(pair, prepared)), tmp_path / "found.tsv")
    table = best_tables.identification_table([tmp_path / "found.tsv"], 50).frame
    assert table["given"].tolist() == ["predicates", "nothing"]
    initial = german.initial(50, 1)
    best = prepared(initial._replace(labeller=train_labeller(initial.corpus, False)))
    for row in table.to_dict("records"):
        for system, labeller in (("INIT", initial.labeller), ("best", best)):
            counts = score_roles(gold, labeller.label(gold, row["given"]).corpus).arguments
            shown = [row[f"{system} {score}"] for score in ("P", "R", "F1")]
            assert shown == pytest.approx([counts.precision, counts.recall, counts.f1], abs=0.01)
