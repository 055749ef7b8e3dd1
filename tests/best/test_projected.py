import json
from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import score_roles
from clausewise.roles.best.projected import train_projected_labeller
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.labeller.pipeline import Labeller


@pytest.mark.parametrize("renamed", [False, True])
def test_the_bitext_alone_teaches_the_planted_roles(
    bitext, source, corpora, demo_data, tmp_path, renamed
):
    def in_scheme(trees):
        return replace(trees, deprel=trees.deprel.map(lambda name: name[::-1] if renamed else name))

    parallel = ParallelWords.of(replace(bitext, target=in_scheme(bitext.target)))
    train_projected_labeller(parallel, source).save(tmp_path / "model")
    gold = replace(corpora["de.dev"], trees=in_scheme(corpora["de.dev"].trees))
    planted = json.loads((demo_data / "truth.json").read_text(encoding="utf-8"))["usual"]

    def report(labeller):
        found = labeller.label(RoleCorpus.unlabelled(gold.trees)).corpus
        assert set(found.roles.strings()) <= set(source.roles.scorer.labels)
        return score_roles(gold, replace(found, roles=found.roles.map(lambda r: planted.get(r, r))))

    projected = report(Labeller.load(tmp_path / "model"))
    assert projected.unlabelled_arguments.f1 > 90
    assert projected.arguments.f1 > max(70, report(source).arguments.f1 + 10)


@pytest.mark.parametrize("pairs", [1, 3])
def test_a_tiny_bitext_gives_a_model(bitext, source, corpora, pairs):
    labeller = train_projected_labeller(ParallelWords.of(bitext.select(np.arange(pairs))), source)
    assert np.isfinite(labeller.label(corpora["de.dev"], "arguments").confidence).all()
