"""Held-aside sentences, the learning curve, doubts and disagreements."""

import numpy as np
import pytest

import clausewise as cw
from clausewise.annotation import records as r
from clausewise.annotation.learning.curve import learning_curve
from clausewise.corpus.roles import RoleCorpus
from clausewise.roles.labeller.pipeline import train_labeller


def test_the_curve_is_that_of_a_model_which_never_saw_the_held_aside_sentences(
    start, german, german_text, correct
):
    project, views = start(german_text), []
    for number in range(60):
        views.append(project.next())
        correct(project, views[-1], german)
        if number % 6 == 1:
            project.learn()
    project.learn()
    aside = [view for view in views if view.held_aside]
    assert 3 <= len(aside) <= 9
    assert not any(view.frames for view in aside)
    assert all(one.chance is None for one in project.sense_choices(aside[0].id, 1))

    taught, test = german[[v.id for v in views if not v.held_aside]], german[[v.id for v in aside]]
    model = cw.RoleModel(train_labeller(taught.columns, False, 1))
    f1 = cw.score(test, cw.label(model, test, check=False), False).loc["arguments", "f1"]
    progress = project.progress()
    last = progress.curve[-1]
    assert (last.labels, last.f1) == (len(taught.roles()), round(f1, 1))
    assert last.low < last.f1 <= last.high
    assert progress.curve[0].f1 < last.f1
    assert (progress.accepted, progress.held_aside_labels) == (60, len(test.roles()))

    right = {True: [], False: []}
    for view in views:
        gold = {(f.predicate, *one) for f in german.columns.frames(view.id) for one in f.arguments}
        for frame in view.frames:
            for one in frame.arguments:
                right[one.doubtful].append((frame.predicate, one.head, one.role) in gold)
    assert np.mean(right[True]) + 0.2 < np.mean(right[False])


def test_every_sentence_comes_once(start, german):
    project, shown = start(cw.Corpus(RoleCorpus.unlabelled(german[:25].columns.trees))), []
    while view := project.next():
        shown.append(view.id)
        project.skip(view.id, view.revision)
    assert sorted(shown) == list(range(25))


def test_sentences_that_a_later_corpus_has_labelled_do_not_come(start, german):
    start(cw.Corpus(RoleCorpus.unlabelled(german[:25].columns.trees)))
    project, shown = start(corpus=german[:20]), []
    while view := project.next():
        shown.append(view.id)
        project.skip(view.id, view.revision)
    assert sorted(shown) == list(range(20, 25))


def planted_counts(chances, sentences, seed=0):
    """Sentences of five labels, each of which a better model also gets right."""
    difficulty = np.random.default_rng(seed).random((sentences, 5))
    full = np.full(sentences, 5)
    return {n: np.c_[(difficulty < p).sum(axis=1), full, full] for n, p in chances.items()}


@pytest.mark.parametrize(
    ("chances", "sentences", "verdict"),
    [
        ({200: 0.5, 400: 0.6, 800: 0.7}, 40, "paying"),
        ({200: 0.5, 400: 0.6, 800: 0.7}, 4, "too early"),
        ({1600: 0.75, 3200: 0.8, 6400: 0.805}, 120, "stopped paying"),
        ({25: 0.5, 50: 0.5}, 12, "too early"),
    ],
)
def test_verdicts(chances, sentences, verdict):
    assert learning_curve(planted_counts(chances, sentences), 0, 1).verdict == verdict


@pytest.mark.parametrize("sentences", [3, 30])
def test_the_interval_covers_the_true_f1(sentences):
    curves = (learning_curve(planted_counts({99: 0.85}, sentences, n), 0, 1) for n in range(100))
    assert sum(curve.points[0].low <= 85 <= curve.points[0].high for curve in curves) >= 90


def test_a_planted_slip_is_pointed_out_until_it_is_corrected_or_confirmed(start, german):
    roles = german.roles()
    agents = roles[roles.role == "AGENT"]
    slip = agents[agents.sense == agents.sense.mode()[0]].iloc[0]
    place = int(slip.sentence), int(slip.predicate), int(slip.argument)
    project = start(corpus=german.with_role(*place, "TIME"))
    project.learn()

    def pointed_out():
        found = project.disagreements()
        return [(d.role, d.usual) for d in found if (d.sentence, d.predicate, d.head) == place]

    assert pointed_out() == [("TIME", "AGENT")]
    assert len(project.disagreements()) < 0.02 * len(roles)
    view = project.sentence(place[0])
    assert view.disagreements
    project.accept(view.id, view.revision)
    assert not pointed_out()
    view = project.undo(project.last_step().id)
    assert pointed_out()
    view = project.edit(view.id, view.revision, r.SetRole(*place[1:], "AGENT"))
    project.accept(view.id, view.revision)
    assert not pointed_out()
