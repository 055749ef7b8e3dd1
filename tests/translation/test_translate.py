import json
from types import SimpleNamespace

import pytest
from sacrebleu import corpus_bleu

from clausewise import translate
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.files import read_lines
from clausewise.store import Bundle
from clausewise.translation.recipes import PACKAGED_SYSTEMS, SYSTEMS
from clausewise.translation.translator import Translator


@pytest.fixture(scope="module")
def model(demo_run):
    return demo_run / "models" / "translator"


@pytest.fixture(scope="module")
def translator(model):
    return Translator.load(model)


@pytest.fixture(scope="module")
def test_trees(demo_run):
    return demo_run / "corpora/bitext/de/test.de.parquet"


def tree(forms, heads, upos="VERB", xpos="VVFIN", deprel="ccomp"):
    size = len(forms)
    blank = ["_"] * size
    return Sentence(
        forms, forms, [upos] * size, [xpos] * size, blank, heads, [deprel] * size, blank
    )


@pytest.mark.parametrize("system", PACKAGED_SYSTEMS)
def test_the_packaged_model_repeats_the_run(translator, demo_run, test_trees, system):
    results = translator.translate(read_treebank(test_trees), system, threads=2)
    expected = read_lines(demo_run / "translations" / f"{system}.test.txt")
    assert [result.translation for result in results] == expected


def test_clause_structure_helps_on_the_demo(demo_run):
    references = [read_lines(demo_run / "corpora/references/de/test.en.txt")]
    bleu = {
        system: corpus_bleu(
            read_lines(demo_run / f"translations/{system}.test.txt"), references
        ).score
        for system in SYSTEMS
    }
    assert 40 < bleu["phrase"] < bleu["restructured"]
    assert bleu["best-no-clauses"] < bleu["best"]


@pytest.mark.parametrize("system", PACKAGED_SYSTEMS)
def test_any_tree_gives_one_line(translator, system):
    awkward = ["|||", "<s>", "_", "NA", '"', "#x", "a b", "[AEP]"]
    sentences = [
        tree([], []),
        tree(["Zwölfender"], [-1], "PROPN", "NE"),
        tree(awkward, [-1] * len(awkward), "X", "XY"),
        tree(["sagt", "prüft", "sagt", "prüft"], [2, 3, -1, 2]),
        tree(["sagt"] * 1200, list(range(-1, 1199))),
        tree(["prüft", *["Vertrag"] * 1999], [-1, *[0] * 1999], deprel="obl"),
        tree(["1.234,5"], [-1], "NUM", "CARD"),
    ]
    lines = [
        r.translation for r in translator.translate(Treebank.from_sentences(sentences), system)
    ]
    assert len(lines) == len(sentences)
    assert (lines[0], lines[1], lines[-1]) == ("", "Zwölfender", "1,234.5")
    assert all(word.lower() in lines[2].lower() for word in awkward)
    assert all(lines[1:])


def test_no_trees_give_no_results(translator):
    assert translator.translate(Treebank.from_sentences([])) == []


def test_a_sentence_without_a_verb_falls_back(translator):
    trees = Treebank.from_sentences([tree(["Vertrag"], [-1], "NOUN", "NN")])
    [result], [baseline] = (translator.translate(trees, system) for system in ("aep", "phrase"))
    assert result.fallback and not result.used_aeps and not baseline.fallback
    assert result.translation == baseline.translation


def test_an_unknown_system_is_refused(translator):
    with pytest.raises(ClausewiseError, match=r"no system 'moses'; it has .*phrase"):
        translator.translate(Treebank.from_sentences([]), "moses")


def test_explain_shows_decisions_and_trees(clausewise, model, test_trees):
    done = clausewise("translate", model, test_trees, "--system", "aep-lattice", "--explain")
    lines = done.stdout.split("\n")[:-1]
    assert sum(not line.startswith(" ") for line in lines) == len(read_treebank(test_trees))
    assert "STEM:" in done.stdout and "(VP" in done.stdout and "->" in done.stdout


def test_json_from_standard_input(clausewise, model, demo_run):
    conllu = (demo_run / "data/bitext/en-de/test.de.conllu").read_text().split("\n\n")[0]
    record = json.loads(clausewise("translate", model, "-", "--json", stdin=conllu).stdout)
    assert record["translation"] == read_lines(demo_run / "translations/best.test.txt")[0]
    assert record["phrases"] and not record["clauses"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("Der Vertrag gilt.\n", "needs a parser"), ("1\tDer\t_\t_\t_\t_\t7\tdet\t_\t_\n", ":1: ")],
)
def test_bad_input_leaves_no_output(clausewise, model, tmp_path, text, message):
    done = clausewise("translate", model, "-", "-o", tmp_path / "out.txt", stdin=text)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


def test_raw_text_goes_through_the_stored_parser(translator, demo_run, test_trees, monkeypatch):
    trees, stored = read_treebank(test_trees), Bundle()
    raw = demo_run / "data/bitext/en-de/test.de.txt"

    def open_parser(folder, language, bundle):
        assert bundle is stored
        return SimpleNamespace(
            scheme=None, parse=lambda lines, threads: trees, words=lambda lines: trees.form
        )

    monkeypatch.setattr("clausewise.syntax.loading.open_parser", open_parser)
    with_parser = Translator(translator.parts | {"parser": stored}, translator.systems)
    lines = list(translate(with_parser, raw))
    assert lines == read_lines(demo_run / "translations/best.test.txt")
