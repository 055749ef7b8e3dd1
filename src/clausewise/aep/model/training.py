"""Training the AEP model with the perceptron algorithm."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import get_args

import numpy as np

from clausewise.aep.decisions import FIRST_VALUES, PHRASE, Decision, Position
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.aep.extraction.examples import AepExamples, extract
from clausewise.aep.extraction.pairing import LinkedClauses
from clausewise.aep.inflection import commonest_forms
from clausewise.aep.model.deletion import EVIDENCE, often_deleted
from clausewise.aep.model.features import MENUS, TEMPLATES
from clausewise.aep.model.menus import Menus
from clausewise.aep.model.perceptron import POINTER, AveragedWeights, Beam, train_pass
from clausewise.aep.model.predictor import AepModel, by_step, menu_contexts
from clausewise.aep.model.prior import AepPrior, estimate_prior
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.progress import track
from clausewise.settings.methods import AepIngredient, AepSettings

# The clauses of so many pairs take about 5 GB. A larger corpus is sampled evenly.
MAX_PAIRS = 350_000


class TrainingData:
    """A bitext, German first, and more English, analysed once for any number of models."""

    def __init__(self, bitext: Bitext, monolingual: Sequence[Treebank] = ()) -> None:
        if len(bitext) > MAX_PAIRS:
            bitext = bitext.select(evenly_spaced(len(bitext), MAX_PAIRS))
        self.atoms = ClauseAtoms(ClauseTable.build(bitext.source))
        english = EnglishTable.build(bitext.target)
        self.linked = LinkedClauses(self.atoms.table, english, bitext.links)
        self._monolingual = monolingual

    @cached_property
    def monolingual(self) -> list[EnglishTable]:
        samples = (t.select(evenly_spaced(len(t), MAX_PAIRS)) for t in self._monolingual)
        return [EnglishTable.build(trees) for trees in samples]


def train_aep_model(data: TrainingData, settings: AepSettings) -> AepModel:
    """The averaged perceptron of the AEPs that can be extracted from the data."""
    examples = extract(data.linked, "em" not in settings.without, "larger" not in settings.without)
    if not examples.kept.any():
        raise ClausewiseError("no German clause of the bitext could be paired with an English one")
    model = _untrained_model(data, examples, settings)
    instances = model.instances(data.atoms)
    instances.gold[:] = by_step(data.atoms.table, gold_values(examples, model.values))
    clauses = np.flatnonzero(examples.kept)
    size = 1 << int(np.clip((40 * len(clauses)).bit_length(), 14, 23))
    sums = AveragedWeights(*np.zeros((2, size), np.float32))
    beam = Beam.allocate(settings.beam, model.space, instances)
    random = np.random.default_rng(settings.seed)
    for done in track(range(settings.passes), "Training the AEP model"):
        order = random.permutation(clauses)
        train_pass(model.space, instances, beam, sums, order, done * len(clauses))
    time = np.float32(settings.passes * len(clauses) + 1)
    return replace(model, weights=sums.weights - sums.timed / time)


def gold_values(examples: AepExamples, values: list[list[str]]) -> list[np.ndarray]:
    """For each Decision, the examples' values as a model numbers them; -1 for an unknown one."""
    gold = [examples.decisions[decision].recode(values[decision]) for decision in Decision]
    for decision, modifiers in examples.arguments.items():
        points = examples.decisions[decision].matches({PHRASE})
        gold[decision][points] = POINTER + modifiers[points]
    gold[Decision.PREP][gold[Decision.PREP] == 0] = -1
    return gold


def _untrained_model(data: TrainingData, examples: AepExamples, settings: AepSettings) -> AepModel:
    values, menus = [], []
    for decision in Decision:
        column, (template, size) = examples.decisions[decision], MENUS[decision]
        rows = examples.in_lexicon if decision is Decision.STEM else examples.kept_rows(decision)
        if decision is Decision.PREP:
            rows = rows & ~column.matches({""})
        seen = column.take(rows)
        values.append(_by_frequency(seen, FIRST_VALUES.get(decision, [])))
        contexts = menu_contexts(data.atoms, decision, template)[rows]
        built = Menus.build(contexts, seen.recode(values[-1]), size)
        menus.append(_without_default(built) if decision is Decision.PREP else built)
    monolingual = [] if "prior" in settings.without else data.monolingual
    english = [data.linked.english, *monolingual]
    is_deleted = examples.decisions[Decision.MOD].ids == Position.DELETED
    summary = {
        "pairs": len(data.atoms.table.trees),
        "clauses": len(data.atoms.table),
        "dropped": examples.dropped,
        "deletion_templates": list(EVIDENCE),
        "commonest": _commonest(examples, values),
    }
    return AepModel(
        settings=_stored(settings) | summary,
        templates=[TEMPLATES[decision] for decision in Decision],
        menu_templates=[MENUS[decision][0] for decision in Decision],
        values=values,
        menus=menus,
        # The bitext's own English would tell the prior the answers to the training examples.
        prior=estimate_prior(monolingual, values) if monolingual else AepPrior.flat(),
        forms=commonest_forms(form for table in english for form in table.verb_forms()),
        deletions=often_deleted(data.atoms, examples.kept_modifiers, is_deleted),
        weights=np.zeros(0, np.float32),
    )


def _by_frequency(column: Column, first: list[str]) -> list[str]:
    counts = np.bincount(column.ids, minlength=len(column.vocabulary))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return list(dict.fromkeys([*first, *(column.vocabulary[index] for index in order.tolist())]))


def _without_default(menus: Menus) -> Menus:
    """Menus that leave the preposition of an unseen context to the modifier's translation."""
    entries = np.concatenate([np.array([[0, 0, 1]], np.int32), menus.entries[menus.offsets[1] :]])
    return Menus(menus.keys, np.append(0, menus.offsets[1:] - menus.offsets[1] + 1), entries)


def _commonest(examples: AepExamples, values: list[list[str]]) -> list[int]:
    """Each decision's most frequent value: the baseline of table_aep."""
    commonest = []
    for decision, gold in zip(Decision, gold_values(examples, values), strict=True):
        gold = gold[examples.kept_rows(decision)]
        distinct, counts = np.unique(gold[gold >= 0], return_counts=True)
        commonest.append(int(distinct[counts.argmax()]) if len(counts) else 0)
    return commonest


def _stored(settings: AepSettings) -> dict[str, object]:
    """The settings as a model keeps them, with a switch for each ingredient."""
    switches = {name: name not in settings.without for name in get_args(AepIngredient)}
    names = ("beam", "passes", "seed", "temperature", "min_verb_count")
    return {**switches, **{name: getattr(settings, name) for name in names}}
