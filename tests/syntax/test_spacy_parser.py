"""spaCy as the parser, on whichever of three real pipelines are installed."""

import shutil
import sys
from importlib.util import find_spec

import pytest

import clausewise as cw
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.library.parsing import ParserChoice
from clausewise.store import Bundle
from clausewise.syntax.loading import load_parser, parser_from_bundle, save_parser
from clausewise.syntax.parser import clean_line

pytestmark = pytest.mark.skipif(not find_spec("spacy"), reason="needs the spacy extra")

ENGLISH = "en_core_web_sm"
TEXTS = {
    ENGLISH: ["She didn't send the report to Dr. Smith.", "It rains. We stay (for now) at home!"],
    "de_core_news_sm": ["Er hat den Bericht im Haus gelesen.", "Es regnet. Wir bleiben hier!"],
    "fi_core_news_md": ["Hän lähetti eilen kaksi kirjettä.", "Ulkona sataa. Me jäämme kotiin!"],
}


def installed(name):
    if not find_spec(name):
        pytest.skip(f"needs spaCy's {name}")
    return load_parser(f"spacy:{name}")


@pytest.fixture(scope="module", params=TEXTS)
def parser(request):
    return installed(request.param)


@pytest.fixture(scope="module")
def english():
    return installed(ENGLISH)


@pytest.fixture
def folder(english, tmp_path):
    return shutil.copytree(english.pipeline.folder, tmp_path / "my pipeline")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_trees_equal_those_of_the_whole_pipeline(parser):
    import spacy

    lines, nlp = TEXTS[str(parser.pipeline)], spacy.load(str(parser.pipeline))
    assert "ner" not in parser.nlp.component_names
    for tree, doc in zip(parser.parse(lines), nlp.pipe(lines), strict=True):
        first, *later = (sentence.root.i for sentence in doc.sents)
        arcs = {first: (-1, "root")} | dict.fromkeys(later, (first, "parataxis"))
        assert tree.text() == doc.text
        assert list(zip(tree.heads, tree.deprels, strict=True)) == [
            arcs.get(token.i, (token.head.i, token.dep_)) for token in doc
        ]
        assert list(zip(tree.forms, tree.lemmas, tree.upos, tree.xpos, strict=True)) == [
            (token.text, token.lemma_, token.pos_, token.tag_) for token in doc
        ]
        assert [set(cell.split("|")) - {"_"} for cell in tree.feats] == [
            set(token.morph) for token in doc
        ]
    first, second = nlp.pipe(lines)
    starts = [0, *(len(first) + sentence.start for sentence in second.sents)]
    assert len(starts) == 3
    assert parser.segment(lines).sentence_starts.tolist() == starts


def test_one_tree_for_each_line(parser, awkward_lines):
    trees = parser.parse(awkward_lines)
    assert [tree.text() for tree in trees] == list(map(clean_line, awkward_lines))
    for tree, line in zip(trees, awkward_lines, strict=True):
        assert len(tree.roots) == tree.deprels.count("root") == bool(line.strip())
        assert sum(len(tree.subtree(root)) for root in tree.roots) == len(tree)
    assert parser.parse(["", " "]).lengths.tolist() == [0, 0]


def test_each_sentence_is_parsed_once(english, monkeypatch):
    parsed, pipe = [], english.nlp.pipe

    def counting(texts, **options):
        for doc in pipe(texts, **options):
            parsed.append(doc.text)
            yield doc

    monkeypatch.setattr(english.nlp, "pipe", counting)
    english.parse(TEXTS[ENGLISH] * 2)
    assert parsed == TEXTS[ENGLISH] * 2


def test_given_words_are_one_sentence_with_their_spacing(english, demo_data):
    lines = (demo_data / "bitext/en-de/dev.en.txt").read_text().splitlines()[:100]
    trees = [tree for tree in english.parse(lines) if "parataxis" not in tree.deprels]
    assert list(english.reparse(Treebank.from_sentences(trees))) == trees
    forms = ["It", "rains", ".", "We", "love", "New York", "_", "."]
    blank = ["_"] * len(forms)
    given = Sentence(forms, blank, blank, blank, blank, [-1] * len(forms), blank, blank)
    (tree,) = english.reparse(Treebank.from_sentences([given]))
    assert (tree.forms, len(tree.roots)) == (forms, 1)


def test_the_command_needs_no_pytorch(english, clausewise, tmp_path):
    (tmp_path / "torch.py").write_text("raise ImportError")
    result = clausewise(
        "parse",
        "-",
        "--model",
        f"spacy:{ENGLISH}",
        "-o",
        "out.conllu",
        stdin="It rains.\n",
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stderr
    assert read_treebank(tmp_path / "out.conllu")[0].deprels == ["nsubj", "root", "punct"]


def test_only_universal_relations_suit_universal_models(parser, toy_trees):
    for scheme in (Scheme.universal(), Scheme.of(toy_trees(20, 1))):
        is_universal = parser.pipeline.meta["lang"] == "fi"
        assert (scheme.parser_mismatch(parser.scheme) is None) == is_universal
    first_version = Scheme({}, {"nsubj": 30, "dobj": 30, "nmod": 37, "cop": 3}, {})
    assert first_version.parser_mismatch(parser.scheme)
    own = Scheme.of(parser.parse(TEXTS[str(parser.pipeline)]))
    assert own.parser_mismatch(parser.scheme) is None


def test_a_labeller_keeps_its_pipeline(english, demo_data, tmp_path):
    corpus = cw.read(demo_data / "roles/en.train.conllu")[:300]
    cw.train(corpus, parser=f"spacy:{ENGLISH}").save(tmp_path / "model")
    dev = cw.read(demo_data / "roles/en.dev.conllu")[:100]
    labelled = cw.label(tmp_path / "model", dev, "predicates")
    assert "pobj" in set(labelled.words().deprel)
    assert cw.score(dev, labelled).loc["arguments", "f1"] > 80
    with pytest.raises(InputError, match=r"does not suit the model: it gives relations such as"):
        cw.label(cw.train(corpus), ["It rains."], parser=f"spacy:{ENGLISH}")


def test_a_folder_is_kept_and_watched(english, folder, tmp_path, capsys):
    save_parser(tmp_path / "parser", load_parser(folder))
    lines, before = TEXTS[ENGLISH], ParserChoice(tmp_path / "parser").fingerprint
    assert list(load_parser(tmp_path / "parser").parse(lines)) == list(english.parse(lines))
    assert before == ParserChoice(f"spacy:{folder}").fingerprint
    assert not capsys.readouterr().err
    (folder / "parser/model").write_bytes(b"trained again")
    assert ParserChoice(tmp_path / "parser").fingerprint != before
    assert "consider training again" in capsys.readouterr().err
    with pytest.raises(ClausewiseError, match="cannot load the spaCy pipeline"):
        load_parser(folder).parse(lines)
    shutil.rmtree(folder)
    with pytest.raises(InputError, match=r"no longer in .*my pipeline; give its folder"):
        load_parser(tmp_path / "parser")


def stored_package(name, version="3.8.0"):
    return Bundle({"parser": "spacy", "kind": "package", "name": name, "version": version})


def test_a_missing_or_changed_package_is_named(english, capsys):
    with pytest.raises(InputError, match="python -m spacy download xx_missing_sm"):
        parser_from_bundle(stored_package("xx_missing_sm"))
    with pytest.raises(ClausewiseError, match="python -m spacy download xx_missing_sm"):
        load_parser("spacy:xx_missing_sm")
    with pytest.raises(InputError, match=f"write spacy:{ENGLISH}"):
        load_parser(ENGLISH)
    parser_from_bundle(stored_package(ENGLISH, "3.0.0"))
    assert f"version 3.0.0 of {ENGLISH}" in capsys.readouterr().err


def test_a_model_cannot_name_another_package(tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("")
    (tmp_path / "planted-1.dist-info").mkdir()
    (tmp_path / "planted-1.dist-info/METADATA").write_text("Name: planted\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("planted", "planted.part", str(tmp_path)):
        with pytest.raises(InputError, match=r"not installed|not the name of a package"):
            parser_from_bundle(stored_package(name))
    assert "planted" not in sys.modules


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('factory = "attribute_ruler"', 'source = "planted"'),
        ('factory = "attribute_ruler"', 'factory = "planted"'),
        ("after_creation = null", 'after_creation = {"@callbacks":"planted"}'),
        ("spacy.Tokenizer.v1", "planted"),
    ],
)
def test_a_stored_folder_may_name_no_code(folder, old, new):
    edit(folder / "config.cfg", old, new)
    with pytest.raises(InputError, match=r"would run code .*planted.* name it with --parser"):
        parser_from_bundle(load_parser(folder).to_bundle()).parse(["It rains."])


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    import spacy

    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ClausewiseError, match="has no dependency parser"):
        load_parser(tmp_path)


def test_a_parser_that_is_turned_off_is_refused(folder):
    edit(folder / "meta.json", '"tagger",\n    "parser",\n    "attribute_ruler"', '"tagger"')
    with pytest.raises(ClausewiseError, match="has no dependency parser"):
        load_parser(folder)


def test_lines_are_split_into_sentences_if_asked(english):
    corpus = cw.parse(TEXTS[ENGLISH], model=f"spacy:{ENGLISH}", split_sentences=True)
    assert [(one.line, one.char_start, one.text) for one in corpus.sentences()] == [
        (1, 0, TEXTS[ENGLISH][0]),
        (2, 0, "It rains."),
        (2, 10, "We stay (for now) at home!"),
    ]


def test_text_in_another_language_is_refused(english):
    german = [
        "Der Ausschuss hat gestern über den Bericht beraten, aber er ist noch nicht zu einem Ende",
        "gekommen, weil sich die Mitglieder mit ihren Gästen auch um andere Fragen stritten.",
        "Wir werden das Ergebnis im Herbst erfahren.",
    ]
    with pytest.raises(InputError, match=r"another language.*`de`.*--no-check"):
        cw.parse(german, model=f"spacy:{ENGLISH}")
    assert len(cw.parse(german, model=f"spacy:{ENGLISH}", check=False)) == 3
    nouns = (
        "apple pear plum cherry lemon melon grape peach mango olive onion carrot potato bean pea "
        "rice wheat barley oat rye milk butter cream cheese egg salt pepper sugar honey oil bread"
    )
    assert english.language_mismatch(english.words([nouns])) is None
