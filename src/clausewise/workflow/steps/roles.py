"""The steps that run the paper's role experiments, and train a run's labellers."""

from dataclasses import replace
from pathlib import Path

from clausewise.files import write_json
from clausewise.roles.experiments.languages import load_pair, load_resources
from clausewise.roles.experiments.measurements import read_measurements, write_measurements
from clausewise.settings.methods import RoleExperiment, RoleTraining
from clausewise.settings.run import LanguageFiles, PairFiles


def role_experiment(
    name: str, pair: PairFiles, measurements: Path, settings: RoleExperiment
) -> None:
    """Run one of the paper's experiments on a language pair, and keep every prediction."""
    from clausewise.roles.experiments.paper import EXPERIMENTS

    write_measurements(measurements, list(EXPERIMENTS[name](load_pair(pair, settings))))


def role_details(
    pair: PairFiles, measurements: list[Path], details: Path, settings: RoleExperiment
) -> None:
    from clausewise.roles.experiments.details import describe_pair

    write_json(details, describe_pair(load_pair(pair, settings), read_measurements(measurements)))


def simulate_annotation(
    language: LanguageFiles, measurements: Path, settings: RoleExperiment
) -> None:
    from clausewise.roles.experiments.simulation import simulate

    resources = load_resources(language, settings)
    write_measurements(measurements, list(simulate(resources, settings.annotation)))


def role_model(
    files: PairFiles | LanguageFiles,
    parser: list[Path],
    model: Path,
    settings: RoleTraining,
    threads: int,
) -> None:
    """Train a language's labeller on its whole corpus, with its bitext if it has one."""
    from clausewise.library.roles.model import RoleModel
    from clausewise.library.roles.training import bootstrap, train
    from clausewise.roles.experiments.languages import load_training
    from clausewise.roles.labeller.pipeline import train_labeller
    from clausewise.syntax.loading import load_parser

    # The run has checked the corpora and parsed them already, so the parser is only kept.
    stored = load_parser(parser[0]).to_bundle() if parser else None
    if isinstance(files, LanguageFiles):
        trained = train(files.train, files.partial, settings.seed)
    else:
        source = RoleModel(train_labeller(*load_training(files.source), settings.seed))
        english, other, links = files.bitext
        trained = bootstrap(
            *(files.target.train, source, (english, other), links, settings.method),
            partial=files.target.partial,
            seed=settings.seed,
            threads=threads,
            joint=settings,
            check=False,
            cache=False,
        )
    replace(trained.labeller, parser=stored).save(model)
    print(trained.summary())
