"""table_aep: what extraction yields, and how accurate each decision of the AEP model is."""

from collections.abc import Mapping

import pandas as pd

from clausewise.aep.accuracy import SCORED, decision_accuracy
from clausewise.aep.model import AepModel
from clausewise.aep.planning import plan_sentences
from clausewise.aep.training import TrainingData
from clausewise.aep.variants import SLIDES
from clausewise.corpus.treebank import Treebank
from clausewise.report.table import Table

YIELD = "Examples for each sentence pair"
COVERAGE = "Held-out sentences translated by AEPs (%)"
PUBLISHED = {"Sentence pairs": "750,000", "Examples": "450,000", YIELD: "0.60", COVERAGE: "66.8"}
BASELINE = "most frequent value"


def aep_table(models: Mapping[str, AepModel], held_out: TrainingData) -> Table:
    """A column for each model. The baseline takes the commonest values of the first's examples."""
    accuracies = {name: decision_accuracy(model, held_out) for name, model in models.items()}
    first = next(iter(accuracies.values()))
    causes = dict.fromkeys(
        cause for model in models.values() for cause in model.settings["dropped"]
    )
    columns = {
        name: {
            **_extraction(model, list(causes)),
            **_coverage(model, held_out.atoms.table.trees),
            **_accuracies(accuracies[name].model),
        }
        for name, model in models.items()
    }
    frame = pd.DataFrame({**columns, BASELINE: _accuracies(first.baseline), "published": PUBLISHED})
    frame = frame.loc[list(next(iter(columns.values())))].reset_index(names="measure")
    notes = [
        f"{SLIDES}: the slides' heuristic extraction and model. full: with alignment by EM, the "
        "prior and larger structures; a no- column lacks one of these.",
        f"Accuracy is that of the best whole AEP, on the same {first.clauses:,} clauses for every "
        "model: those that the heuristic extracts from the dev set. INFL is right only if the "
        "inflected word is. MOD counts every modifier, subjects and objects too.",
        "A dropped clause is counted under the first cause that applies.",
        "The published figures are for 750,000 Europarl pairs with constituency trees, and the "
        "published share is of the test set.",
    ]
    return Table("AEP extraction and prediction", frame, notes)


def _extraction(model: AepModel, causes: list[str]) -> dict[str, str | None]:
    pairs, clauses, dropped = (model.settings[name] for name in ("pairs", "clauses", "dropped"))
    examples = clauses - sum(dropped.values())
    return {
        "Sentence pairs": f"{pairs:,}",
        "German clauses": f"{clauses:,}",
        **{f"Dropped: {c}": f"{dropped[c]:,}" if c in dropped else None for c in causes},
        "Examples": f"{examples:,}",
        YIELD: f"{examples / pairs:.2f}",
    }


def _coverage(model: AepModel, trees: Treebank) -> dict[str, str]:
    taken = pd.Series([bool(plans) for plans in plan_sentences(model, trees)])
    with_verb = taken.index.isin(trees.sentence_of[trees.upos.matches({"VERB", "AUX"})])
    return {
        COVERAGE: f"{100 * taken.mean():.1f}",
        "The same, of sentences with a verb (%)": f"{100 * taken[with_verb].mean():.1f}",
    }


def _accuracies(percentages: list[float]) -> dict[str, str]:
    return {f"{d.name} accuracy (%)": f"{p:.1f}" for d, p in zip(SCORED, percentages, strict=True)}
