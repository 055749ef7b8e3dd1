"""The workflow translates between any pairs, as the library does."""

import re

import pytest

import clausewise as cw
from clausewise.errors import ClausewiseError
from clausewise.files import read_lines, write_lines
from clausewise.report.table import read_tsv
from clausewise.settings.methods import Tuning
from clausewise.workflow.checks.corpora import check_corpora
from clausewise.workflow.targets import Targets
from clausewise.workflow.translation import TranslationJobs

RAW = {"english": "a.txt", "other": "b.txt"}
OWN = {"source": "a.txt", "target": "b.txt"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_two_pairs_with_no_parser_dev_set_or_english(run, demo_data, tmp_path):
    for part, size in (("train", 500), ("test", 40)):
        for language, code in (("de", "xx"), ("en", "yy")):
            text = read_lines(demo_data / f"bitext/en-de/{part}.{language}.txt")
            write_lines(tmp_path / f"{part}.{code}", text[:size])
    write_lines(tmp_path / "more.yy", read_lines(demo_data / "bitext/en-de/dev.en.txt"))
    write_lines(tmp_path / "terms", ["Bericht\tpaper"])

    def parts(source, target):
        return {
            p: {"source": f"{p}.{source}", "target": f"{p}.{target}"} for p in ("train", "test")
        }

    config = {
        "languages": {"yy": {"monolingual": ["more.yy"]}},
        "translators": {
            "xx-yy": parts("xx", "yy") | {"glossary": "terms", "systems": ["phrase", "best"]},
            "yy-xx": parts("yy", "xx") | {"systems": ["phrase"]},
        },
        "translation": {"tuning": {"rounds": 1, "n_best": 10}},
    }
    result = run(config)
    assert result.returncode == 0, result.output[-3000:]
    results = tmp_path / "results/run"
    model = cw.train_translator(
        *(tmp_path / name for name in ("train.xx", "train.yy", "library")),
        test=(tmp_path / "test.xx", tmp_path / "test.yy"),
        monolingual=[tmp_path / "more.yy"],
        glossary=tmp_path / "terms",
        settings=cw.TranslationSettings(tuning=Tuning(rounds=1, n_best=10)),
    )
    assert contents(results / "models/translator") == contents(tmp_path / "library")
    scores = read_tsv(results / "tables/table_pairs.tsv").set_index(["pair", "system"])["BLEU"]
    assert scores["xx-yy"].to_dict() == pytest.approx(model.bleu)
    assert list(scores["yy-xx"].index) == ["phrase"] and scores["yy-xx", "phrase"] > 10
    back = cw.translate(results / "models/translators/yy-xx", tmp_path / "test.yy")
    assert list(back) == read_lines(results / "translations/yy-xx/phrase.test.txt")
    assert "xx to yy" in (results / "report.html").read_text()


def test_a_bitext_is_translated_into_english_if_it_has_more_than_train(run_paths):
    def built(**more):
        languages = {code: {"bitext": {"train": RAW}} for code in ("cs", "fi", "de")}
        languages["fi"]["bitext"]["test"] = languages["de"]["bitext"]["dev"] = RAW
        folders = Targets(run_paths({"languages": languages, **more})).model("translator")
        return [folder.partition("models/")[2] for folder in folders]

    assert built() == ["translator", "translators/fi-en"]
    assert built(target="translator") == ["translator", "translators/cs-en", "translators/fi-en"]


def test_only_the_systems_asked_for_are_built(run):
    result = run({"translators": {"en-de": {"systems": ["phrase"]}}}, "-n", "--", "table_bleu")
    assert result.returncode == 0, result.output
    assert set(re.findall(r"(?:system|version)=(\S+)", result.output)) == {"phrase", "original"}
    assert "train_aeps" not in result.output


def test_the_benchmark_builds_its_other_pairs_on_request(run_paths, shipped_config):
    paths = run_paths(shipped_config("benchmark"))
    assert [jobs.name for jobs in TranslationJobs(paths).by_default] == ["de-en"]
    assert not re.search(
        "pair",
        " ".join([*Targets(paths).before_report, *paths.summaries()]).replace(
            str(paths.results), ""
        ),
    )
    assert not any("pair-" in text for code in ("en", "fi") for text in paths.parser_texts(code))


@pytest.mark.parametrize(
    ("translators", "cause"),
    [
        ({"mine": {"train": OWN}}, "name it `SOURCE-TARGET`"),
        ({"fi-fi": {"train": OWN}}, "different codes"),
        ({"fi-sv": {}}, "give it `train`"),
        ({"de-en": {"dev": OWN}}, "go beside `train`"),
        ({"fi-sv": {"train": {"source": "a"}}}, "give `source` and `target`"),
        ({"fi-en": {"train": OWN, "systems": ["aep"]}}, "fi-en.systems: aep translates only"),
        ({"de-en": {"train": OWN, "systems": ["aep"]}}, "needs trees for the source"),
    ],
)
def test_a_pair_that_cannot_be_built_is_refused(run_paths, translators, cause):
    with pytest.raises(ClausewiseError, match=cause):
        TranslationJobs(run_paths({"translators": translators}))


def test_a_pairs_own_files_are_checked(run_paths, demo_data):
    def part(name, *languages):
        return dict(zip(OWN, (f"bitext/en-de/{name}.{c}.txt" for c in languages), strict=True))

    pair = {"train": part("train", "de", "en"), "test": part("train", "de", "en") | {"stop": 50}}
    paths = run_paths({"data_dir": str(demo_data), "translators": {"en-de": pair}})
    with pytest.raises(ClausewiseError, match=r"(?s)should be the English side.*50 of its 50"):
        check_corpora(paths)
