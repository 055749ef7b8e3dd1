from itertools import product

import numpy as np
import pytest

from clausewise.roles.bootstrap.correspondence import CorrespondenceModel
from clausewise.roles.bootstrap.joint import infer_jointly
from clausewise.roles.bootstrap.procedure import Bootstrapping, align_frames
from clausewise.roles.labeller.classification import RoleScores

WEIGHT = 0.7


@pytest.fixture(scope="module")
def problem(parallel, english_labeller, german_labeller):
    """The demo's frame pairs with random scores, so that the models disagree all the time."""
    settings = Bootstrapping(predicate_pairs=300)
    pairs = align_frames(parallel, english_labeller, german_labeller, settings)
    random = np.random.default_rng(0)

    def noise(frames, labels):
        scores = random.normal(size=(len(frames.arguments), len(labels))).astype(np.float32)
        return RoleScores(frames, labels, scores, frozenset(labels[:3]))

    source, target = noise(pairs.source, list("ABCD")), noise(pairs.target, list("vwxyz"))
    teacher = noise(pairs.target, target.labels).best
    teacher.ids[pairs.target_rows[::2]] = source.best.ids[pairs.source_rows[::2]]
    forward = CorrespondenceModel.train(pairs, source.best, teacher, target.labels)
    backward = CorrespondenceModel.train(pairs.flipped(), teacher, source.best, source.labels)
    return pairs, source, target, forward, backward


def check_against_exhaustive_search(pairs, source_roles, target, model, found, converged):
    scores = target.scores.copy()
    scores[pairs.target_rows] += WEIGHT * model.log_probabilities(pairs, source_roles)
    for frame in np.flatnonzero(converged):
        rows = np.arange(*pairs.target.offsets[frame : frame + 2])
        labellings = np.array(list(product(range(len(target.labels)), repeat=len(rows))), int)
        for role in np.flatnonzero(target.unique):
            labellings = labellings[(labellings == role).sum(axis=1) <= 1]
        best = labellings[scores[rows, labellings].sum(axis=1).argmax()]
        assert found.ids[rows].tolist() == best.tolist()


def test_projection_finds_the_exhaustive_optimum(problem):
    pairs, source, target, forward, _ = problem
    joint = infer_jointly(pairs, source, target, [forward], WEIGHT, 1000)
    assert joint.converged.mean() > 0.97
    assert (joint.target.ids != target.best.ids).mean() > 0.1
    assert np.array_equal(joint.source.ids, source.best.ids)
    check_against_exhaustive_search(
        pairs, source.best, target, forward, joint.target, joint.converged
    )


def test_in_the_symmetric_setup_each_side_is_optimal_given_the_other(problem):
    pairs, source, target, forward, backward = problem
    joint = infer_jointly(pairs, source, target, [forward, backward], WEIGHT, 1000)
    assert joint.converged.mean() > 0.9
    assert (joint.source.ids != source.best.ids).mean() > 0.05
    done = joint.converged
    check_against_exhaustive_search(pairs, joint.source, target, forward, joint.target, done)
    check_against_exhaustive_search(
        pairs.flipped(), joint.target, source, backward, joint.source, done
    )


def test_a_weight_of_zero_keeps_the_monolingual_labels(problem):
    pairs, source, target, forward, backward = problem
    joint = infer_jointly(pairs, source, target, [forward, backward], 0, 1000)
    assert joint.converged.all()
    assert np.array_equal(joint.target.ids, target.best.ids)


def test_frames_that_run_out_of_iterations_are_reported(problem):
    pairs, source, target, forward, _ = problem
    joint = infer_jointly(pairs, source, target, [forward], WEIGHT, iterations=1)
    assert 0 < joint.converged.mean() < 0.5
