"""A model notices input of another scheme or language, and its estimate is one for new text."""

from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.repeats import SEEN_BY_PARSER, seen_by_parser, sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.roles.validation import validation_folds
from clausewise.syntax.parser import Analysis, Parser

TO_V1 = {"obj": "dobj", "nsubj:pass": "nsubjpass", "aux:pass": "auxpass"}


def changed(corpus, **columns):
    return cw.Corpus(replace(corpus.columns, trees=replace(corpus.columns.trees, **columns)))


def in_v1(corpus):
    return changed(
        corpus,
        deprel=corpus.columns.trees.deprel.map(lambda r: TO_V1.get(r, r.replace("obl", "nmod"))),
    )


@pytest.fixture(scope="module")
def german(demo_data):
    return cw.read(demo_data / "roles/de.train.conllu")[:150]


@pytest.fixture(scope="module")
def model(german):
    return cw.train(german)


@pytest.fixture
def parser(german, monkeypatch):
    """Stands in for a perfect parser: it looks the German corpus's sentences up."""
    trees = german.columns.trees

    class LookUp(Parser):
        segment = to_bundle = lambda *_: None

        def analyse(self, sentences):
            keys = sentence_keys(trees.tokens()).tolist()
            found = trees.select([keys.index(key) for key in sentence_keys(sentences).tolist()])
            return Analysis(*(getattr(found, name) for name in Analysis._fields))

    parser = LookUp()
    monkeypatch.setattr("clausewise.syntax.loading.open_parser", lambda *_: parser)
    return parser


def test_other_tags_relations_and_languages_are_refused(model, german, demo_data, tmp_path):
    model.save(tmp_path / "model")
    trees = german.columns.trees
    with pytest.raises(cw.InputError, match="tag that is unknown") as caught:
        cw.label(tmp_path / "model", changed(german, upos=trees.xpos)[1])
    assert caught.value.line == trees.line_numbers[trees.offsets[1]]
    with pytest.raises(cw.InputError, match="relation that is unknown"):
        cw.label(tmp_path / "model", changed(german, deprel=trees.deprel.map(str.upper)))
    with pytest.raises(cw.InputError, match=r"Dependencies v1 .*not v2"):
        cw.label(tmp_path / "model", in_v1(german))
    english = demo_data / "roles/en.dev.conllu"
    with pytest.raises(cw.InputError, match="another language"):
        cw.label(tmp_path / "model", english)
    assert len(cw.label(tmp_path / "model", english, check=False)) == 100


def test_other_trees_are_parsed_again_where_there_is_a_parser(model, german, parser):
    expected = cw.label(model, german).roles()
    assert cw.label(model, in_v1(german), parser="any").roles().equals(expected)
    trained = cw.train(in_v1(german), parser="any")
    assert cw.label(trained, german).roles().equals(expected)


def test_a_corpus_must_be_in_the_scheme_of_its_bitext(german, demo_data):
    sides = [cw.read(demo_data / f"bitext/en-de/dev.{side}.conllu") for side in ("en", "de")]
    english = cw.read(demo_data / "roles/en.dev.conllu")
    for corpora, side in (((in_v1(german), english), "de"), ((german, in_v1(english)), "en")):
        with pytest.raises(cw.InputError, match=rf"dev\.{side}\.conllu:\d+: .*v2 .*not v1"):
            cw.bootstrap(*corpora, sides)


@pytest.mark.parametrize("language", ["cs", "de", "en", "es", "zh"])
def test_a_small_corpus_accepts_other_text_of_its_language(shared_data, language):
    corpus = read_treebank(shared_data / f"roles/{language}.dev.conllu.xz")
    scheme = Scheme.of(corpus.select(range(60)))
    trees = read_treebank(shared_data / f"treebanks/{language}.pud.conllu.xz")
    assert scheme.mismatch(trees) is None
    assert not any(scheme.mismatch(trees.select([row])) for row in range(0, 1000, 20))
    assert scheme.mismatch(read_treebank(shared_data / "roles/fi.dev.conllu.xz")).of_language


def test_copies_of_a_sentence_are_never_on_both_sides_of_a_fold(german):
    for rest, fold in validation_folds(RoleCorpus.concatenate([german.columns] * 2), 0):
        assert not {tree.text() for tree in rest.trees} & {tree.text() for tree in fold.trees}


def test_only_sentences_that_were_new_to_the_parser_are_held_out(demo_data):
    corpus = cw.read(demo_data / "roles/de.train.conllu")
    lines = Tokens.from_sentences([SEEN_BY_PARSER] * (row % 4 > 0) for row in range(len(corpus)))
    parts = validation_folds(changed(corpus, other_lines=lines).columns, 0)
    assert sum(len(fold) for _, fold in parts) == pytest.approx(len(corpus) / 4, abs=5)
    assert np.concatenate([seen_by_parser(fold.trees) for _, fold in parts]).mean() < 0.03


def test_there_is_no_estimate_from_the_parsers_own_sentences(german, parser):
    assert "F1, nothing given" in cw.train(german, parser="any").summary()
    parser.seen = sentence_keys(german.columns.trees)
    summary = cw.train(german, parser="any").summary()
    assert "no estimate" in summary and "F1" not in summary


def test_the_library_replaces_no_input(model, demo_data, tmp_path):
    text = (demo_data / "roles/de.dev.conllu").read_text()
    (tmp_path / "gold").write_text(text)
    for corpus in (cw.label(model, tmp_path / "gold"), cw.read(tmp_path / "gold")[:5]):
        with pytest.raises(cw.InputError, match="is also an input"):
            corpus.write(tmp_path / "gold")
    assert (tmp_path / "gold").read_text() == text


def test_words_without_tags_are_refused(model, german):
    blank = Column.constant("_", len(german.columns.trees.head))
    with pytest.raises(cw.InputError, match="tag that is unknown"):
        cw.label(model, changed(german, upos=blank)[0])
