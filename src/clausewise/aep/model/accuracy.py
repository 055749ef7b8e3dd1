"""Each decision's accuracy on held-out clauses."""

from typing import NamedTuple

import numpy as np

from clausewise.aep.decisions import Decision
from clausewise.aep.extraction.examples import extract
from clausewise.aep.inflection import inflect
from clausewise.aep.model.predictor import AepModel, step_indices
from clausewise.aep.model.training import TrainingData, gold_values

SCORED = tuple(Decision)[: Decision.PREP]


class Accuracy(NamedTuple):
    """Percentages for STEM to MOD, on the clauses that the slides' heuristic extracts."""

    clauses: int
    model: list[float]
    baseline: list[float]


def decision_accuracy(model: AepModel, held_out: TrainingData) -> Accuracy:
    """The accuracy of each decision of the best whole AEP, so an earlier mistake may hurt it."""
    examples = extract(held_out.linked)
    gold = gold_values(examples, model.values)
    path = model.predict(held_out.atoms, 1).paths[0]
    predicted = [path[steps] for steps in step_indices(held_out.atoms.table)]
    constant = [
        np.full(len(g), value) for g, value in zip(gold, model.settings["commonest"], strict=True)
    ]
    forms = (examples.decisions[d].strings() for d in (Decision.STEM, Decision.INFL))
    wanted = [inflect(stem, tag, model.forms) for stem, tag in zip(*forms, strict=True)]

    def percentages(chosen: list[np.ndarray]) -> list[float]:
        right = [chosen[decision] == gold[decision] for decision in SCORED]
        stems, tags = model.values[Decision.STEM], model.values[Decision.INFL]
        pairs = zip(chosen[Decision.STEM], chosen[Decision.INFL], wanted, strict=True)
        right[Decision.INFL] = np.array(
            [inflect(stems[s], tags[t], model.forms) == w for s, t, w in pairs], np.bool_
        )
        counted = [right[decision][examples.kept_rows(decision)] for decision in SCORED]
        return [100 * float(values.mean()) if len(values) else np.nan for values in counted]

    return Accuracy(int(examples.kept.sum()), percentages(predicted), percentages(constant))
