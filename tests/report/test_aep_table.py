import pytest

from clausewise.aep.model.training import AepSettings, TrainingData, train_aep_model
from clausewise.aep.variants import ABLATIONS, of_variant
from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_treebank
from clausewise.report.tables.aep import aep_table

VARIANTS = ("slides", "full", *ABLATIONS)


@pytest.fixture(scope="module")
def corpora(demo_data):
    files = (demo_data / f"bitext/en-de/train.{end}" for end in ("en.conllu", "de.conllu", "links"))
    bitext = read_bitext(*files).flipped().select(range(100))
    return bitext, read_treebank(demo_data / "english/extra.en.conllu")


def table_of(data, variants, without=()):
    settings = {
        name: of_variant(name, AepSettings(without=tuple(without), passes=1)) for name in variants
    }
    return aep_table({name: train_aep_model(data, settings[name]) for name in variants}, data)


@pytest.mark.parametrize(
    ("has_english", "without", "held", "idle"),
    [
        (True, [], ["yes", "yes", "yes"], None),
        (False, [], ["yes", "no", "yes"], "no-prior"),
        (True, ["prior"], ["yes", "no", "yes"], "no-prior"),
        (True, ["em"], ["no", "yes", "yes"], "no-em"),
    ],
)
def test_the_table_says_what_the_models_hold(corpora, has_english, without, held, idle):
    bitext, english = corpora
    table = table_of(TrainingData(bitext, [english] * has_english), VARIANTS, without)
    assert "Prior" in table.frame["measure"][1]
    assert table.frame["full"][:3].tolist() == held
    assert table.frame["slides"][:3].tolist() == ["no"] * 3
    assert table.columns[1:-2] == [name for name in VARIANTS if name != idle]
    assert any(f"no column {idle}" in note for note in table.notes) == bool(idle)


def test_the_ablations_have_a_title_of_their_own(corpora):
    data = TrainingData(corpora[0])
    assert table_of(data, ["full"]).title != table_of(data, ["full", "no-em"]).title
