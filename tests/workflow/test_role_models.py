"""The config's settings reach the shipped labeller, and mean the same as in the tables."""

import numpy as np
import pytest

from clausewise.corpus.formats.io import read_roles, read_treebank, write_roles, write_treebank
from clausewise.corpus.links import read_links, write_links
from clausewise.roles.experiments.languages import load_resources
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.workflow.roles import RoleJobs
from clausewise.workflow.steps.roles import role_model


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
    jobs, folder = RoleJobs(paths), paths.results / "model"
    files = jobs.pair(language) if language != "en" else jobs.language(language)
    role_model(files, [], folder, jobs.model_settings(), 1)
    return Labeller.load(folder)


def test_each_setting_of_the_papers_method_changes_the_model(imported):
    def weights(**settings):
        labeller = shipped(imported(roles={"method": "paper", **settings}), "de")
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
def test_partial_means_the_same_to_the_tables_and_the_model(
    imported, shipped_config, capsys, setting, labelled, expected
):
    languages = shipped_config("config")["languages"]
    languages["en"]["roles"].update(setting)
    paths = imported(languages=languages)
    corpus = read_roles(paths.role_corpus("en", "train"))
    kept = np.random.default_rng(0).random(len(corpus.predicates)) < labelled
    write_roles(paths.role_corpus("en", "train"), corpus.select_predicates(kept))
    jobs = RoleJobs(paths)
    assert load_resources(jobs.language("en"), jobs.settings("projection")).partial == expected
    shipped(paths, "en")
    assert ("Only some predicates are labelled" in capsys.readouterr().out) == expected
