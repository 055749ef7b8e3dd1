"""AEPs as soft guidance: reward ordinary phrases that say what the n-best AEPs say."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clausewise.aep.decisions import Decision, parse_spine
from clausewise.aep.inflection import inflect
from clausewise.aep.model.perceptron import POINTER
from clausewise.aep.model.predictor import AepModel, Predictions, step_indices
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.parts import Role
from clausewise.clauses.table import ClauseTable
from clausewise.phrases.inputs import Hint

GUIDING_AEPS = 24
MIN_POSTERIOR = 0.03
VERB, STEM, MODAL, MARKER, PREPOSITION = (
    "aep_verb", "aep_stem", "aep_modal", "aep_marker", "aep_preposition"
)  # fmt: skip
_TAGS = ("VB", "VBZ", "VBD", "VBN", "VBG")


def hints(model: AepModel, atoms: ClauseAtoms) -> list[list[Hint]]:
    """For each sentence, English words with their posteriors, at the tree's German words."""
    table, predictions = atoms.table, model.predict(atoms, GUIDING_AEPS)
    posteriors = np.exp(predictions.scores)
    posteriors /= np.maximum(posteriors.sum(axis=0), 1.0)
    posteriors *= predictions.knows_verb
    found: list[dict[tuple[int, str, str], float]] = [
        defaultdict(float) for _ in range(len(table.trees))
    ]
    sentence_of, offsets = table.trees.sentence_of.tolist(), table.trees.offsets.tolist()
    for position, text, feature, posterior in _proposals(model, table, predictions, posteriors):
        sentence = sentence_of[position]
        for word in text.split():
            found[sentence][position - offsets[sentence], word, feature] += posterior
    return [
        [Hint(at, word, value, feature) for (at, word, feature), value in sums.items()]
        for sums in found
    ]


def _proposals(
    model: AepModel, table: ClauseTable, predictions: Predictions, posteriors: np.ndarray
) -> Iterator[tuple[int, str, str, float]]:
    """What the AEPs propose: a German word, English words for it, a feature and a posterior."""
    chosen = [predictions.paths[:, steps].astype(np.int64) for steps in step_indices(table)]
    stems, spines, _, subjects, _, whs, modals, tags, _, prepositions = model.values
    verbs, top_verbs = table.verb.tolist(), table.top_verb.tolist()
    for clause, stem, posterior in _marginals(chosen[Decision.STEM], posteriors):
        forms = dict.fromkeys(inflect(stems[stem], tag, model.forms).split()[0] for tag in _TAGS)
        yield verbs[clause], " ".join(forms), STEM, posterior
    inflected = chosen[Decision.STEM] * len(tags) + chosen[Decision.INFL]
    for clause, value, posterior in _marginals(inflected, posteriors):
        stem, tag = divmod(value, len(tags))
        yield verbs[clause], inflect(stems[stem], tags[tag], model.forms), VERB, posterior
    for clause, value, posterior in _marginals(chosen[Decision.MODALS], posteriors):
        yield top_verbs[clause], modals[value], MODAL, posterior
    for clause, value, posterior in _marginals(chosen[Decision.SUBJECT], posteriors):
        if value < POINTER:
            yield top_verbs[clause], subjects[value], MARKER, posterior
    introducers = np.flatnonzero(table.role == Role.INTRODUCER)
    words, clauses = table.head[introducers].tolist(), table.clause_of[introducers]
    markers = {
        Decision.SPINE: [parse_spine(spine).complementiser for spine in spines],
        Decision.WH: whs,
    }
    for decision, texts in markers.items():
        values = chosen[decision][:, clauses]
        for row, value, posterior in _marginals(values, posteriors[:, clauses]):
            yield words[row], texts[value], MARKER, posterior
    words, clauses = table.start[table.modifiers].tolist(), table.clause_of[table.modifiers]
    for row, value, posterior in _marginals(chosen[Decision.PREP], posteriors[:, clauses]):
        yield words[row], prepositions[value].strip("-"), PREPOSITION, posterior


def _marginals(values: np.ndarray, posteriors: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """Each column with each of its likely values, and the sum of that value's posteriors."""
    width = int(values.max(initial=0)) + 1
    keys, inverse = np.unique(np.arange(values.shape[1]) * width + values, return_inverse=True)
    sums = np.bincount(inverse.ravel(), posteriors.ravel())
    columns, kept = np.divmod(keys[sums >= MIN_POSTERIOR], width)
    return zip(columns.tolist(), kept.tolist(), sums[sums >= MIN_POSTERIOR].tolist(), strict=True)
