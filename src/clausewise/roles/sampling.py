"""Parts of a corpus: samples counted in instances (section 3.2), thinned corpora, and folds."""

from collections.abc import Iterator

import numpy as np

from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank

_RUNS_IN_A_FOLD = 4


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


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced numbers below `count`."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def thinned_sentences(trees: Treebank, most_words: int) -> np.ndarray:
    """Evenly spaced sentences that have about `most_words` words, or all if they have fewer."""
    return evenly(len(trees), max(1, len(trees) * most_words // len(trees.head)))


def folds(
    corpus: RoleCorpus, count: int, seed: int, eligible: np.ndarray | None = None
) -> Iterator[tuple[RoleCorpus, RoleCorpus]]:
    """Training and held-out parts for cross-validation; none if one sentence has all the labels.

    Only `eligible` sentences are held out, and a repeated one always with its copies. Neighbours
    often share a document, which new text would not, so runs of them are dealt out together.
    """
    _, first_copy, text_of = np.unique(
        sentence_keys(corpus.trees), return_index=True, return_inverse=True
    )
    first_copy = first_copy[text_of]
    eligible = np.ones(len(corpus), np.bool_) if eligible is None else eligible
    labelled = np.unique(first_copy[(arguments_by_sentence(corpus) > 0) & eligible])
    runs = min(len(labelled), count * _RUNS_IN_A_FOLD)
    if len(np.unique(first_copy[arguments_by_sentence(corpus) > 0])) < 2 or not runs:
        return
    run_of = (
        np.searchsorted(labelled, first_copy).clip(max=len(labelled) - 1) * runs // len(labelled)
    )
    fold_of = np.random.default_rng(seed).permutation(runs)[run_of] % count
    for number in range(min(count, runs)):
        is_held = np.isin(text_of, text_of[(fold_of == number) & eligible])
        yield corpus.select(~is_held), corpus.select(is_held)
