"""Training sets of a given number of instances (section 3.2), and folds of a corpus."""

import numpy as np

from clausewise.corpus.roles import RoleCorpus


def arguments_by_sentence(corpus: RoleCorpus) -> np.ndarray:
    return np.bincount(corpus.trees.sentence_of[corpus.arguments], minlength=len(corpus.trees))


def draw_sample(corpus: RoleCorpus, size: int, sample: int, seed: int) -> RoleCorpus:
    return corpus.select(sample_sentences(corpus, size, sample, seed))


def sample_sentences(corpus: RoleCorpus, size: int, sample: int, seed: int) -> np.ndarray:
    """Random whole sentences with `size` labelled arguments, or as near below as they allow.

    The same `sample` and `seed` shuffle alike, so a larger size extends a smaller one, but for
    its last few sentences.
    """
    counts = arguments_by_sentence(corpus)
    chosen, room = [], size
    for sentence in np.random.default_rng([seed, sample]).permutation(len(counts)):
        if 0 < counts[sentence] <= room:
            chosen.append(sentence)
            room -= counts[sentence]
    return np.array(sorted(chosen), np.int64)


def full_sample(corpus: RoleCorpus, size: int, seed: int) -> RoleCorpus:
    """The one training set of the full-data model; the experiments' samples count from 1."""
    return draw_sample(corpus, size, 0, seed)


def folds(corpus: RoleCorpus, count: int, seed: int) -> list[tuple[RoleCorpus, RoleCorpus]]:
    """Training and held-out parts for cross-validation; none if one sentence has all the labels."""
    labelled = arguments_by_sentence(corpus) > 0
    order = np.random.default_rng(seed).permutation(len(labelled))
    # Dealing the labelled sentences first gives every fold some.
    order = order[np.argsort(~labelled[order], kind="stable")]
    count = min(count, int(labelled.sum()))
    if count < 2:
        return []
    fold_of = np.argsort(order) % count
    return [
        (corpus.select(np.flatnonzero(fold_of != n)), corpus.select(np.flatnonzero(fold_of == n)))
        for n in range(count)
    ]
