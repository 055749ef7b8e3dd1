"""The workflow's steps that train and measure the clause order and AEP models."""

from pathlib import Path
from typing import Annotated

import typer

Seed = Annotated[int, typer.Option(min=0)]
Passes = Annotated[int, typer.Option(min=1, help="Passes over the training data.")]
Models = Annotated[list[str], typer.Option("--model", help="VARIANT=FOLDER; may be repeated.")]


def register(app: typer.Typer, steps: typer.Typer) -> None:
    steps.command("train-clause-order")(train_clause_order)
    steps.command("train-aeps")(train_aeps)
    steps.command("train-reranker")(train_reranker)
    steps.command("table-aep")(table_aep)


def train_clause_order(
    english: Path, german: Path, links: Path, output: Path, passes: Passes = 2, seed: Seed = 0
) -> None:
    """Learn the English order of the parts of German clauses. The links are English first."""
    from clausewise.clauses.atoms import ClauseAtoms
    from clausewise.clauses.order import KIND, train_order_model
    from clausewise.clauses.table import ClauseTable
    from clausewise.corpus.bitext import read_bitext
    from clausewise.store import save_model

    bitext = read_bitext(english, german, links).flipped()
    atoms = ClauseAtoms(ClauseTable.build(bitext.source))
    save_model(output, KIND, train_order_model(atoms, bitext.links, passes, seed).to_bundle())


def train_aeps(
    english: Path,
    german: Path,
    links: Path,
    models: Models,
    monolingual: Annotated[
        list[Path] | None, typer.Option(help="English trees for the prior.")
    ] = None,
    without: Annotated[list[str] | None, typer.Option(help="em, prior or larger.")] = None,
    beam: Annotated[int, typer.Option(min=1)] = 4,
    passes: Passes = 3,
    seed: Seed = 0,
) -> None:
    """Extract AEPs and train a model of each variant: slides, full, no-em, no-prior, no-larger."""
    from clausewise.aep.model.predictor import KIND
    from clausewise.aep.model.training import AepSettings, TrainingData, train_aep_model
    from clausewise.aep.variants import switches
    from clausewise.corpus.bitext import read_bitext
    from clausewise.corpus.formats.io import read_treebank
    from clausewise.store import save_model

    folders = dict(model.split("=", 1) for model in models)
    settings = {
        variant: AepSettings(*switches(variant, without or ()), beam, passes, seed)
        for variant in folders
    }
    bitext = read_bitext(english, german, links).flipped()
    data = TrainingData(bitext, [read_treebank(path) for path in monolingual or ()])
    for variant, folder in folders.items():
        save_model(folder, KIND, train_aep_model(data, settings[variant]).to_bundle())


def train_reranker(
    english: Path,
    german: Path,
    links: Path,
    output: Path,
    model: Annotated[Path, typer.Option(help="The AEP model.")],
    language_model: Annotated[Path, typer.Option()],
    phrase_table: Annotated[Path, typer.Option()],
    weights: Annotated[Path, typer.Option(help="The tuned phrase-based system.")],
    n_best: Annotated[int, typer.Option(min=1)] = 12,
) -> None:
    """Train the re-ranker of modifier translations on a held-out bitext."""
    from clausewise.aep.generation import reranker
    from clausewise.aep.model.predictor import KIND, AepModel
    from clausewise.corpus.bitext import read_bitext
    from clausewise.phrases.decoder.decoder import load_decoder
    from clausewise.store import load_model, save_model

    system = reranker.train_reranker(
        AepModel.from_bundle(load_model(model, KIND)),
        read_bitext(english, german, links).flipped(),
        load_decoder(language_model, phrase_table, weights),
        n_best,
    )
    save_model(output, reranker.KIND, system.to_bundle())


def table_aep(english: Path, german: Path, links: Path, output: Path, models: Models) -> None:
    """Tabulate each model's extraction, and its decisions' accuracy on a held-out bitext."""
    from clausewise.aep.model.predictor import KIND, AepModel
    from clausewise.aep.model.training import TrainingData
    from clausewise.corpus.bitext import read_bitext
    from clausewise.report.table import write_table
    from clausewise.report.tables.aep import aep_table
    from clausewise.store import load_model

    folders = dict(model.split("=", 1) for model in models)
    loaded = {name: AepModel.from_bundle(load_model(folders[name], KIND)) for name in folders}
    held_out = TrainingData(read_bitext(english, german, links).flipped())
    write_table(aep_table(loaded, held_out), output)
