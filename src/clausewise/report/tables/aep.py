"""table_aep: what extraction yields, and how accurate each decision of the AEP model is."""

from collections.abc import Mapping

import pandas as pd

from clausewise.aep.generation.planning import plan_sentences
from clausewise.aep.model.accuracy import SCORED, decision_accuracy
from clausewise.aep.model.predictor import AepModel
from clausewise.aep.model.training import TrainingData
from clausewise.aep.variants import ABLATIONS, FULL, SLIDES
from clausewise.corpus.treebank import Treebank
from clausewise.report.cells import Quantity
from clausewise.report.table import Table

YIELD = "Examples for each sentence pair"
COVERAGE = "Held-out sentences translated by AEPs (%)"
PUBLISHED = {
    "Sentence pairs": Quantity(750_000, 0),
    "Examples": Quantity(450_000, 0),
    YIELD: Quantity(0.6),
    COVERAGE: Quantity(66.8, 1),
}
BASELINE = "most frequent value"
EM, PRIOR, LARGER = "Alignment by EM", "Prior from monolingual English", "Larger structures"


def aep_table(models: Mapping[str, AepModel], held_out: TrainingData) -> Table:
    """The table of each model's ingredients, extraction and accuracy, with a column for each.

    The baseline takes the commonest values of the first model's examples.
    """
    held = {name: _ingredients(model) for name, model in models.items()}
    ablations = [name for name in models if name in ABLATIONS]
    idle = [name for name in ablations if held[name] == held.get(FULL)]
    models = {name: model for name, model in models.items() if name not in idle}
    accuracies = {name: decision_accuracy(model, held_out) for name, model in models.items()}
    first = next(iter(accuracies.values()))
    causes = [cause for model in models.values() for cause in model.settings["dropped"]]
    columns = {
        name: {
            **held[name],
            **_extraction(model, causes),
            **_coverage(model, held_out.atoms.table.trees),
            **_accuracies(accuracies[name].model),
        }
        for name, model in models.items()
    }
    frame = pd.DataFrame({**columns, BASELINE: _accuracies(first.baseline), "published": PUBLISHED})
    frame = frame.loc[list(next(iter(columns.values())))].reset_index(names="measure")
    notes = [
        f"The first three rows say what each model adds to {SLIDES}, which has the heuristic "
        "extraction and the model of the slides of Cowan, Kučerová and Collins (2006). The systems "
        f"aep-first-best and aep-lattice use {FULL}.",
        *(f"There is no column {name}: {FULL} lacks that ingredient too." for name in idle),
        f"Accuracy is that of the best whole AEP, on the same {first.clauses:,} clauses for every "
        "model: those that the heuristic extracts from the dev set. INFL is right only if the "
        "inflected word is. MOD counts every modifier, subjects and objects too.",
        "A dropped clause is counted under the first cause that applies.",
        "The published figures are for 750,000 Europarl pairs with constituency trees, and the "
        "published share is of the test set.",
    ]
    title = "Ablations of the AEP model" if ablations else "AEP extraction and prediction"
    return Table(title, frame, notes)


def _ingredients(model: AepModel) -> dict[str, str]:
    # Without monolingual text the prior is flat, a single bin, whatever the settings ask for.
    held = {
        EM: model.settings["em"],
        PRIOR: len(model.prior.bins) > 1,
        LARGER: model.settings["larger"],
    }
    return {name: "yes" if is_held else "no" for name, is_held in held.items()}


def _extraction(model: AepModel, causes: list[str]) -> dict[str, Quantity | None]:
    pairs, clauses, dropped = (model.settings[name] for name in ("pairs", "clauses", "dropped"))
    examples = clauses - sum(dropped.values())
    return {
        "Sentence pairs": Quantity(pairs, 0),
        "German clauses": Quantity(clauses, 0),
        **{f"Dropped: {c}": Quantity(dropped[c], 0) if c in dropped else None for c in causes},
        "Examples": Quantity(examples, 0),
        YIELD: Quantity(examples / pairs),
    }


def _coverage(model: AepModel, trees: Treebank) -> dict[str, Quantity]:
    taken = pd.Series([bool(plans) for plans in plan_sentences(model, trees)])
    with_verb = taken.index.isin(trees.sentence_of[trees.upos.matches({"VERB", "AUX"})])
    return {
        COVERAGE: Quantity(100 * taken.mean(), 1),
        "The same, of sentences with a verb (%)": Quantity(100 * taken[with_verb].mean(), 1),
    }


def _accuracies(percent: list[float]) -> dict[str, Quantity]:
    return {f"{d.name} accuracy (%)": Quantity(p, 1) for d, p in zip(SCORED, percent, strict=True)}
