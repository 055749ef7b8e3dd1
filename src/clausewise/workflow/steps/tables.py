"""The steps that write tables, figures and pages. A `table` is its files, the TSV first."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from clausewise.files import read_json, read_lines
from clausewise.report.page.run import Run
from clausewise.report.table import read_tsv, write_table, write_tsv
from clausewise.settings.methods import Design, Sheet
from clausewise.settings.run import RunIdentity


def role_table(name: str, measurements: list[Path], table: list[Path], settings: Design) -> None:
    from clausewise.report.tables import best, f1, roles
    from clausewise.roles.experiments.measurements import read_measurements

    if name in (tables := best.TABLES | f1.TABLES):
        drawn = tables[name](measurements, settings.projection_size)
    elif name == "table_suggest":
        drawn = roles.savings_table(read_measurements(measurements))
    else:
        drawn = roles.paper_table(name, read_measurements(measurements))
    write_table(drawn, table[0])


def role_scores(measurements: list[Path], scores: Path) -> None:
    from clausewise.report.tables.role_comparison import score_rows
    from clausewise.roles.experiments.measurements import read_measurements

    write_tsv(score_rows(read_measurements(measurements)), scores)


def f1_scores(parts: list[Path], scores: Path) -> None:
    from clausewise.report.tables.f1 import read_scores

    write_tsv(read_scores(parts), scores)


def learning_curves(scores: Path, svg: Path, pdf: Path, settings: RunIdentity) -> None:
    from clausewise.report.page.curves import write_figure

    write_figure(read_tsv(scores), [svg, pdf], settings.synthetic)


def table_aep(
    bitext: list[Path], models: list[Path], variants: list[str], table: list[Path]
) -> None:
    from clausewise.aep.model.predictor import KIND, AepModel
    from clausewise.aep.model.training import TrainingData
    from clausewise.corpus.bitext import read_bitext
    from clausewise.report.tables.aep import aep_table
    from clausewise.store import load_model

    loaded = (AepModel.from_bundle(load_model(folder, KIND)) for folder in models)
    held_out = TrainingData(read_bitext(*bitext))
    write_table(aep_table(dict(zip(variants, loaded, strict=True)), held_out), table[0])


def table_bleu(
    reference: Path,
    systems: dict[str, Path],
    details: dict[str, Path],
    table: list[Path],
    settings: RunIdentity,
) -> None:
    """Score a run's systems beside the published figures. `details` are their JSON Lines."""
    from clausewise.library.evaluation import read_translations
    from clausewise.report.tables.bleu import bleu_table

    shares = {
        system: fmean(json.loads(line)["used_aeps"] for line in read_lines(path))
        for system, path in details.items()
    }
    texts = read_translations(reference, systems)
    write_table(bleu_table(*texts, settings.seed, shares, settings.synthetic), table[0])


@dataclass(frozen=True)
class TestedPair:
    """What the tables read of one pair. `bitext` is its training text."""

    name: str
    languages: tuple[str, str]
    source: Path
    reference: Path
    bitext: tuple[Path, Path, Path]
    summary: Path
    systems: dict[str, Path]


def table_meaning(pairs: list[TestedPair], table: list[Path], settings: RunIdentity) -> None:
    from clausewise.corpus.bitext import read_bitext
    from clausewise.corpus.formats.io import read_treebank
    from clausewise.evaluation.meaning.errors import MeaningCheck
    from clausewise.evaluation.meaning.lexicon import Lexicon
    from clausewise.library.evaluation import read_translations
    from clausewise.report.tables.meaning import meaning_table

    errors = {}
    for pair in pairs:
        references, outputs = read_translations(pair.reference, pair.systems)
        has_trees = pair.source.suffix == ".parquet"
        source = read_treebank(pair.source) if has_trees else read_lines(pair.source)
        lexicon = Lexicon.of(read_bitext(*pair.bitext)) if has_trees else None
        check = MeaningCheck(source, references, pair.languages, lexicon)
        errors[pair.name] = {system: check.errors(lines) for system, lines in outputs.items()}
    write_table(meaning_table(errors, settings.synthetic), table[0])


def table_pairs(pairs: list[TestedPair], table: list[Path], settings: RunIdentity) -> None:
    from clausewise.library.evaluation import read_translations
    from clausewise.report.tables.bleu import PairOutputs, pairs_table

    outputs = {
        pair.name: PairOutputs(
            read_json(pair.summary)["kept"], *read_translations(pair.reference, pair.systems)
        )
        for pair in pairs
    }
    write_table(pairs_table(outputs, settings.seed, settings.synthetic), table[0])


def ablations_translation(
    reference: Path, systems: dict[str, Path], table: list[Path], settings: RunIdentity
) -> None:
    from clausewise.library.evaluation import read_translations
    from clausewise.report.tables.bleu import ablation_table

    texts = read_translations(reference, systems)
    write_table(ablation_table(*texts, settings.seed, settings.synthetic), table[0])


def human_eval(
    source: Path, reference: Path, systems: dict[str, Path], sheet: Path, key: Path, settings: Sheet
) -> None:
    from clausewise.library.evaluation import write_sheet

    write_sheet(source, reference, systems, sheet, key, settings.human_sentences, settings.seed)


def report(run: Run, page: Path) -> None:
    from clausewise.report.page.html import write_page

    write_page(run, page)


def results_page(run: Run, page: Path) -> None:
    from clausewise.report.page.markdown import write_results_page

    write_results_page(run, page)
