"""Leaks, swapped sides and other schemes stop a run before its first job."""

from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.checks.leaks import find_leak
from clausewise.corpus.formats.io import read_roles, write_roles
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.files import read_lines, write_lines
from clausewise.workflow.checks.corpora import check_corpora

V1 = {"obj": "dobj", "obl": "nmod"}


@pytest.fixture
def config(shipped_config, demo_data):
    return {"data_dir": str(demo_data), "languages": shipped_config("config")["languages"]}


@pytest.fixture
def check(run_paths, config):
    return lambda: check_corpora(run_paths(config))


@pytest.fixture
def in_ud1(demo_data, tmp_path):
    def converted(name):
        corpus, path = read_roles(demo_data / name), tmp_path / f"v1.{name.replace('/', '.')}"
        relations = corpus.trees.deprel.map(lambda old: V1.get(old.partition(":")[0], old))
        write_roles(path, replace(corpus, trees=replace(corpus.trees, deprel=relations)))
        return str(path)

    return converted


def raw(part, **more):
    files = {"english": f"bitext/en-de/{part}.en.txt", "other": f"bitext/en-de/{part}.de.txt"}
    return files | more


def test_the_demo_passes_and_is_not_read_twice(check, monkeypatch):
    check()
    monkeypatch.setattr("clausewise.workflow.checks.corpora.read_role_part", None)
    check()


@pytest.mark.parametrize("name", ["benchmark", "raw"])
def test_the_benchmarks_role_corpora_pass(run_paths, shipped_config, shared_data, name):
    config = shipped_config(name) | {"data_dir": str(shared_data), "best": {}}
    config.pop("translators", None)
    config["languages"] = {code: config["languages"][code] for code in ("en", "es")}
    paths = run_paths(config)
    check_corpora(paths)
    assert (paths.results / "cache/checked/roles.es").exists()


def test_a_few_formulas_are_no_leak():
    new = [f"This is sentence number {number} of the new text." for number in range(50)]
    seen = sentence_keys(["thank you", "The debate is closed .", "* * *"])
    for text in (["Thank you."], [*new, *["Thank you."] * 5, "The debate is closed.", "..."]):
        assert find_leak("test", text, {"train": seen}) is None
    assert find_leak("test", new, {"train": sentence_keys(new[:5])})


@pytest.mark.parametrize("part", ["dev", "test", "ood"])
def test_a_tenth_of_a_role_set_in_train(check, config, demo_data, tmp_path, part):
    train, own = (read_roles(demo_data / f"roles/de.{name}.conllu") for name in ("train", part))
    mixed = RoleCorpus.concatenate([own.select(np.arange(90)), train.select(np.arange(10))])
    check()
    write_roles(tmp_path / "mixed.conllu", mixed)
    config["languages"]["de"]["roles"][part] = str(tmp_path / "mixed.conllu")
    cause = rf"mixed.conllu \({part}\): 10 of .*10%.*de.train.conllu \(train\), such as sentence 9"
    with pytest.raises(ClausewiseError, match=cause):
        check()


@pytest.mark.parametrize("side", ["english", "other", "reference"])
@pytest.mark.parametrize(("part", "source"), [("test", "train"), ("dev", "train"), ("test", "dev")])
def test_a_tenth_of_a_bitext_set_in_another(check, config, demo_data, tmp_path, part, source, side):
    language = "de" if side == "other" else "en"
    own, seen = (read_lines(demo_data / f"bitext/en-de/{p}.{language}.txt") for p in (part, source))
    write_lines(tmp_path / "mixed", own[:90] + seen[-10:])
    config["languages"]["de"]["bitext"][part] = raw(part, **{side: str(tmp_path / "mixed")})
    with pytest.raises(
        ClausewiseError, match=rf"mixed \({part}\): 10 of .*{source}.{language}.conllu"
    ):
        check()


def test_the_test_set_in_the_monolingual_text(check, config):
    config["languages"]["en"]["monolingual"].append("bitext/en-de/test.en.txt")
    with pytest.raises(ClausewiseError, match=r"test.en.conllu \(test\): 100 of .*\(monolingual\)"):
        check()


def test_slices_of_one_file_leak_only_where_they_overlap(check, config):
    bitext = config["languages"]["de"]["bitext"]
    bitext |= {"train": raw("train", stop=-100), "dev": raw("train", start=-100)}
    check()
    bitext["train"]["stop"] = -80
    with pytest.raises(ClausewiseError, match="20 of its 100 sentences"):
        check()


def test_a_role_part_in_another_scheme_or_language(check, config, in_ud1):
    german = config["languages"]["de"]
    german["roles"]["test"] = in_ud1("roles/de.test.conllu")
    with pytest.raises(ClausewiseError, match=r"de.test.conllu:\d+: .*de.train.conllu.* v1"):
        check()
    german["parser"] = {"kind": "trained", "treebanks": ["treebanks/de.train.conllu"]}
    check()
    german["roles"]["test"] = "roles/en.test.conllu"
    with pytest.raises(ClausewiseError, match=r"en.test.conllu: .*another language"):
        check()


def test_a_role_corpus_must_end_in_its_bitexts_scheme(check, config, in_ud1):
    german = config["languages"]["de"]
    german["roles"] = {"train": in_ud1("roles/de.train.conllu")}
    with pytest.raises(ClausewiseError, match=r"de.train.conllu:\d+: .*train.de.conllu.* v1"):
        check()
    german["parser"] = {"kind": "trained", "treebanks": [in_ud1("treebanks/de.train.conllu")]}
    with pytest.raises(ClausewiseError, match=r"train.de.conllu:\d+: .*the parser of `de`"):
        check()
    del german["parser"]
    german["bitext"]["train"] = raw("train")
    check()
    german["roles"]["reparse"] = False
    with pytest.raises(ClausewiseError, match=r"de.train.conllu:\d+: .*the parser of `de`"):
        check()


def test_a_raw_side_in_another_language_than_its_roles(check, config):
    german = config["languages"]["de"]
    german |= {"roles": {"train": "roles/en.dev.conllu"}, "bitext": {"train": raw("train")}}
    with pytest.raises(ClausewiseError, match=r"train.de.txt: .*another language"):
        check()


def test_words_are_compared_as_the_run_will_read_them(check, config, demo_data, tmp_path):
    corpus, path = read_roles(demo_data / "roles/de.dev.conllu"), tmp_path / "spelt.conllu"
    forms = corpus.trees.form
    trees = replace(corpus.trees, form=forms.map(lambda form: form[::-1]), lemma=forms)
    write_roles(path, replace(corpus, trees=trees))
    config["languages"]["de"]["roles"] = roles = {"train": str(path)}
    with pytest.raises(ClausewiseError, match="another language"):
        check()
    roles["words_from_lemmas"] = True
    check()


def test_any_target_stops_before_its_first_job_with_every_fault(run, config, tmp_path):
    german = config["languages"]["de"]
    german["roles"]["test"] = german["roles"]["train"]
    dev = german["bitext"]["dev"]
    dev["english"], dev["other"] = dev["other"], dev["english"]
    result = run(config, "--", "results/run/models/aligners/de")
    assert result.returncode == 1
    assert "(100%) are also in" in result.output and "should be the English side" in result.output
    assert "Traceback" not in result.output
    assert not (tmp_path / "results/run/logs").exists()
