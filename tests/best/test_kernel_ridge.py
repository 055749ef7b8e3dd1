import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from clausewise.roles.best.kernel_ridge import GaussianKernels, Term, fit_ridge

TERMS = [
    Term(0.7, {"a:vector": 0.5, "atom": 0.3}),
    Term(0.2, {"atom": 1.0}),
    Term(0.4, {"a:vector": 0.2, "a:encoder": 0.9}),
    Term(0.1, {}),
]


def random_examples(count, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(3, 2, (count, 5)), random.normal(size=(count, 3)) * [1, 10, 100]
    plain, uneven = (one.astype(np.float16).astype(np.float32) for one in vectors)  # as stored
    return {
        "a:vector": plain,
        "a:encoder": uneven,
        "atom": random.integers(4, size=count).astype(np.uint64),
    }


def by_definition(examples, landmarks):
    def distances(view):
        ours, theirs = examples[view][:, None], landmarks[view]
        if view == "atom":
            return ours != theirs
        squares = (ours.astype(float) - theirs) ** 2
        if view == "a:encoder":
            return (squares / (2 * theirs.var(axis=0))).mean(axis=2)
        return squares.sum(axis=2) / (2 * theirs.var(axis=0).sum())

    return sum(
        weight * np.exp(-sum(value * distances(view) for view, value in strengths.items()))
        for weight, strengths in TERMS
    )


def matrix(similarity, examples):
    return np.vstack([block for _, block in similarity.in_chunks(examples, len(examples["atom"]))])


def test_similarity_follows_its_definition():
    landmarks, examples = random_examples(40, 0), random_examples(300, 1)
    similarity = GaussianKernels.with_landmarks(TERMS, landmarks, np.arange(40))
    assert matrix(similarity, examples) == pytest.approx(
        by_definition(examples, landmarks), abs=1e-5
    )


def test_ridge_agrees_with_scikit_learn_when_every_example_is_a_landmark():
    train, test = random_examples(300, 2), random_examples(50, 3)
    targets = np.eye(4, dtype=np.float32)[train["atom"]] + train["a:vector"][:, :1] / 10
    similarity = GaussianKernels.with_landmarks(TERMS, train, np.arange(300))
    ours = matrix(similarity, test) @ fit_ridge(similarity, train, targets, noise=0.1)
    library = KernelRidge(alpha=0.1, kernel="precomputed").fit(by_definition(train, train), targets)
    assert ours == pytest.approx(library.predict(by_definition(test, train)), abs=5e-3)


def test_examples_that_are_not_landmarks_still_teach():
    train = random_examples(600, 4)
    targets = (train["atom"] == 1).astype(np.float32)[:, None]
    similarity = GaussianKernels.with_landmarks(TERMS, train, np.arange(30))
    targets[:30] = 1 - targets[:30]
    fitted = matrix(similarity, train) @ fit_ridge(similarity, train, targets, noise=0.1)
    assert ((fitted[:, 0] > 0.5) == (train["atom"] == 1)).mean() > 0.95


def test_identical_examples_give_the_mean_of_their_targets():
    same = {name: np.repeat(values, 20, axis=0) for name, values in random_examples(1, 5).items()}
    targets = np.eye(2, dtype=np.float32)[[0] * 15 + [1] * 5]
    similarity = GaussianKernels.with_landmarks(TERMS, same, np.arange(20))
    fitted = matrix(similarity, same) @ fit_ridge(similarity, same, targets, noise=0.01)
    assert fitted[0] == pytest.approx([0.75, 0.25], abs=0.01)
