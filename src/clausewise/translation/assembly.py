"""Putting a translator together from a run's files, and tuning its systems."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.files import read_json
from clausewise.phrases.tuning.expected_bleu import TuningSettings, tune
from clausewise.progress import note
from clausewise.store import load_model
from clausewise.translation.recipes import AEP_SYSTEMS, BASELINE, recipe_of
from clausewise.translation.system import System
from clausewise.translation.translator import Translator


def assemble(parts: Sequence[str], tuned: Sequence[Path]) -> Translator:
    """From models given as `name=folder`, and systems stored as `<system>.json`."""
    folders = dict(part.split("=", 1) for part in parts)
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
    most_sentences: int,
    settings: TuningSettings,
    threads: int = 1,
) -> System:
    """The system with weights tuned on evenly spaced sentences, of those that it can take."""
    usable = np.flatnonzero((trees.lengths > 0) & (references.lengths > 0))
    rows = usable[np.linspace(0, len(usable) - 1, min(most_sentences, len(usable)), dtype=int)]
    inputs = translator.inputs(trees.select(rows), name)
    english = [references[row] for row, taken in zip(rows.tolist(), inputs, strict=True) if taken]
    if not english:
        note(f"{name} can take none of the dev sentences, so it keeps its starting weights")
        return translator.system(name)
    inputs = [alternatives for alternatives in inputs if alternatives]
    weights = tune(translator.decoder(name), inputs, english, settings, threads)
    return replace(translator.system(name), weights=weights)
