"""Workflow steps that measure the `best` role labellers."""

import json
from pathlib import Path
from typing import Annotated

import typer

Job = Annotated[str, typer.Option(help="Corpora and settings, as JSON.")]
Output = Annotated[Path, typer.Option()]


def measure_best(job: Job, output: Output, identification: Output) -> None:
    """Measure `best` on a language pair: its roles at every size, and its arguments."""
    import pandas as pd

    from clausewise.corpus.formats.io import read_roles
    from clausewise.report.table import write_tsv
    from clausewise.roles.experiments import best as experiments
    from clausewise.roles.experiments.loading import load_pair
    from clausewise.roles.experiments.measurements import write_measurements

    described = json.loads(job)
    pair = load_pair(described)
    prepared = experiments.prepare_pair(pair)
    write_measurements(output, list(experiments.learning_curve(pair, prepared, "best")))
    tests = {part: read_roles(path) for part, path in described["target"]["evaluation"].items()}
    write_tsv(pd.DataFrame(experiments.identification(pair, prepared, tests)), identification)


def fetch_encoder(encoder: str, output: Output) -> None:
    """Download an encoder into the Hugging Face cache, and record which weights it has."""
    from clausewise.files import write_json
    from clausewise.roles.best.encoder.encoder import Encoder

    write_json(output, {"name": encoder, "fingerprint": Encoder(encoder).fingerprint})


def measure_best_encoder(
    job: Job,
    encoder: Annotated[str, typer.Option(help="A model on the Hugging Face hub, or a folder.")],
    cache: Annotated[Path, typer.Option(help="The folder that keeps its vectors.")],
    output: Output,
) -> None:
    """Measure `best-encoder` on a language pair, at every size."""
    from clausewise.roles.best.encoder.vector_cache import CachedEncoder
    from clausewise.roles.experiments import best as experiments
    from clausewise.roles.experiments.loading import load_pair
    from clausewise.roles.experiments.measurements import write_measurements

    cached = CachedEncoder(encoder, cache)
    pair = load_pair(json.loads(job))
    prepared = experiments.prepare_pair(pair, cached)
    write_measurements(output, list(experiments.learning_curve(pair, prepared, "best-encoder")))


def ablate_best(job: Job, output: Output) -> None:
    """Measure `best` without each of its ingredients."""
    from clausewise.roles.experiments import best as experiments
    from clausewise.roles.experiments.loading import load_pair
    from clausewise.roles.experiments.measurements import write_measurements

    pair = load_pair(json.loads(job))
    write_measurements(output, list(experiments.ablations(pair, experiments.prepare_pair(pair))))


def best_table(
    name: str,
    measurements: list[Path],
    size: Annotated[int, typer.Option(help="The labelled arguments in the main setting.")],
    output: Output,
) -> None:
    """Write one of the tables that go beyond the paper."""
    from clausewise.report.table import write_table
    from clausewise.report.tables.best import TABLES

    write_table(TABLES[name](measurements, size), output)


def register(app: typer.Typer, steps: typer.Typer) -> None:
    for step in (measure_best, fetch_encoder, measure_best_encoder, ablate_best, best_table):
        steps.command()(step)
