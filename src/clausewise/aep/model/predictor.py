"""Step 2 of the slides: predict AEPs for German clauses."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from clausewise.aep.decisions import CLAUSE_DECISIONS, Aep, Decision, Position, parse_spine
from clausewise.aep.inflection import inflect
from clausewise.aep.model import perceptron
from clausewise.aep.model.deletion import deletable
from clausewise.aep.model.menus import Menus
from clausewise.aep.model.perceptron import POINTER, Beam, Instances, SearchSpace
from clausewise.aep.model.prior import AepPrior
from clausewise.clauses.atoms import ClauseAtoms, specimen_atoms
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.column import string_hashes
from clausewise.corpus.ragged import join_offsets, offsets_of, row_of
from clausewise.learning.hashing import conjoin
from clausewise.patterns import Between, at_least, is_power_of_two
from clausewise.store import Bundle

KIND = "aep-model"
_POSITIONS = tuple(Position)
_SETTINGS = {
    "beam": range(1, 10**5),
    "temperature": Between(1e-6, 1e6),
    "min_verb_count": at_least(0),
    "larger": bool,
    "deletion_templates": [str],
    "commonest": (int,) * len(Decision),
    "pairs": int,
    "clauses": int,
    "dropped": {str: int},
}


class Predictions(NamedTuple):
    """The n-best paths of every clause, as the search writes them."""

    starts: np.ndarray  # each clause's first step
    paths: np.ndarray  # [n, steps]
    scores: np.ndarray  # [n, clauses], in nats below the best; -inf where there is no path
    knows_verb: np.ndarray
    deletable: np.ndarray  # for each modifier


@dataclass(frozen=True, eq=False)
class AepModel:
    """A linear model of the AEP of a German clause. Its lists have an entry for each Decision."""

    settings: dict[str, Any]  # how it was trained, and on what
    templates: list[list[str]]
    menu_templates: list[str]
    values: list[list[str]]
    menus: list[Menus]
    prior: AepPrior
    forms: dict[str, str]
    deletions: np.ndarray
    weights: np.ndarray

    def predict(self, atoms: ClauseAtoms, count: int) -> Predictions:
        """Each clause's `count` best paths."""
        instances = self.instances(atoms)
        beam = Beam.allocate(max(count, self.settings["beam"]), self.space, instances)
        starts = instances.step_offsets
        paths = np.zeros((count, starts[-1]), np.int32)
        scores = np.full((count, len(atoms.table)), -np.inf)
        perceptron.search(self.space, instances, beam, self.weights, paths, scores)
        best = np.where(np.isfinite(scores[0]), scores[0], 0)
        scores = (scores - best) / self.settings["temperature"]
        stem_menus = self.menus[Decision.STEM]
        counts = np.add.reduceat(stem_menus.records["count"], stem_menus.offsets[:-1])
        knows_verb = counts[instances.menus[starts[:-1]]] >= self.settings["min_verb_count"]
        return Predictions(starts, paths, scores, knows_verb, instances.deletable)

    def aeps(self, predictions: Predictions, clause: int) -> list[tuple[Aep, float]]:
        """A clause's AEPs with their scores, best first."""
        start, end = predictions.starts[clause : clause + 2]
        paths = predictions.paths[:, start:end].tolist()
        scores = predictions.scores[:, clause].tolist()
        return [(self._aep(path), s) for path, s in zip(paths, scores, strict=True) if s > -np.inf]

    def _aep(self, path: list[int]) -> Aep:
        stem, spine, voice, subject, object_, wh, modals, tag = (
            value - POINTER if value >= POINTER else values[value]
            for value, values in zip(path[: Decision.MOD], self.values, strict=False)
        )
        return Aep(
            str(stem), parse_spine(spine), str(voice), subject, object_, str(wh), str(modals),
            inflect(str(stem), str(tag), self.forms),
            tuple([_POSITIONS[value] for value in path[Decision.MOD :: 2]]),
            tuple([self.values[Decision.PREP][value] for value in path[Decision.PREP :: 2]]),
        )  # fmt: skip

    def instances(self, atoms: ClauseAtoms) -> Instances:
        """The clauses as the search reads them, with no gold values."""
        table = atoms.table
        clause_names, modifier_names = self._atom_names
        menus = [
            self.menus[d].find(menu_contexts(atoms, d, self.menu_templates[d])) for d in Decision
        ]
        # An unknown particle verb borrows the translations of its base.
        base = self.menus[Decision.STEM].find(
            conjoin({"predicate": atoms.clauses["verb_lemma"]}, ["predicate"])[:, 0]
        )
        menus[Decision.STEM] = np.where(menus[Decision.STEM] > 0, menus[Decision.STEM], base)
        firsts = offsets_of([len(menu.offsets) - 1 for menu in self.menus])
        steps = by_step(table, [menu + first for menu, first in zip(menus, firsts, strict=False)])
        # Before the matrices, so that its work space and they are not in memory together.
        may_go = deletable(atoms, self.settings["deletion_templates"], self.deletions)
        return Instances(
            step_offsets=step_starts(table),
            modifier_offsets=table.modifier_offsets,
            clause_atoms=atoms.clauses.matrix(clause_names, np.arange(len(table))),
            modifier_atoms=atoms.parts.matrix(modifier_names, table.modifiers),
            deletable=may_go,
            menus=steps,
            gold=np.full(len(steps), -1, np.int32),
        )

    @cached_property
    def _atom_names(self) -> tuple[list[str], list[str]]:
        """The atoms that the templates read of a clause, and of a modifier."""
        names = set(" ".join(chain(*self.templates)).split())
        return (
            sorted(name for name in names if name.islower() and "." not in name),
            sorted({name[2:] for name in names if "." in name}),
        )

    @cached_property
    def space(self) -> SearchSpace:
        clause_names, modifier_names = self._atom_names
        registers = [decision.name for decision in Decision] + clause_names
        registers += [f"{side}.{name}" for side in "ms" for name in modifier_names]
        templates = [template.split() for template in chain(*self.templates)]
        members = np.full((len(templates), max(map(len, templates))), -1)
        for row, names in zip(members, templates, strict=True):
            row[: len(names)] = [registers.index(name) for name in names]
        slots = [
            spine.has_subject << Decision.SUBJECT
            | spine.has_object << Decision.OBJECT
            | spine.has_wh << Decision.WH
            for spine in map(parse_spine, self.values[Decision.SPINE])
        ]
        return SearchSpace(
            template_offsets=offsets_of([len(group) for group in self.templates]),
            seeds=string_hashes(f"{d.value} {t}" for d in Decision for t in self.templates[d]),
            members=members,
            menu_offsets=join_offsets([menu.offsets for menu in self.menus]),
            menu_entries=np.concatenate([menu.records for menu in self.menus]),
            spine_slots=np.array(slots),
            prior_tables=self.prior.tables,
            prior_bins=np.array(self.prior.bins),
        )

    def to_bundle(self) -> Bundle:
        names = ("settings", "templates", "menu_templates")
        arrays = {"weights": self.weights, "deletions": self.deletions, **self.prior._asdict()}
        strings = {"inflections": list(self.forms), "forms": list(self.forms.values())}
        parts = {
            d.name.lower(): Bundle({}, self.menus[d]._asdict(), {"values": self.values[d]})
            for d in Decision
        }
        return Bundle({name: getattr(self, name) for name in names}, arrays, strings, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "AepModel":
        parts = [bundle.parts[decision.name.lower()] for decision in Decision]
        values = [part.strings["values"] for part in parts]
        bundle.require(len(values[Decision.MOD]) <= len(_POSITIONS), "mod.values")
        weights = bundle.array("weights", np.float32, [at_least(perceptron.RESERVED_ROWS)])
        bundle.require(is_power_of_two(len(weights)), "weights")
        model = cls(
            settings=bundle.value("settings", _SETTINGS),
            templates=bundle.value("templates", ([str],) * len(Decision)),
            menu_templates=bundle.value("menu_templates", (str,) * len(Decision)),
            values=values,
            menus=[Menus.from_bundle(parts[d], len(values[d])) for d in Decision],
            prior=AepPrior.from_bundle(bundle),
            forms=bundle.mapping("inflections", "forms"),
            deletions=bundle.array("deletions", np.uint64, [None]),
            weights=np.array(weights),  # the kernels are compiled for training's writable weights
        )
        with bundle.trying("templates"):
            model.predict(specimen_atoms(), 1)
        return model


def step_starts(table: ClauseTable) -> np.ndarray:
    """Each clause's first step, and the number of all steps."""
    return len(CLAUSE_DECISIONS) * np.arange(len(table) + 1) + 2 * table.modifier_offsets


def step_indices(table: ClauseTable) -> list[np.ndarray]:
    """For each Decision, the steps that take it: one for each clause, or for each modifier."""
    starts = step_starts(table)[:-1]
    clause = row_of(table.modifier_offsets)
    modifier = np.arange(len(clause)) - table.modifier_offsets[clause]
    mods = starts[clause] + Decision.MOD + 2 * modifier
    return [*(starts + decision for decision in CLAUSE_DECISIONS), mods, mods + 1]


def by_step(table: ClauseTable, by_decision: list[np.ndarray]) -> np.ndarray:
    """The values of each Decision, laid out as one path through all the clauses."""
    steps = np.empty(step_starts(table)[-1], np.int32)
    for indices, values in zip(step_indices(table), by_decision, strict=True):
        steps[indices] = values
    return steps


def menu_contexts(atoms: ClauseAtoms, decision: Decision, template: str) -> np.ndarray:
    """The key that chooses each clause's or modifier's menu for a decision."""
    table = atoms.table
    if decision in CLAUSE_DECISIONS:
        return atoms.clauses.conjoined(template)
    contexts = atoms.parts.conjoined(template)[table.modifiers]
    if decision is Decision.PREP:
        contexts *= table.trees.upos.take(table.start[table.modifiers]).matches({"ADP"})
    return contexts
