"""The script that refits the recipe has its own, differentiable form of the scorer."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from clausewise.roles.labeller.frames import Frames

pytest.importorskip("torch", reason="needs the `encoder` extra")


def test_the_fit_optimises_the_scores_that_the_labeller_gives(
    prepared, initial, corpora, monkeypatch
):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    script, dev = import_module("fit_kernel_weights"), corpora["de.dev"]
    objective = script.Objective(
        script.Trial(prepared, initial, dev), 100, np.random.default_rng(0)
    )
    scores = objective.scores(prepared.recipe, np.arange(100)).log_softmax(dim=1).numpy()
    expected = prepared.with_roles(initial).roles.score(Frames.of(dev)).scores[objective.rows]
    assert np.exp(scores) == pytest.approx(np.exp(expected), abs=0.02)
