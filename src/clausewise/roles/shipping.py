"""The labeller that a run ships, trained with the settings that its tables measure."""

from dataclasses import replace
from typing import Any

from clausewise.corpus.bitext import read_bitext
from clausewise.roles import methods
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.experiments.loading import load_training, settings_of
from clausewise.roles.labeller.pipeline import train_labeller
from clausewise.syntax.loading import load_parser


def train_model(job: dict[str, Any], threads: int = 1) -> methods.Trained:
    """`job` is what `clausewise.workflow.roles.model_job` wrote."""
    parser = load_parser(job["parser"]).to_bundle() if job["parser"] else None
    corpus, partial = load_training(job["target"])
    settings = settings_of(Bootstrapping, job["settings"])
    if "bitext" in job:
        source = train_labeller(*load_training(job["source"]), settings.seed)
        bitext, method = read_bitext(*job["bitext"]), job["method"]
        trained = methods.bootstrap(corpus, source, bitext, method, settings, partial, threads)
    else:
        trained = methods.train(corpus, partial, settings.seed)
    return replace(trained, labeller=replace(trained.labeller, parser=parser))
