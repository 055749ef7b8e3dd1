"""The benchmark's F1 is what a user gets from the commands."""

from dataclasses import replace

import pandas as pd
import pytest

import clausewise as cw
from clausewise.cache import Work
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import write_roles
from clausewise.corpus.spans import argument_spans
from clausewise.files import write_lines
from clausewise.report.table import read_tsv
from clausewise.roles import methods
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.experiments.derived_frames import frame_table
from clausewise.roles.experiments.languages import Resources
from clausewise.roles.experiments.tiers import SCORE_COLUMNS, Preparation, Tier, score_arguments
from clausewise.roles.labeller.inventory_files import read_inventory
from clausewise.roles.sampling import draw_sample
from clausewise.settings.methods import Design, TierExperiment
from clausewise.settings.run import LanguageFiles
from clausewise.workflow.steps.tiers import measure_best_encoder


def test_the_rows_are_the_scores_of_a_users_models(corpora, bitext, source, demo_data, tmp_path):
    train, frames, sample = corpora["de.train"], tmp_path / "frames.tsv", tmp_path / "sample.conllu"
    write_lines(frames, frame_table(train))
    write_roles(sample, draw_sample(train, 60, 1, 1))
    german = Resources("de", train, {"dev": corpora["de.dev"]}, False, Design(), 1)
    offered = methods.SourceLanguage(Work.done(source), Work.done(bitext))
    settings = TierExperiment(1, "best", (60,), 1, 60)
    fit = methods.choose("best")(offered, Bootstrapping(seed=1), methods.TargetLanguage(60))
    rows, _ = Tier(german, Preparation(fit), settings).measure(read_inventory(frames, train))
    measured = pd.DataFrame(rows, columns=SCORE_COLUMNS).set_index(["system", "inventory", "given"])

    *sides, links = (
        demo_data / f"bitext/en-de/train.{x}" for x in ("en.conllu", "de.conllu", "links")
    )
    models = {
        ("train", False): cw.train(sample, False, 1),
        ("best", True): cw.bootstrap(
            sample, cw.RoleModel(source), sides, links, partial=False, seed=1, frames=frames
        ),
    }
    gold = cw.read(demo_data / "roles/de.dev.conllu")
    for (system, inventory), model in models.items():
        for given in ("predicates", "nothing"):
            scores = cw.score(gold, cw.label(model, gold, given=given))
            row = measured.loc[system, inventory, given]
            assert row["f1"] == pytest.approx(scores.loc["arguments", "f1"])
            assert row["recall"] == pytest.approx(scores.loc["arguments", "recall"])


def test_spans_are_scored_only_where_the_corpus_states_them(corpora, source):
    gold = corpora["en.train"].select(range(50))
    assert score_arguments(source, gold, "dev", "nothing", False).span_f1 is None
    spans = argument_spans(gold)
    whole = score_arguments(source, replace(gold, spans=spans), "dev", "nothing", False)
    spans[::2, 1] += 1
    halved = score_arguments(source, replace(gold, spans=spans), "dev", "nothing", False)
    assert halved.f1 == whole.f1 == pytest.approx(whole.span_f1)
    assert halved.span_f1 == pytest.approx(whole.f1 / 2, abs=3)


def test_each_size_has_its_samples():
    sizes = (0, 50, 600, 2000, 9000, 30_000, "all")
    settings = TierExperiment(sizes=sizes, samples=2, curve_sizes=(2000,))
    twice = [(size, sample) for size in (50, 600, 2000) for sample in (1, 2)]
    assert list(settings.trials(10_000)) == [(0, 1), *twice, (9000, 1), ("all", 1)]
    assert {size for size, _ in settings.trials(100)} == {0, 50, 600, "all"}


@pytest.mark.parametrize(
    ("senses", "expected"),
    [
        (["give.Giving", "hand.Giving"], ["give\tGiving\tA B", "hand\tGiving\tA B"]),
        (["give.01", "hand.01"], ["give\tgive.01\tA", "hand\thand.01\tB"]),
        (["give.LV", "hand.LV"], ["give\tgive.LV\tA", "hand\thand.LV\tB"]),
    ],
)
def test_lemmas_share_a_named_frame_but_not_a_number(corpora, senses, expected):
    train = corpora["en.train"]
    two = train.select_predicates(train.predicates <= train.predicates[1])
    roles = Column.from_strings(["A", "B"]).take(two.predicate_of)
    assert frame_table(replace(two, senses=Column.from_strings(senses), roles=roles)) == expected


def test_the_encoders_row_is_the_score_of_a_users_model(corpora, name, tmp_path):
    files = {part: tmp_path / f"{part}.conllu" for part in ("en.train", "de.train", "de.dev")}
    for part, path in files.items():
        write_roles(path, corpora[part].select(range(30)))
    english, train, dev = files.values()
    measure_best_encoder(
        LanguageFiles("de", str(train), {"dev": str(dev)}, False),
        *([english], [], [], [], str(name)),
        *(tmp_path / place for place in ("cache", "vectors", "roles.parquet", "f1.tsv")),
        TierExperiment(1, "best-encoder", ("all",)),
    )
    model = cw.train(train, False, 1, method="best-encoder", encoder=str(name), source=english)
    f1 = cw.score(dev, cw.label(model, dev)).loc["arguments", "f1"]
    assert read_tsv(tmp_path / "f1.tsv").set_index("given")["f1"]["nothing"] == pytest.approx(f1)
