"""The targets `labeller` and `translator`, and what a dry run tells."""

import re
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml

import clausewise as cw
from clausewise.errors import ClausewiseError
from clausewise.files import read_lines, write_lines
from clausewise.library.english import PROPBANK
from clausewise.settings.run import BitextFiles, BitextReading
from clausewise.translation.recipes import PACKAGED_SYSTEMS
from clausewise.translation.translator import Translator
from clausewise.workflow.checks.missing import MissingInputs
from clausewise.workflow.steps.ingest import read_bitext_part, read_role_part
from clausewise.workflow.targets import Targets
from clausewise.workflow.translation import TranslationJobs

STAND_OFF = [
    "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS",
    "# source_sent_id = conllu 2.9 UD_Finnish/trees.conllu s1",
    *("1\t_\t_\t_", "2\tsleep.01\tA0:1\tA0:1-1"),
]
TREEBANK = [
    "# sent_id = s1",
    "1\tKissa\tkissa\tNOUN\t_\t_\t2\tnsubj\t_\t_",
    "2\tnukkuu\tnukkua\tVERB\t_\t_\t0\troot\t_\t_",
]


def jobs(result):
    assert result.returncode == 0, result.output
    return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", result.output, re.M))


def trees(part, **ends):
    sides = {"english": "en", "other": "de"}
    return {key: f"bitext/en-de/{part}.{side}.conllu" for key, side in sides.items()} | ends


def test_a_labeller_from_several_files(run, demo_data, tmp_path):
    german = {"roles": {"train": ["roles/de.dev.conllu", "roles/de.ood.conllu"]}}
    german["bitext"] = {"train": trees("train", stop=200)}
    languages = {"en": {"roles": {"train": "roles/en.dev.conllu"}}, "de": german}
    result = run({"target": "labeller", "data_dir": str(demo_data), "languages": languages})
    assert jobs(result) == {
        *("import_roles", "import_bitext_de_train", "train_aligner", "link_words"),
        *("bootstrap_roles", "labeller"),
    }
    gold = demo_data / "roles/de.test.conllu"
    found = cw.label(tmp_path / "results/run/models/roles/de", gold, given="arguments")
    assert (found.roles().role.astype(str) == cw.read(gold).roles().role.astype(str)).mean() > 0.8


def test_a_translator_with_no_test_set(run, demo_data, tmp_path):
    german = {"bitext": {"train": trees("train", stop=500), "dev": trees("dev", stop=20)}}
    config = {"target": "translator", "data_dir": str(demo_data), "languages": {"de": german}}
    result = run(config | {"translation": {"tuning": {"rounds": 1, "n_best": 10}}})
    assert not {job for job in jobs(result) if re.search("download|table|rerank|slides", job)}
    translator = Translator.load(tmp_path / "results/run/models/translator")
    assert list(translator.systems) == ["best"]
    english = cw.translate(translator, cw.read(demo_data / "bitext/en-de/test.de.conllu")[:30])
    references = read_lines(demo_data / "bitext/en-de/test.en.txt")[:30]
    pairs = [(set(a.split()), set(b.split())) for a, b in zip(english, references, strict=True)]
    assert sum(len(a & b) for a, b in pairs) > 0.6 * sum(len(b) for _, b in pairs)


def test_the_translator_of_a_full_run_never_loses_systems(run_paths):
    paths = run_paths({})
    assert TranslationJobs(paths).main.packaged([]) == PACKAGED_SYSTEMS
    assert TranslationJobs(paths).main.packaged(["translator"]) == ("best",)
    for file in TranslationJobs(paths).main.tuned(*PACKAGED_SYSTEMS):
        write_lines(file, ["{}"])
    assert TranslationJobs(paths).main.packaged(["translator"]) == PACKAGED_SYSTEMS


@pytest.mark.parametrize("target", ["labeller", "translator"])
def test_a_target_says_what_it_lacks(run_paths, target):
    with pytest.raises(ClausewiseError, match=f"a {target} needs .*`languages"):
        Targets(run_paths({"languages": {"de": {}}})).model(target)


def test_english_gets_only_what_it_needs(run_paths):
    def english(bitext, **more):
        german = {"roles": {"train": "a"}, "bitext": {"train": bitext}}
        paths = run_paths({"languages": {"de": german, **more.pop("given", {})}, **more})
        return "en" in paths.roles, paths.parsers["en"].kind

    raw, own = {"both": "a.tmx"}, {"en": {"parser": {"kind": "model", "path": "mine"}}}
    assert english(raw) == (True, "trained")
    assert english(trees("train")) == (True, "stanza")  # which nothing then uses
    assert english(raw, target="labeller", given=own) == (True, "model")
    assert english(raw, given={"en": {}}) == (False, "stanza")


def test_a_dry_run_lists_downloads_and_writes_nothing(run, tmp_path, empty_cache):
    bitext = {p: {"english": f"{p}.en", "other": f"{p}.de"} for p in ("train", "test")}
    parser = {"kind": "trained", "treebanks": ["de_gsd-ud-train.conllu"]}
    config = {"languages": {"de": {"bitext": bitext, "parser": parser}}}
    for name in ("train.en", "train.de", "test.en"):
        write_lines(tmp_path / name, ["text"])
    address = "http://127.0.0.1:9"
    config["downloads"] = {
        name: {"url": f"{address}/{name}", "licence": "CC0", "megabytes": 12}
        for name in ("test.en", "test.de", "de_gsd-ud-train.conllu", "unused")
    }
    result = run(config, "--dry-run")
    assert "train_parser" in jobs(result)
    listed = result.stderr.partition("To download:")[2]
    assert sorted(re.findall(r"from (http\S+)", listed)) == [
        *(f"{address}/de_gsd-ud-train.conllu", f"{address}/test.de", PROPBANK.address)
    ]
    assert "12 MB; licence: CC0" in listed and PROPBANK.licence in listed
    assert not empty_cache.exists() and not (tmp_path / "results").exists()


def test_a_dry_run_names_every_missing_path(run, shipped_config):
    config = shipped_config("labeller")
    config["languages"]["en"] = {"parser": {"kind": "model", "path": "absent"}}
    text = yaml.safe_dump(config)
    result = run(text, "--dry-run")
    found = re.findall(
        r"^error: .*my.yaml:(\d+): languages\.(\S+): (\S+): no such", result.stderr, re.M
    )
    assert result.returncode == 1 and "Traceback" not in result.output
    assert {key for _, key, _ in found} == {
        *("fi.roles.train", "fi.bitext.train.both", "fi.parser.treebanks.0", "en.parser.path")
    }
    assert all(name in text.splitlines()[int(line) - 1] for line, _, name in found)


def test_a_pipeline_that_is_not_installed_is_missing(run_paths):
    paths = run_paths({"languages": {"fi": {"parser": {"kind": "spacy", "name": "xx_absent"}}}})
    (error,) = MissingInputs(paths, []).errors()
    assert re.search("languages.fi.parser.name: .*spacy download xx_absent", str(error))


def test_a_download_that_fails_a_check_is_kept(run, server, demo_data, tmp_path):
    own = demo_data / "roles/en.dev.conllu"
    server.files["leaked"] = own.read_bytes()
    config = {"languages": {"en": {"roles": {"train": "leaked", "test": str(own)}}}}
    result = run(config | {"downloads": {"leaked": {"url": f"{server.url}/leaked"}}}, "labeller")
    assert result.returncode == 1 and "are also in leaked" in result.output
    assert (tmp_path / "leaked").read_bytes() == own.read_bytes()
    assert not (tmp_path / "results/run/models").exists()


def test_the_configs_code_chooses_among_a_zips_languages(demo_data, tmp_path):
    english, german = (read_lines(demo_data / f"bitext/en-de/dev.{s}.txt") for s in ("en", "de"))
    with ZipFile(tmp_path / "zip", "w") as archive:
        for code, lines in {"de_AT": german, "en": english, "xx": german[::-1]}.items():
            archive.writestr(f"corpus.{code}", "\n".join(lines))

    def read(**settings):
        files = BitextFiles(both=str(tmp_path / "zip"))
        text, _ = read_bitext_part(files, BitextReading(start=-30, **settings), tmp_path, None)
        return text.source, text.target

    assert read(language="de") == read(languages=("en", "de-AT")) == (english[-30:], german[-30:])
    with pytest.raises(ClausewiseError, match=r"de_AT, en, xx.*`languages: \[en, de_AT\]`"):
        read(language="german")


@pytest.mark.parametrize("name", ["up/roles.conllup", "up/roles.txt.gz"])
def test_a_stand_off_file_takes_its_words_from_a_treebank(run_paths, tmp_path, name):
    write_lines(tmp_path / name, STAND_OFF)
    write_lines(tmp_path / "elsewhere/trees.conllu", TREEBANK)

    def paths_of(**settings):
        roles = {"train": name, **settings}
        return run_paths({"data_dir": str(tmp_path), "languages": {"fi": {"roles": roles}}})

    (error,) = MissingInputs(paths_of(), []).errors()
    assert re.search("fi.roles.train: .*stand-off.*`roles.treebanks`", str(error))
    paths = paths_of(treebanks={name: "elsewhere/trees.conllu"})
    assert not MissingInputs(paths, []).errors()
    ((file, treebank),) = (map(Path, pair) for pair in paths.role_treebanks("fi", "train").items())
    corpus, _ = read_role_part([file], "train", paths.roles["fi"], {file: treebank})
    assert corpus.trees.form.take(corpus.arguments).strings() == ["Kissa"]
    with pytest.raises(ClausewiseError, match=r"treebanks\.other: this file is not in"):
        paths_of(treebanks={"other": "elsewhere/trees.conllu"})


def test_a_stand_off_file_of_any_name_finds_the_treebank_beside_it(run_paths, tmp_path):
    write_lines(tmp_path / "roles.tsv", STAND_OFF)
    write_lines(tmp_path / "trees.conllu", TREEBANK)
    paths = run_paths({"languages": {"fi": {"roles": {"train": str(tmp_path / "roles.tsv")}}}})
    assert paths.role_inputs("fi", "train")[1:] == [str(tmp_path / "trees.conllu")]
