from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise.corpus.spans import argument_spans
from clausewise.evaluation.role_scores import score_roles
from clausewise.roles import methods
from clausewise.roles.labeller.pipeline import Labeller

pytest.importorskip("torch", reason="needs the `encoder` extra")


@pytest.fixture(scope="module")
def teacher(name, initial):
    """One that has learnt spans, so that every stage of the student has a lesson."""
    corpus = replace(initial.corpus, spans=argument_spans(initial.corpus))
    trainer = methods.with_encoder(methods.open_encoder(name), None, methods.TargetLanguage(150), 0)
    return trainer(initial._replace(corpus=corpus))


def test_a_lesson_has_the_teachers_own_labels_and_a_hint_for_each_word(teacher, corpora):
    from clausewise.roles.student.lessons import HINT_STEP, teach

    dev = corpora["de.dev"]
    lesson, expected = teach(teacher, dev.trees), teacher.label(dev).corpus
    report = score_roles(expected, lesson.corpus)
    # Batches of other shapes round differently.
    assert min(report.arguments.f1, report.senses.f1) > 99
    assert (HINT_STEP * lesson.hints).std() == pytest.approx(1, abs=0.2)
    assert len(lesson.hints) == len(dev.trees.head)


def test_its_student_finds_its_predicates_with_no_encoder(teacher, corpora, monkeypatch):
    text = cw.Corpus(corpora["de.train"].select(np.arange(60)))
    stored = cw.distil(cw.RoleModel(teacher), text, cache=False).labeller.to_bundle()
    taught = teacher.label(corpora["de.dev"]).corpus
    monkeypatch.setattr("clausewise.roles.best.encoder.encoder.Encoder.__init__", None)
    found = Labeller.from_bundle(stored).label(corpora["de.dev"]).corpus
    assert score_roles(taught, found).predicates.f1 > 95
    assert len(found.spans) == len(found.arguments)
