import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.report.cells import draw
from clausewise.report.tables import best as best_tables
from clausewise.roles.experiments.measurements import Condition, Measurement, write_measurements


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


def test_an_encoder_with_fewer_samples_is_compared_on_those(tmp_path):
    systems = {"init": [50, 60, 10], "best": [70] * 3, "best-encoder": [52, 64], "full": [99]}
    measurements = [one for name in systems for one in measured(name, 600, systems[name])]
    write_measurements(tmp_path / "all.parquet", measurements)
    table = best_tables.role_table([tmp_path / "all.parquet"], 600)
    assert draw(table.frame.loc[0, "Δ best-encoder"]) == "+3.00 ± 1.41"
    assert "first 2 of the 3 samples" in table.notes[-1]
