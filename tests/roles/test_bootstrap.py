from dataclasses import replace

import numpy as np
import pytest

from clausewise.roles.bootstrap.correspondence import CorrespondenceModel, role_counts
from clausewise.roles.bootstrap.mapping import StatedMapping, Statement
from clausewise.roles.bootstrap.procedure import (
    Bootstrapping,
    SupervisedModel,
    align_frames,
    bootstrap_one_way,
    infer_one_way,
    retrain,
)
from clausewise.roles.labeller.pipeline import train_initial_labeller
from clausewise.roles.labeller.templates import ROLE
from clausewise.roles.sampling import draw_sample

SETTINGS = Bootstrapping()


@pytest.fixture(scope="module")
def weak(german):
    corpus = draw_sample(german, 600, 1, 0)
    return SupervisedModel(train_initial_labeller(corpus), corpus)


@pytest.fixture(scope="module")
def pairs(parallel, english_labeller, weak):
    return align_frames(parallel, english_labeller, weak.labeller, SETTINGS)


@pytest.fixture(scope="module")
def source(english_labeller, pairs):
    return english_labeller.roles.score(pairs.source)


@pytest.fixture(scope="module")
def planted(pairs, source, truth):
    """The grammar's German role for each aligned argument, and whether it is an exception."""
    senses = pairs.target.senses.take(pairs.frame_of).strings()
    roles = source.best.take(pairs.source_rows).strings()
    usual = np.array([truth["usual"][role] for role in roles])
    expected = np.array(
        [
            truth["by_predicate"].get(sense, {}).get(role, truth["usual"][role])
            for sense, role in zip(senses, roles, strict=True)
        ]
    )
    return expected, expected != usual


def agreement(pairs, roles, planted):
    return np.mean(np.array(roles.take(pairs.target_rows).strings()) == planted[0])


@pytest.mark.parametrize(("limit", "strict"), [(301, False), (50_000, False), (50_000, True)])
def test_a_bitext_read_in_blocks_gives_the_same_frames(
    parallel, english_labeller, weak, limit, strict, monkeypatch
):
    settings = Bootstrapping(predicate_pairs=limit, only_fully_aligned=strict)
    whole = align_frames(parallel, english_labeller, weak.labeller, settings)
    monkeypatch.setattr("clausewise.roles.bootstrap.procedure.BLOCK_WORDS", 3000)
    blocked = align_frames(parallel, english_labeller, weak.labeller, settings)
    assert blocked.target.words.count < parallel.target.count
    for ours, expected in ((blocked.source, whole.source), (blocked.target, whole.target)):
        assert np.array_equal(ours.features(ROLE), expected.features(ROLE))
    assert np.array_equal(blocked.source_rows, whole.source_rows)
    assert np.array_equal(blocked.target_rows, whole.target_rows)


def test_the_planted_mapping_is_recovered(pairs, source, weak, truth, planted):
    target = weak.labeller.roles.score(pairs.target)
    joint = infer_one_way(pairs, source, target, SETTINGS)
    counts = role_counts(pairs, joint.source, joint.target)
    # A rare role may have no example in the sample.
    learnt = {role: next(iter(row)) for role, row in counts.items() if sum(row.values()) > 100}
    assert len(learnt) >= 7
    assert learnt.items() <= truth["usual"].items()
    # Figure 2: the mapping depends on the predicate, and the model knows where.
    model = CorrespondenceModel.train(pairs, source.best, target.best, target.labels)
    predicted = np.array(model.labels)[model.log_probabilities(pairs, source.best).argmax(axis=1)]
    expected, exceptional = planted
    assert exceptional.sum() > 300
    assert (predicted == expected)[exceptional].mean() > 0.7
    assert (predicted == expected)[~exceptional].mean() > 0.9


def test_joint_inference_improves_the_labels_and_an_oracle_more(
    pairs, source, weak, german_labeller, planted
):
    target = weak.labeller.roles.score(pairs.target)
    informed = german_labeller.roles.score(pairs.target).best
    own, joint, oracle = (
        agreement(pairs, roles, planted)
        for roles in (
            target.best,
            infer_one_way(pairs, source, target, SETTINGS).target,
            infer_one_way(pairs, source, target, SETTINGS, informed).target,
        )
    )
    assert own < joint < oracle


def test_a_second_round_starts_from_the_combined_model(
    parallel, english_labeller, pairs, source, weak
):
    first = bootstrap_one_way(parallel, english_labeller, weak, SETTINGS)
    combined = retrain(weak.labeller, pairs, first.target, SETTINGS, weak.corpus)
    by_hand = infer_one_way(pairs, source, combined.roles.score(pairs.target), SETTINGS)
    second = bootstrap_one_way(parallel, english_labeller, weak, replace(SETTINGS, rounds=2))
    assert second.target.strings() == by_hand.target.strings() != first.target.strings()


def test_a_stated_mapping_steers_the_labels_and_a_predicates_own_line_wins(
    parallel, english_labeller, pairs, source, weak
):
    lemmas = pairs.source.words.lemmas.take(pairs.source.predicates[pairs.frame_of])
    temporal = source.best.take(pairs.source_rows).matches({"ARGM-TMP"})
    lemma = lemmas[np.flatnonzero(temporal)[0]]
    stated = (Statement("ARGM-TMP", ("TIME",), lemma), Statement("ARGM-TMP", ("PLACE", "MANNER")))
    settings = replace(SETTINGS, mapping=StatedMapping(stated))
    roles = bootstrap_one_way(parallel, english_labeller, weak, settings).target.take(
        pairs.target_rows
    )
    own = lemmas.matches({lemma})
    assert roles.matches({"PLACE", "MANNER"})[temporal & ~own].mean() > 0.8
    assert roles.matches({"TIME"})[temporal & own].mean() > 0.8
