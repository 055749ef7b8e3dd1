import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from clausewise.errors import InputError
from clausewise.learning.hashing import conjoin
from clausewise.learning.linear import LinearModel, mean_of
from clausewise.learning.logistic import Training, train_log_odds, train_logistic
from clausewise.store import load_model, save_model

LABELS = 11  # not a multiple of the vector width
EXACT = Training(l2=1.0, dense_l2=1.0, rate=1.0, dense_rate=1.0, epochs=1000)


@pytest.fixture(scope="module")
def problem():
    random = np.random.default_rng(0)
    values = random.integers(0, 8, (600, 3))
    dense = random.normal(size=(600, 2)).astype(np.float32)
    design = np.hstack([*(np.eye(8)[column] for column in values.T), dense])
    scores = design @ random.normal(size=(26, LABELS)) + random.gumbel(size=(600, LABELS))
    features = conjoin(dict(zip("abc", values.T, strict=True)), ["a", "b", "c"])
    return features, dense, design, scores.argmax(axis=1), random.uniform(0.2, 2, 600)


def test_it_reaches_scikit_learns_optimum_with_weights_and_dense_features(problem):
    features, dense, design, labels, weights = problem
    model = train_logistic(features, labels, LABELS, EXACT, weights=weights, dense=dense)
    reference = LogisticRegression(C=1.0, tol=1e-8, max_iter=1000).fit(design, labels, weights)
    ours = np.exp(model.log_probabilities(features, dense))
    assert np.abs(ours - reference.predict_proba(design)).max() < 0.02


def test_a_soft_label_is_weighted_copies_of_the_example(problem):
    features, dense, design, labels, _ = problem
    second = (labels + 1) % LABELS
    soft = 0.7 * np.eye(LABELS)[labels] + 0.3 * np.eye(LABELS)[second]
    model = train_logistic(features, soft, LABELS, EXACT, dense=dense)
    reference = LogisticRegression(C=1.0, tol=1e-8, max_iter=1000).fit(
        np.vstack([design, design]), np.concatenate([labels, second]), np.repeat([0.7, 0.3], 600)
    )
    ours = np.exp(model.log_probabilities(features, dense))
    assert np.abs(ours - reference.predict_proba(design)).max() < 0.02


def test_rare_features_are_dropped():
    features = np.array([[5, 6], [5, 7], [8, 7]], np.uint64)
    model = train_logistic(features, np.array([0, 1, 1]), 2, Training(min_count=2))
    assert model.keys.tolist() == [5, 7]
    assert model.scores(features).argmax(axis=1).tolist() == [0, 1, 1]


def test_the_seed_fixes_the_bytes_and_a_stored_model_scores_alike(problem, tmp_path):
    features, _, _, labels, _ = problem
    first, again, other = (
        train_logistic(features, labels, LABELS, Training(seed=seed)) for seed in (1, 1, 2)
    )
    assert first.weights.tobytes() == again.weights.tobytes() != other.weights.tobytes()
    save_model(tmp_path / "model", "test", first.to_bundle())
    stored = LinearModel.from_bundle(load_model(tmp_path / "model", "test"))
    assert np.array_equal(stored.scores(features), first.scores(features))


@pytest.mark.parametrize(
    "change",
    [
        {"targets": np.array([0, 2])},
        {"targets": np.array([0, -1])},
        {"targets": np.array([0])},
        {"targets": np.ones((2, 3))},
        {"weights": np.ones(3)},
        {"dense": np.ones((1, 4))},
    ],
)
def test_sizes_that_would_run_past_an_array_are_refused(change):
    arguments = {"targets": np.array([0, 1]), "label_count": 2} | change
    with pytest.raises(ValueError, match=r"example|range"):
        train_logistic(np.array([[1], [2]], np.uint64), **arguments)


def test_streamed_log_odds_reach_the_planted_ones():
    random = np.random.default_rng(0)
    planted = random.normal(size=24)
    slots = random.integers(0, 8, (200, 100, 3)) + np.array([0, 8, 16])
    odds = planted[slots].sum(axis=2)
    weights = train_log_odds(zip(slots, expit(odds), strict=True), len(slots), 32, rate=1.0)
    assert np.abs(expit(weights[slots].sum(axis=2)) - expit(odds)).max() < 0.01
    assert weights[24:].tolist() == [0] * 8


def test_a_rounded_model_is_near_small_and_stored_exactly(tmp_path):
    random = np.random.default_rng(0)
    keys, weights = np.arange(1, 5001, dtype=np.uint64), random.normal(0, 0.1, (5001, LABELS))
    weights[:2500] /= 100
    model = LinearModel.from_weights(keys, weights)
    rounded, features = model.rounded(1 / 32), keys[:, None]
    assert rounded.keys.tolist() == keys[2500:].tolist()
    assert np.abs(rounded.scores(features) - model.scores(features)).max() <= 1 / 32
    assert rounded.to_bundle().arrays["levels"].nbytes < 2500 * LABELS * 0.6
    save_model(tmp_path / "model", "linear", rounded.to_bundle())
    stored = LinearModel.from_bundle(load_model(tmp_path / "model", "linear"), LABELS)
    assert np.array_equal(stored.scores(features), rounded.scores(features))


def test_rounding_keeps_the_first_of_the_features_whose_short_keys_are_alike():
    keys = np.array([2**40 + 7, 2**50 + 9, 2**41 + 7, 2**33, 11], np.uint64)
    weights = np.array([[1.0], [2], [3], [4], [5], [0]])
    rounded = LinearModel.from_weights(keys, weights).rounded(0.5)
    assert rounded.to_bundle().arrays["keys"].nbytes == 3 * 4
    assert rounded.scores(keys[:, None])[:, 0].tolist() == [1, 2, 1, 0, 5]


def test_the_mean_of_models_scores_as_their_mean():
    random, keys = np.random.default_rng(0), np.arange(1, 9, dtype=np.uint64)
    models = [
        LinearModel.from_weights(some, random.normal(size=(rows, 3)))
        for some, rows in ((keys[:5], 8), (keys[:2:-1], 6))
    ]
    features, dense = random.choice(keys, (20, 4)), random.normal(size=(20, 2))
    wanted = 0.75 * models[0].scores(features, dense) + 0.25 * models[1].scores(features)
    assert np.allclose(mean_of(*models, 0.25).scores(features, dense), wanted, atol=1e-5)


def test_rounding_keeps_a_weight_of_many_steps():
    model = LinearModel.from_weights(np.array([7], np.uint64), np.array([[-50.0, 9.0], [0, 0]]))
    assert np.allclose(model.rounded(1 / 256).weights, model.weights, atol=0.2)


@pytest.mark.parametrize("damage", [lambda data: data[:5], lambda data: ~data])
def test_damaged_levels_are_refused(damage):
    weights = np.random.default_rng(0).normal(size=(2, 40))
    bundle = LinearModel.from_weights(np.array([7], np.uint64), weights).rounded(0.1).to_bundle()
    bundle.arrays["levels"] = damage(bundle.arrays["levels"])
    with pytest.raises(InputError, match="damaged: levels"):
        LinearModel.from_bundle(bundle)
