"""The steps that measure the labellers that users train."""

from pathlib import Path

import pandas as pd

from clausewise.cache import Cache, Work
from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles, read_text, read_treebank
from clausewise.files import write_json, write_lines
from clausewise.report.table import write_tsv
from clausewise.roles import methods
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.experiments.derived_frames import frame_table
from clausewise.roles.experiments.languages import Resources, load_resources
from clausewise.roles.experiments.measurements import write_measurements
from clausewise.roles.experiments.tiers import SCORE_COLUMNS, Preparation, Tier
from clausewise.roles.labeller.inventory_files import read_inventory
from clausewise.settings.methods import Encoding, RoleExperiment, TierExperiment, select
from clausewise.settings.run import LanguageFiles, PairFiles
from clausewise.syntax.corpora import leave_out


def derive_frames(corpus: Path, frames: Path) -> None:
    write_lines(frames, frame_table(read_roles(corpus)))


def measure_best(
    files: PairFiles | LanguageFiles,
    frames: list[Path],
    cache: Path,
    measurements: Path,
    scores: Path,
    settings: TierExperiment,
) -> None:
    """Measure `roles train` on a language, and `best` if it has a bitext."""
    _measure(_best(files, cache, settings), frames, measurements, scores)


def ablate_best(
    files: PairFiles, cache: Path, measurements: Path, settings: TierExperiment
) -> None:
    write_measurements(measurements, list(_best(files, cache, settings).ablations()))


def fetch_encoder(receipt: Path, settings: Encoding) -> None:
    """Download an encoder into the Hugging Face cache, and record which weights it has."""
    fingerprint = methods.open_encoder(settings.name).fingerprint
    write_json(receipt, {"name": settings.name, "fingerprint": fingerprint})


def measure_best_encoder(
    files: PairFiles | LanguageFiles,
    english: list[Path],
    treebank: list[Path],
    held_out: list[Path],
    frames: list[Path],
    encoder: str,
    cache: Path,
    vectors: Path,
    measurements: Path,
    scores: Path,
    settings: TierExperiment,
) -> None:
    """Measure `best-encoder` at one size. With no bitext it first learns any `english` corpus."""
    language, seed, (labels,) = _language(files, settings), settings.seed, settings.sizes
    trees = leave_out(read_treebank(treebank[0]), map(read_text, held_out)) if treebank else None
    size = len(language.train.arguments) if labels == "all" else labels
    target = methods.TargetLanguage(size, trees)
    if isinstance(files, LanguageFiles):
        first = Work(read_roles, *english) if english else None
        opened = methods.open_encoder(encoder, vectors)
        prepared = Preparation(
            methods.with_encoder(opened, first, target, seed, Cache(True, cache))
        )
    elif size:
        method = methods.choose(settings.tier, encoder, vectors=vectors)
        prepared = Preparation(
            method(_source(files, seed, cache), Bootstrapping(seed=seed), target)
        )
    else:
        opened = methods.open_encoder(encoder, vectors)
        projected = methods.project(_source(files, seed, cache), seed, opened, trees)
        prepared = Preparation(without_labels=projected.labeller)
    _measure(Tier(language, prepared, settings), frames, measurements, scores)


def _best(files: PairFiles | LanguageFiles, cache: Path, settings: TierExperiment) -> Tier:
    language, seed = _language(files, settings), settings.seed
    if isinstance(files, LanguageFiles):
        return Tier(language, Preparation(), settings)
    source, target = _source(files, seed, cache), methods.TargetLanguage(settings.projection_size)
    fit = methods.choose(settings.tier)(source, Bootstrapping(seed=seed), target)
    projected = methods.project(source, seed).labeller if 0 in settings.sizes else None
    return Tier(language, Preparation(fit, projected), settings)


def _language(files: PairFiles | LanguageFiles, settings: TierExperiment) -> Resources:
    own = files.target if isinstance(files, PairFiles) else files
    return load_resources(own, select(RoleExperiment, settings))


def _source(files: PairFiles, seed: int, folder: Path) -> methods.SourceLanguage:
    """The source language as `roles bootstrap` has it: its labeller learns its whole corpus."""
    corpus, cache = Work(read_roles, Path(files.source.train)), Cache(True, folder)
    labeller = methods.source_labeller(corpus, files.source.partial, seed, cache)
    bitext = Work(read_bitext, *map(Path, files.bitext))
    return methods.SourceLanguage(labeller, bitext, corpus, cache)


def _measure(tier: Tier, frames: list[Path], measurements: Path, scores: Path) -> None:
    rows, predictions = tier.measure(*(read_inventory(one, tier.language.train) for one in frames))
    write_measurements(measurements, predictions)
    write_tsv(pd.DataFrame(rows, columns=SCORE_COLUMNS), scores)
