from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.evaluation.role_scores import score_roles
from clausewise.roles.labeller.calibration import Calibration, Evidence, fit_coefficients
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.labeller.words import Words
from clausewise.roles.methods import train
from clausewise.roles.sampling import draw_sample, folds


def test_every_stage_learns_the_demos_grammar(german_labeller, german_dev):
    labelled = german_labeller.label(RoleCorpus.unlabelled(german_dev.trees)).corpus
    report = score_roles(german_dev, labelled)
    assert min(report.predicates.f1, report.senses.f1, report.arguments.f1) > 93


@pytest.mark.parametrize("given", ["arguments", "predicates", "nothing"])
def test_the_inputs_senses_and_roles_are_never_read(german_labeller, german_dev, given):
    blind = replace(
        german_dev,
        senses=Column.constant("?", len(german_dev.predicates)),
        roles=Column.constant("?", len(german_dev.arguments)),
    )
    seeing, unseeing = (german_labeller.label(corpus, given) for corpus in (german_dev, blind))
    assert score_roles(seeing.corpus, unseeing.corpus).conll2009.f1 == 100
    assert np.array_equal(seeing.confidence, unseeing.confidence)


def test_given_arguments_keep_their_stated_spans(german_labeller, german_dev):
    spans = german_dev.arguments[:, None] + np.array([0, 1])
    stated = replace(german_dev, spans=spans)
    assert np.array_equal(german_labeller.label(stated, "arguments").corpus.spans, spans)
    assert german_labeller.label(stated, "predicates").corpus.spans is None


def test_a_stored_model_labels_alike(german, german_dev, tmp_path):
    labeller = train(draw_sample(german, 300, 1, 0)).labeller
    labeller.save(tmp_path / "model")
    before, after = (
        model.label(german_dev) for model in (labeller, Labeller.load(tmp_path / "model"))
    )
    assert score_roles(before.corpus, after.corpus).conll2009.f1 == 100
    assert np.array_equal(before.confidence, after.confidence)


def test_senses_follow_the_context_and_a_new_lemma_gets_the_usual_suffix(trees_of):
    trees = trees_of(
        *["run/V/0/root firm/N/1/obj", "run/V/0/root fast/A/1/advmod"] * 5, "go/V/0/root"
    )
    frames = [[Frame(0, "run.02", [(1, "A1")])], [Frame(0, "run.01", [(1, "AM")])]] * 5
    corpus = RoleCorpus.from_frames(trees, [*frames, [Frame(0, "go.01", [])]])
    unseen = trees_of("run/V/0/root shop/N/1/obj", "run/V/0/root far/A/1/advmod", "swim/V/0/root")
    labelled = train_labeller(corpus).label(RoleCorpus.unlabelled(unseen)).corpus
    assert labelled.senses.strings() == ["run.02", "run.01", "swim.01"]


def test_a_partly_annotated_corpus_does_not_teach_that_other_verbs_are_no_predicates(
    german, german_dev
):
    some = german.select_predicates(np.flatnonzero(german.senses.ids % 4 == 0))

    def recall(labeller):
        return score_roles(german_dev, labeller.label(german_dev).corpus).predicates.recall

    trained = train(some)
    assert trained.partial
    assert not train(german).partial
    assert recall(train_labeller(some, partial=False)) < 50 < 95 < recall(trained.labeller)


def test_a_partly_annotated_corpus_teaches_which_nouns_are_predicates(trees_of):
    random, nouns = np.random.default_rng(0), ["sale", "loss", "cat", "hat", "dog"]
    chosen = random.choice(nouns, 400)
    trees = trees_of(*(f"v{at}/VERB/0/root {noun}/NOUN/1/obj" for at, noun in enumerate(chosen)))
    frames = [
        [Frame(0, "v.01", [(1, "A1")])] * (random.random() < 0.4)
        + [Frame(1, "n.01", [])] * (noun in nouns[:2] and random.random() < 0.4)
        for noun in chosen.tolist()
    ]
    labeller = train_labeller(RoleCorpus.from_frames(trees, frames))
    unseen = trees_of(*(f"new/VERB/0/root {noun}/NOUN/1/obj" for noun in nouns))
    found = unseen.form.take(labeller.predicates.find(Words(unseen))).strings()
    assert found == ["new", "sale", "new", "loss", "new", "new", "new"]


def test_the_estimate_reads_a_cell_as_a_set_of_roles(german):
    sample = draw_sample(german, 200, 1, 0)
    cells = np.random.default_rng(0).choice(["X|Y", "Y|X"], len(sample.arguments))
    estimate = train(replace(sample, roles=Column.from_strings(cells.tolist()))).without_bitext
    assert estimate["arguments"].f1 == 100
    assert estimate["predicates"].gold == 2 * len(cells)


def test_odd_trees(german_labeller, trees_of):
    chain = " ".join(f"sehen/VERB/{head}/ccomp" for head in range(2000))
    flat = "sehen/VERB/0/root " + "Haus/NOUN/1/obj " * 1999
    odd = ["", "sehen/VERB/0/root", "_/VERB/0/root |||/NOUN/0/root", chain, flat, ""]
    labelled = german_labeller.label(RoleCorpus.unlabelled(trees_of(*odd))).corpus
    assert len(labelled) == len(odd)
    sentence = labelled.trees.sentence_of
    assert len(labelled.arguments) > 1000
    assert (
        sentence[labelled.arguments] == sentence[labelled.predicates][labelled.predicate_of]
    ).all()
    for texts in ([], [""]):
        assert not len(german_labeller.label(RoleCorpus.unlabelled(trees_of(*texts))).confidence)


def test_a_shared_subject_is_found_further_away_than_any_in_training(trees_of):
    def chain(verbs):
        rest = " ".join(f"v{at}/V/{at + 2}/xcomp" for at in range(verbs))
        return trees_of(f"we/N/2/nsubj try/V/0/root {rest}")

    def subjects(verbs):
        return [Frame(at + 1, "v.01", [(0, "A0")]) for at in range(verbs + 1)]

    corpus = RoleCorpus.concatenate([RoleCorpus.from_frames(chain(2), [subjects(2)])] * 20)
    wanted = RoleCorpus.from_frames(chain(4), [subjects(4)])
    found = train_labeller(corpus).label(wanted, "predicates").corpus
    assert score_roles(wanted, found).arguments.f1 == 100


def test_the_arguments_proposed_have_the_most_expected_gain(trees_of):
    random, least = np.random.default_rng(0), 0.25
    words = Words(trees_of("go/V/0/root" + " w/N/1/dep" * 4))
    frame = Frames(words, np.array([0]), Column.constant("_", 1), np.array([0, 4]), np.arange(1, 5))
    allowed = [row for row in product(range(4), repeat=4) if row.count(0) < 2 > row.count(1)]
    for _ in range(50):
        roles, real = random.dirichlet([0.5] * 3, 4), random.uniform(0.1, 0.9, 4)
        gains = np.column_stack([roles * real[:, None] - least, np.zeros(4)])
        best = max(allowed, key=lambda row: gains[range(4), row].sum())
        scores = RoleScores(frame, ["A0", "A1", "AM"], np.log(roles), frozenset({"A0", "A1"}))
        kept = scores.worth_proposing(np.log(real / (1 - real)), least)
        assert kept.tolist() == [role < 3 for role in best]


def test_arguments_are_still_proposed_where_every_role_is_a_guess(german, german_dev):
    sample = draw_sample(german, 200, 1, 0)
    roles = np.random.default_rng(0).integers(40, size=len(sample.arguments))
    labeller = train_labeller(replace(sample, roles=Column.from_strings(map(str, roles))))
    found = labeller.label(german_dev, "predicates").corpus
    assert score_roles(german_dev, found).unlabelled_arguments.recall > 80


def test_one_labelled_argument_is_enough(trees_of):
    trees = trees_of("we/N/2/nsubj go/V/0/root")
    trained = train(RoleCorpus.from_frames(trees, [[Frame(1, "go.01", [(0, "A0")])]]))
    labelled = trained.labeller.label(RoleCorpus.unlabelled(trees)).corpus
    assert labelled.frames(0) == [Frame(1, "go.01", [(0, "A0")])]


def test_samples_have_the_size_asked_for_and_differ(german):
    first, again, second = (draw_sample(german, 600, sample, 0) for sample in (1, 1, 2))
    assert 598 <= len(first.arguments) <= 600
    assert first.trees.form.strings() == again.trees.form.strings() != second.trees.form.strings()


def test_folds_hold_out_each_sentence_once(german_dev):
    parts = list(folds(german_dev, 5, 0))
    texts = sorted(sentence.text() for sentence in german_dev.trees)
    assert sorted(sentence.text() for _, fold in parts for sentence in fold.trees) == texts
    for part in parts:
        assert sorted(sentence.text() for half in part for sentence in half.trees) == texts


def test_calibration_undoes_planted_overconfidence():
    random = np.random.default_rng(0)
    odds = random.normal(0.5, 1.2, 20_000)
    truth, claimed = 1 / (1 + np.exp(-odds)), 1 / (1 + np.exp(-2 * odds - 1))
    evidence = Evidence(claimed, np.ones(len(odds)))
    calibration = Calibration(
        {"arguments": fit_coefficients(evidence, random.random(20_000) < truth)}
    )
    assert np.abs(calibration.confidence(evidence, "arguments") - truth).mean() < 0.01
