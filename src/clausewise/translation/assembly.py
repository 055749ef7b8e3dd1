"""Putting a translator together from a run's files, and tuning its systems."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.files import read_json
from clausewise.phrases.decoder.decoder import SearchSettings
from clausewise.phrases.tuning.expected_bleu import tune
from clausewise.progress import note
from clausewise.settings.methods import TuningSettings, select
from clausewise.store import load_model
from clausewise.translation.recipes import AEP_SYSTEMS, BASELINE, recipe_of, seed_of
from clausewise.translation.system import System
from clausewise.translation.translator import Translator


def assemble(folders: Mapping[str, Path], tuned: Sequence[Path]) -> Translator:
    """The translator of models in named folders, and of systems stored as `<system>.json`."""
    bundles = {name: load_model(folders[name], name.partition("@")[0]) for name in folders}
    systems = {path.stem: System.from_json(read_json(path)) for path in tuned}
    for name in AEP_SYSTEMS:
        if BASELINE in systems and not recipe_of(name).is_tuned:
            systems[name] = replace(systems[BASELINE], recipe=recipe_of(name))
    return Translator(bundles, systems)


def tune_system(
    translator: Translator,
    name: str,
    trees: Treebank,
    references: Tokens,
    settings: TuningSettings,
    threads: int = 1,
) -> System:
    """The system with weights tuned on evenly spaced sentences, of those that it can take."""
    search = select(SearchSettings, settings.search)
    translator.systems[name] = System.untuned(recipe_of(name, settings.without), search)
    settings = replace(settings, seed=settings.seed + (seed_of(name) or 0))
    usable = np.flatnonzero((trees.lengths > 0) & (references.lengths > 0))
    rows = usable[np.linspace(0, len(usable) - 1, min(settings.sentences, len(usable)), dtype=int)]
    inputs = translator.inputs(trees.select(rows), name)
    english = [references[row] for row, taken in zip(rows.tolist(), inputs, strict=True) if taken]
    if not english:
        note(f"{name} can take none of the dev sentences, so it keeps its starting weights")
        return translator.system(name)
    inputs = [alternatives for alternatives in inputs if alternatives]
    weights = tune(translator.decoder(name), inputs, english, settings, threads)
    return replace(translator.system(name), weights=weights)
