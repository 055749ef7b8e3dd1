"""The config's settings reach the shipped labeller, and mean the same as in the tables."""

import json

import numpy as np
import pytest

from clausewise.corpus.formats.io import read_roles, read_treebank, write_roles, write_treebank
from clausewise.corpus.links import read_links, write_links
from clausewise.roles.experiments.loading import load_resources
from clausewise.roles.shipping import train_model
from clausewise.workflow import roles


@pytest.fixture
def imported(run_paths, demo_data):
    """The demo's paths under these settings, with a few of its sentences imported."""

    def paths_of(**settings):
        paths, pairs = run_paths(settings), np.arange(300)
        for language, part in (("en", "test"), ("de", "dev")):
            corpus = read_roles(demo_data / f"roles/{language}.{part}.conllu")
            for name in paths.role_parts(language):
                write_roles(paths.role_corpus(language, name), corpus)
            trees = read_treebank(demo_data / f"bitext/en-de/train.{language}.conllu")
            write_treebank(paths.bitext_trees("de", language), trees.select(pairs))
        links = read_links(demo_data / "bitext/en-de/train.links").select(pairs)
        # Without some of the links, not every predicate is aligned.
        kept = ([link for link in pair if link[0] % 5] for pair in links)
        write_links(paths.bitext_links("de", "intersection"), links.from_pairs(kept))
        return paths

    return paths_of


def shipped(paths, language):
    return train_model(json.loads(roles.model_job(paths, language)))


def test_each_setting_of_the_papers_method_changes_the_model(imported):
    def weights(**settings):
        labeller = shipped(imported(roles={"method": "paper", **settings}), "de").labeller
        return labeller.roles.scorer.model.weights

    usual = weights()
    assert np.array_equal(usual, weights())
    changes = {
        "predicate_pairs": 100,
        "only_fully_aligned": True,
        "projection_weight": 20,
        "iterations": 1,
        "initial_share": 3,
    }
    for name, value in changes.items():
        assert not np.array_equal(usual, weights(**{name: value})), name


@pytest.mark.parametrize(
    ("setting", "labelled", "expected"),
    [
        ({}, 1, False),
        ({}, 0.5, True),
        ({"partial": False}, 0.5, False),
        ({"partial": True}, 1, True),
    ],
)
def test_partial_means_the_same_to_the_tables_and_the_model(imported, setting, labelled, expected):
    paths = imported()
    paths.languages["en"]["roles"].update(setting)
    corpus = read_roles(paths.role_corpus("en", "train"))
    kept = np.random.default_rng(0).random(len(corpus.predicates)) < labelled
    write_roles(paths.role_corpus("en", "train"), corpus.select_predicates(kept))
    job = json.loads(roles.pair_job(paths, "de", "projection"))
    assert load_resources(job["source"], job["settings"]).partial == expected
    assert shipped(paths, "en").partial == expected
