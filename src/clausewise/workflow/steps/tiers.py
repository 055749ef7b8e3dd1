"""The steps that measure the labellers that users train."""

from pathlib import Path

import pandas as pd

from clausewise.cache import Cache, Work, as_bundle
from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.files import write_json, write_lines
from clausewise.report.table import write_tsv
from clausewise.roles.experiments.derived_frames import frame_table
from clausewise.roles.experiments.languages import load_resources
from clausewise.roles.experiments.measurements import write_measurements
from clausewise.roles.experiments.tiers import SCORE_COLUMNS, Tier
from clausewise.roles.labeller.inventory_files import read_inventory
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.methods import Method, SourceLanguage, choose
from clausewise.settings.methods import Encoding, RoleExperiment, TierExperiment, select
from clausewise.settings.run import LanguageFiles, PairFiles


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
    _measure(_tier(files, cache, choose("best"), settings), frames, measurements, scores)


def ablate_best(
    files: PairFiles, cache: Path, measurements: Path, settings: TierExperiment
) -> None:
    write_measurements(
        measurements, list(_tier(files, cache, choose("best"), settings).ablations())
    )


def fetch_encoder(receipt: Path, settings: Encoding) -> None:
    """Download an encoder into the Hugging Face cache, and record which weights it has."""
    from clausewise.roles.best.encoder.encoder import Encoder

    write_json(receipt, {"name": settings.name, "fingerprint": Encoder(settings.name).fingerprint})


def measure_best_encoder(
    files: PairFiles | LanguageFiles,
    frames: list[Path],
    encoder: str,
    cache: Path,
    vectors: Path,
    measurements: Path,
    scores: Path,
    settings: TierExperiment,
) -> None:
    method = choose("best-encoder", encoder)
    _measure(_tier(files, cache, method, settings), frames, measurements, scores)


def _tier(
    files: PairFiles | LanguageFiles, cache: Path, method: Method, settings: TierExperiment
) -> Tier:
    design = select(RoleExperiment, settings)
    if isinstance(files, LanguageFiles):
        return Tier(load_resources(files, design), None, method, settings)
    source = _source(files, settings.seed, Cache(True, cache))
    return Tier(load_resources(files.target, design), source, method, settings)


def _measure(tier: Tier, frames: list[Path], measurements: Path, scores: Path) -> None:
    rows, predictions = tier.measure(*(read_inventory(one, tier.language.train) for one in frames))
    write_measurements(measurements, predictions)
    write_tsv(pd.DataFrame(rows, columns=SCORE_COLUMNS), scores)


def _source(files: PairFiles, seed: int, cache: Cache) -> SourceLanguage:
    """The source language as `roles bootstrap` has it: its labeller learns its whole corpus."""
    corpus = Work(read_roles, Path(files.source.train))
    training = Work(train_labeller, corpus, files.source.partial, seed)
    labeller = cache.keep(as_bundle("source labeller", Labeller.from_bundle), training)
    return SourceLanguage(labeller, Work(read_bitext, *map(Path, files.bitext)), corpus, cache)
