import math

import pytest

from clausewise.corpus.roles import RoleCorpus
from clausewise.report.tables.roles import savings_table
from clausewise.roles.experiments.languages import Resources
from clausewise.roles.experiments.simulation import Annotation, cost_of_reaching, simulate
from clausewise.roles.suggestion import suggest
from clausewise.settings.methods import Design


def test_suggestion_saves_labels_on_the_demo(german, german_dev):
    design = Design(samples=2, projection_size=100)
    language = Resources("de", german, {"dev": german_dev}, False, design, 0)
    row = savings_table(list(simulate(language, Annotation(rounds=4, batch=60)))).frame.iloc[0]
    assert row["suggested"] > row["random"] > row["accuracy at start"]
    assert row["labels saved %"] > 25


def test_no_sentence_is_suggested_twice_and_none_is_empty(german_labeller, german_dev, trees_of):
    few = german_dev.select([0, 1, 2])
    pool = RoleCorpus.concatenate([few, RoleCorpus.unlabelled(trees_of("")), few])
    chosen = suggest(german_labeller, pool, 10)
    assert sorted(one.text() for one in chosen.trees) == sorted(one.text() for one in few.trees)
    assert len(chosen.arguments)


def test_the_cost_of_reaching_an_accuracy():
    costs, curve = [100, 200, 300, 400], [50.0, 60.0, 58.0, 70.0]
    assert cost_of_reaching(55, costs, curve) == pytest.approx(150)
    assert cost_of_reaching(64, costs, curve) == pytest.approx(350)
    assert cost_of_reaching(40, costs, curve) == 100
    assert math.isnan(cost_of_reaching(71, costs, curve))
