"""The steps that train and measure role labellers."""

from dataclasses import replace
from pathlib import Path

from clausewise.files import write_json
from clausewise.roles.experiments.languages import load_pair, load_resources
from clausewise.roles.experiments.measurements import read_measurements, write_measurements
from clausewise.settings.methods import Encoding, RoleExperiment, RoleTraining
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


def measure_best(
    pair: PairFiles, measurements: Path, identification: Path, settings: RoleExperiment
) -> None:
    """Measure `best` on a language pair: its roles at every size, and its arguments."""
    import pandas as pd

    from clausewise.report.table import write_tsv
    from clausewise.roles.experiments import best

    loaded = load_pair(pair, settings)
    prepared = best.prepare_pair(loaded)
    write_measurements(measurements, list(best.learning_curve(loaded, prepared, "best")))
    write_tsv(pd.DataFrame(best.identification(loaded, prepared)), identification)


def ablate_best(pair: PairFiles, measurements: Path, settings: RoleExperiment) -> None:
    from clausewise.roles.experiments import best

    loaded = load_pair(pair, settings)
    write_measurements(measurements, list(best.ablations(loaded, best.prepare_pair(loaded))))


def fetch_encoder(receipt: Path, settings: Encoding) -> None:
    """Download an encoder into the Hugging Face cache, and record which weights it has."""
    from clausewise.roles.best.encoder.encoder import Encoder

    write_json(receipt, {"name": settings.name, "fingerprint": Encoder(settings.name).fingerprint})


def measure_best_encoder(
    pair: PairFiles, encoder: str, cache: Path, measurements: Path, settings: RoleExperiment
) -> None:
    from clausewise.roles.best.encoder.vector_cache import CachedEncoder
    from clausewise.roles.experiments import best

    cached, loaded = CachedEncoder(encoder, cache), load_pair(pair, settings)
    prepared = best.prepare_pair(loaded, cached)
    write_measurements(measurements, list(best.learning_curve(loaded, prepared, "best-encoder")))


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
