"""Training the AEP model with the perceptron algorithm."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import get_args

import numpy as np

from clausewise.aep.decisions import CLAUSE_DECISIONS, PHRASE, Decision, Position
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.aep.extraction.examples import Examples, extract
from clausewise.aep.extraction.pairing import LinkedClauses
from clausewise.aep.inflection import commonest_forms
from clausewise.aep.model.deletion import EVIDENCE, often_deleted
from clausewise.aep.model.features import MENUS, TEMPLATES
from clausewise.aep.model.menus import Menus
from clausewise.aep.model.perceptron import POINTER, Beam, train_pass
from clausewise.aep.model.predictor import AepModel, by_step, menu_contexts
from clausewise.aep.model.prior import Prior, estimate_prior
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.progress import track
from clausewise.settings.methods import AepIngredient, AepSettings

# The search relies on these numbers.
_FIRST_VALUES = {
    Decision.SUBJECT: ["", PHRASE],
    Decision.OBJECT: ["", PHRASE],
    Decision.WH: [""],
    Decision.MOD: [str(position) for position in Position],
    Decision.PREP: [""],
}


class TrainingData:
    """A bitext, German first, and more English, analysed once for any number of models."""

    def __init__(self, bitext: Bitext, monolingual: Sequence[Treebank] = ()) -> None:
        self.atoms = ClauseAtoms(ClauseTable.build(bitext.source))
        self.linked = LinkedClauses(
            self.atoms.table, EnglishTable.build(bitext.target), bitext.links
        )
        self._monolingual = monolingual

    @cached_property
    def monolingual(self) -> list[EnglishTable]:
        return [EnglishTable.build(trees) for trees in self._monolingual]


def train_aep_model(data: TrainingData, settings: AepSettings) -> AepModel:
    examples = extract(data.linked, "em" not in settings.without, "larger" not in settings.without)
    if not examples.kept.any():
        raise ClausewiseError("no German clause of the bitext could be paired with an English one")
    model = _untrained_model(data, examples, settings)
    problems = model.problems(data.atoms)
    problems.gold[:] = by_step(data.atoms.table, gold_values(examples, model.values))
    clauses = np.flatnonzero(examples.kept)
    sums = np.zeros((2, 1 << int(np.clip((40 * len(clauses)).bit_length(), 14, 23))), np.float32)
    beam = Beam.allocate(settings.beam, model.grammar, problems)
    generator = np.random.default_rng(settings.seed)
    for done in track(range(settings.passes), "Training the AEP model"):
        order = generator.permutation(clauses)
        train_pass(model.grammar, problems, beam, sums, sums[0], order, done * len(clauses))
    return replace(
        model, weights=sums[0] - sums[1] / np.float32(settings.passes * len(clauses) + 1)
    )


def gold_values(examples: Examples, values: list[list[str]]) -> list[np.ndarray]:
    """For each Decision, the examples' values as a model numbers them; -1 for an unknown one."""
    gold = [column.recode(known) for column, known in zip(_columns(examples), values, strict=True)]
    for decision in (Decision.SUBJECT, Decision.OBJECT):
        points = examples.decisions[decision.name].matches({PHRASE})
        gold[decision][points] = POINTER + examples.arguments[decision.name][points]
    gold[Decision.PREP][gold[Decision.PREP] == 0] = -1
    return gold


def _columns(examples: Examples) -> list[Column]:
    positions = Column(examples.positions, _FIRST_VALUES[Decision.MOD])
    return [
        *(examples.decisions[d.name] for d in CLAUSE_DECISIONS),
        positions,
        examples.prepositions,
    ]


def _untrained_model(data: TrainingData, examples: Examples, settings: AepSettings) -> AepModel:
    table = data.atoms.table
    of_kept = examples.kept[table.clause_of[table.modifiers]]
    values, menus = [], []
    for decision, column in zip(Decision, _columns(examples), strict=True):
        template, size = MENUS[decision]
        rows = examples.kept if decision in CLAUSE_DECISIONS else of_kept
        if decision is Decision.STEM:
            rows = examples.in_lexicon
        elif decision is Decision.PREP:
            rows = rows & ~column.matches({""})
        seen = column.take(rows)
        values.append(_by_frequency(seen, _FIRST_VALUES.get(decision, [])))
        contexts = menu_contexts(data.atoms, decision, template)[rows]
        built = Menus.build(contexts, seen.recode(values[-1]), size)
        menus.append(_without_default(built) if decision is Decision.PREP else built)
    english = [data.linked.english, *([] if "prior" in settings.without else data.monolingual)]
    forms = commonest_forms(
        occurrence
        for side in english
        for occurrence in zip(
            *(side.fields[name].strings() for name in ("STEM", "INFL", "form")), strict=True
        )
    )
    # The bitext's own English would tell the prior the answers to the training examples.
    prior = (
        estimate_prior(english[1:], dict(zip(Decision, values, strict=True)))
        if english[1:]
        else Prior.flat()
    )
    summary = {
        "pairs": len(table.trees),
        "clauses": len(table),
        "dropped": examples.dropped,
        "deletion_templates": list(EVIDENCE),
    }
    return AepModel(
        {**_stored(settings), **summary, "commonest": _commonest(table, examples, values)},
        [TEMPLATES[decision] for decision in Decision],
        [MENUS[decision][0] for decision in Decision],
        values, menus, prior, forms,
        often_deleted(data.atoms, of_kept, examples.positions == Position.DELETED),
        np.zeros(0, np.float32),
    )  # fmt: skip


def _by_frequency(column: Column, first: list[str]) -> list[str]:
    counts = np.bincount(column.ids, minlength=len(column.vocabulary))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return list(dict.fromkeys([*first, *(column.vocabulary[index] for index in order.tolist())]))


def _without_default(menus: Menus) -> Menus:
    """An unknown preposition is left to the modifier's translation."""
    entries = np.concatenate([np.array([[0, 0, 1]], np.int32), menus.entries[menus.offsets[1] :]])
    return Menus(menus.keys, np.append(0, menus.offsets[1:] - menus.offsets[1] + 1), entries)


def _commonest(table: ClauseTable, examples: Examples, values: list[list[str]]) -> list[int]:
    """Each decision's most frequent value: the baseline of table_aep."""
    of_kept = examples.kept[table.clause_of[table.modifiers]]
    commonest = []
    for decision, gold in zip(Decision, gold_values(examples, values), strict=True):
        gold = gold[examples.kept if decision in CLAUSE_DECISIONS else of_kept]
        distinct, counts = np.unique(gold[gold >= 0], return_counts=True)
        commonest.append(int(distinct[counts.argmax()]) if len(counts) else 0)
    return commonest


def _stored(settings: AepSettings) -> dict[str, object]:
    """The settings as a model keeps them, with a switch for each ingredient."""
    switches = {name: name not in settings.without for name in get_args(AepIngredient)}
    names = ("beam", "passes", "seed", "temperature", "min_verb_count")
    return {**switches, **{name: getattr(settings, name) for name in names}}
