import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_roles
from clausewise.evaluation.role_scores import score_roles
from clausewise.report.tables.role_comparison import score_rows
from clausewise.report.tables.roles import paper_table
from clausewise.roles.bootstrap.procedure import Bootstrapping, align_frames, retrain
from clausewise.roles.experiments.details import describe_pair
from clausewise.roles.experiments.languages import LanguagePair, Resources
from clausewise.roles.experiments.measurements import (
    Condition,
    Measurement,
    read_measurements,
    write_measurements,
)
from clausewise.roles.experiments.paper import EXPERIMENTS
from clausewise.settings.methods import Design

DESIGN = Design(2, 100, 200, 1500, (50, 100, 10**6))


@pytest.fixture(scope="module")
def pair(demo_data, parallel):
    def resources(name):
        train, dev = (
            read_roles(demo_data / f"roles/{name}.{part}.conllu") for part in ("train", "dev")
        )
        return Resources(name, train, {"dev": dev}, False, DESIGN, 0)

    return LanguagePair(
        resources("en"), resources("de"), parallel, Bootstrapping(predicate_pairs=800)
    )


@pytest.fixture(scope="module")
def measurements(pair, tmp_path_factory):
    path = tmp_path_factory.mktemp("measurements") / "all.parquet"
    write_measurements(path, [one for run in EXPERIMENTS.values() for one in run(pair)])
    return read_measurements([path])


def test_each_system_is_measured_once_where_the_paper_has_it(measurements):
    rows = score_rows(measurements)
    assert not rows.drop(columns="accuracy").duplicated().any()
    assert rows.groupby(["target", "setup", "size"])["system"].agg(set).to_dict() == {
        ("de", "projection", 50): {"init", "self", "joint"},
        ("de", "projection", 100): {"init", "self", "joint", "comb", "oracle"},
        ("de", "projection", 1500): {"full"},
        ("de", "symmetric", 200): {"init", "self", "joint"},
        ("en", "projection", 100): {"init", "self", "joint", "oracle"},
        ("en", "projection", 1500): {"full"},
        ("en", "symmetric", 200): {"init", "self", "joint"},
    }


def test_a_measurement_is_what_labelling_and_scoring_give(pair, measurements, german_dev):
    condition = Condition("en", "de", "projection", 100, 2)
    (measured,) = (
        one for one in measurements if (one.condition, one.system) == (condition, "init")
    )
    labelled = pair.target.initial(100, 2).labeller.label(german_dev, "arguments").corpus
    assert measured.accuracy == pytest.approx(score_roles(german_dev, labelled).accuracy)


@pytest.mark.parametrize("into_english", [False, True])
def test_retraining_learns_the_aligned_arguments_and_no_others(pair, into_english):
    english, german = (side.initial(200, 1).labeller for side in (pair.source, pair.target))
    pairs = align_frames(pair.parallel, english, german, pair.settings)
    initial, pairs = (english, pairs.flipped()) if into_english else (german, pairs)
    planted = np.where(pairs.target.atom("position") == 0, "before", "after")
    taught = np.full(len(planted), "unaligned")
    taught[pairs.target_rows] = planted[pairs.target_rows]
    assert "unaligned" in taught
    model = retrain(initial, pairs, Column.from_strings(taught.tolist()), pair.settings)
    assert model.roles.scorer.labels == ["after", "before"]
    assert np.mean(model.roles.score(pairs.target).best.strings() == planted) > 0.95


def test_examples_show_a_changed_role_between_linked_predicates(pair, measurements):
    details = describe_pair(pair, measurements)
    assert set(details["confusions"]) == {"init", "self", "joint", "comb", "oracle"}
    assert details["examples"]
    for example in details["examples"]:
        source, target = example["source"], example["target"]
        assert target["before"] != target["after"]
        assert [source["predicate"], target["predicate"]] in example["links"]


def test_a_table_has_mean_spread_significance_and_the_published_figure():
    gold = Column.constant("right", 100)

    def measured(target, system, sample, correct):
        predicted = Column.from_strings(["right"] * correct + ["wrong"] * (100 - correct))
        condition = Condition("en", target, "projection", 600, sample)
        return Measurement(condition, system, "test", gold, predicted, np.arange(100))

    counts = {
        "cs": {"init": (60, 62), "self": (50, 54), "joint": (70, 74)},
        "fi": {"init": (60, 62), "self": (50, 54), "joint": (51, 56)},
    }
    table = paper_table(
        "table1",
        [
            measured(target, system, sample, correct)
            for target, systems in counts.items()
            for system, both in systems.items()
            for sample, correct in enumerate(both, 1)
        ],
    )
    czech, finnish = (dict(zip(table.columns, row, strict=True)) for row in table.cells())
    assert (czech["INIT"], czech["Δ SELF"]) == ("61.00 ± 1.41", "+20.00 ± 0.00")
    assert (czech["published JOINT"], finnish["published JOINT"]) == ("63.11", "")
    assert float(finnish["p (SELF)"]) == pytest.approx(0.25, abs=0.01)  # three sentences, one way
    assert table.bold == {(0, "Δ SELF")}
