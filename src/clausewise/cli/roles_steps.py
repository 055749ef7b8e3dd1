"""Workflow steps of the role experiments."""

import json
from pathlib import Path
from typing import Annotated

import typer

Job = Annotated[str, typer.Option(help="Corpora and settings, as JSON.")]
Output = Annotated[Path, typer.Option()]
Measurements = Annotated[list[Path], typer.Argument(help="Files from `role-experiment`.")]


def role_experiment(name: str, job: Job, output: Output) -> None:
    """Run one of the paper's experiments on a language pair, and keep every prediction."""
    from clausewise.roles.experiments.loading import load_pair
    from clausewise.roles.experiments.measurements import write_measurements
    from clausewise.roles.experiments.paper import EXPERIMENTS

    write_measurements(output, list(EXPERIMENTS[name](load_pair(json.loads(job)))))


def role_table(name: str, measurements: Measurements, output: Output) -> None:
    """Write one of the paper's tables."""
    from clausewise.report.table import write_table
    from clausewise.report.tables.roles import paper_table
    from clausewise.roles.experiments.measurements import read_measurements

    write_table(paper_table(name, read_measurements(measurements)), output)


def role_scores(measurements: Measurements, output: Output) -> None:
    """List every measurement's accuracy."""
    from clausewise.report.table import write_tsv
    from clausewise.report.tables.role_comparison import score_rows
    from clausewise.roles.experiments.measurements import read_measurements

    write_tsv(score_rows(read_measurements(measurements)), output)


def role_details(measurements: Measurements, job: Job, output: Output) -> None:
    """Describe a language pair for the report."""
    from clausewise.files import write_json
    from clausewise.roles.experiments.details import describe_pair
    from clausewise.roles.experiments.loading import load_pair
    from clausewise.roles.experiments.measurements import read_measurements

    write_json(output, describe_pair(load_pair(json.loads(job)), read_measurements(measurements)))


def role_model(job: Job, output: Output, threads: int = 1) -> None:
    """Train a language's labeller on its whole corpus, with its bitext if it has one."""
    from clausewise.roles.shipping import train_model
    from clausewise.roles.summary import training_summary

    trained = train_model(json.loads(job), threads)
    trained.labeller.save(output)
    print(*training_summary(trained), sep="\n")


def simulate_annotation(job: Job, output: Output) -> None:
    """Annotate a corpus in rounds, by suggestion and at random."""
    from clausewise.roles.experiments.loading import load_resources
    from clausewise.roles.experiments.measurements import write_measurements
    from clausewise.roles.experiments.simulation import Annotation, simulate

    described = json.loads(job)
    settings = described["settings"]
    language = load_resources(described["target"], settings)
    write_measurements(output, list(simulate(language, Annotation(**settings["annotation"]))))


def annotation_table(measurements: Measurements, output: Output) -> None:
    """Write how many labels suggestion saves."""
    from clausewise.report.table import write_table
    from clausewise.report.tables.roles import savings_table
    from clausewise.roles.experiments.measurements import read_measurements

    write_table(savings_table(read_measurements(measurements)), output)


def register(steps: typer.Typer) -> None:
    for command in (role_experiment, role_table, role_scores, role_details):
        steps.command()(command)
    steps.command()(role_model)
    for step in (simulate_annotation, annotation_table):
        steps.command()(step)
