"""The compiled features and candidates, against plain walks over random trees."""

import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.roles.labeller.arguments import candidate_arguments
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import Words


@pytest.fixture(scope="module")
def words(trees_of):
    """Non-projective trees, some with several roots, one word or none."""
    random = np.random.default_rng(0)
    texts = []
    for length in random.integers(0, 9, 60):
        order, heads = random.permutation(length) + 1, {}
        for at, word in enumerate(order):
            heads[word] = random.choice([0, *order[:at], *order[:at]])
        tags, relations = random.choice(["N", "V"], length), random.choice(["x", "y"], length)
        texts.append(" ".join(f"w/{tags[i]}/{heads[i + 1]}/{relations[i]}" for i in range(length)))
    return Words(trees_of(*texts))


def path(words, start, end):
    """The words on the way up from each end, and their lowest common ancestor or -1."""
    chains = [[start], [end]]
    for chain in chains:
        while chain[-1] >= 0:
            chain.append(words.trees.parent[chain[-1]])
    top = next(word for word in chains[0] if word in chains[1])
    return chains[0][: chains[0].index(top)], chains[1][: chains[1].index(top)], top


def all_pairs(words):
    sentence = words.trees.sentence_of
    return np.nonzero(sentence[:, None] == sentence)


def same_partition(hashes, meanings):
    return (
        len(set(zip(hashes.tolist(), meanings, strict=True)))
        == len(set(meanings))
        == len(set(hashes))
    )


def test_paths_hash_alike_exactly_when_they_are_alike(words):
    starts, ends = all_pairs(words)
    frames = Frames(
        words, starts, Column.constant("_", len(starts)), np.arange(len(starts) + 1), ends
    )
    relations = words.trees.deprel
    meanings = [
        tuple(tuple(relations[word] for word in part) for part in path(words, *pair)[:2])
        for pair in zip(starts, ends, strict=True)
    ]
    assert same_partition(frames.atom("path.relation"), meanings)


def test_the_set_and_the_sequence_of_children(words):
    trees = words.trees
    children = [np.flatnonzero(trees.parent == word) for word in range(words.count)]
    sets = [frozenset(trees.deprel[child] for child in some) for some in children]
    sequences = [
        tuple((trees.deprel[child], child < word) for child in some)
        for word, some in enumerate(children)
    ]
    assert same_partition(words.attribute("childset")[:-1], sets)
    assert same_partition(words.attribute("childsequence")[:-1], sequences)


def test_relatives(trees_of):
    words = Words(trees_of("a/N/3/x b/N/3/x c/V/0/root d/N/3/x ./P/3/punct", "e/N/0/root"))
    assert words.relative("first")[2] == 0
    assert words.relative("last")[2] == 3
    assert words.relative("left").tolist() == [-1, 0, -1, 1, 3, -1, -1]
    assert words.relative("next").tolist() == [1, 2, 3, 4, -1, -1, -1]


def test_candidates_are_the_words_at_the_given_path_shapes(words):
    shapes = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 1), (1, 2)]
    found = candidate_arguments(Frames.of_words(words, np.arange(words.count)), shapes)
    expected = []
    for start, end in zip(*all_pairs(words), strict=True):
        up, down, top = path(words, start, end)
        if top >= 0 and (len(up), len(down)) in shapes:
            expected.append((start, end))
    assert list(zip(found.frame_of, found.arguments, strict=True)) == expected
