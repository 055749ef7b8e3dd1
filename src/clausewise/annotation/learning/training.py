"""A project's model, trained on accepted labels on top of what the project started from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from clausewise.annotation.contents import Files, for_model
from clausewise.annotation.frames import corpus_of
from clausewise.annotation.role_table import with_roles
from clausewise.annotation.store import Entry
from clausewise.corpus.roles import RoleCorpus
from clausewise.roles import methods
from clausewise.roles.adaptation import BlendedScorer, adapt, renamed
from clausewise.roles.bootstrap.procedure import SupervisedModel
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.inventory_files import Roleset, inventory_of
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.labeller.words import Words

# With a bitext, `best` gives half of a role's chance at this many labels, and more after that.
_EVEN_LABELS = 10
_MOST_BEST_SHARE = 0.75


@dataclass(frozen=True)
class Trainer:
    """Models whose role for each key is its entry in `roles`."""

    files: Files
    roles: dict[str, str]
    rolesets: Sequence[Roleset]

    def corpus(self, entries: Mapping[int, Entry]) -> RoleCorpus:
        """The accepted labels of these sentences."""
        labels = [with_roles(entry.labels or (), self.roles) for entry in entries.values()]
        return corpus_of(self.files.trees(list(entries)), labels)

    def examples(self, entries: Mapping[int, Entry]) -> RoleCorpus:
        corpus = self.corpus(entries)
        return replace(corpus, trees=for_model(corpus.trees))

    def train(self, corpus: RoleCorpus, calibrated: bool = False) -> Labeller | None:
        """The model of some `examples`, unless there is neither a label nor a start."""
        files, inventory = self.files, self._inventory(corpus)
        partly, fit = files.contents.partial, self._fit if files.start else None
        if not len(corpus.arguments):
            if not (files.start and self._start_roles):
                return None
            labeller = renamed(files.start, self._start_roles)
        elif calibrated:
            return methods.train(corpus, partly, files.seed, 1, inventory, fit).labeller
        else:
            labeller = train_labeller(corpus, partly, files.seed)
            labeller = fit(SupervisedModel(labeller, corpus)) if fit else labeller
        return labeller.with_inventory(inventory) if inventory else labeller

    @cached_property
    def _start_roles(self) -> dict[str, str]:
        keys = self.files.contents.start_roles
        return {role: self.roles[key] for role, key in keys.items() if key in self.roles}

    def _fit(self, target: SupervisedModel) -> Labeller:
        """The start, corrected. It knows more than `best` while labels are few or in its scheme."""
        files, labels = self.files, len(target.corpus.arguments)
        labeller = adapt(cast(Labeller, files.start), self._start_roles, files.seed, target)
        if files.knowledge is None:
            return labeller
        share = min(labels / (labels + _EVEN_LABELS), _MOST_BEST_SHARE)
        best = files.knowledge.with_roles(target).roles.scorer
        scorer = BlendedScorer(labeller.roles.scorer, best, share)
        return replace(labeller, roles=replace(labeller.roles, scorer=scorer))

    def _inventory(self, corpus: RoleCorpus) -> FrameInventory | None:
        """The frame inventory, widened by what a person has accepted against it."""
        if not self.rolesets:
            return None
        given = inventory_of(self.rolesets)
        senses = dict(given.senses)
        roles = {sense: self._renamed(keys) for sense, keys in given.roles.items()}
        lemmas = Words(corpus.trees).lemmas.take(corpus.predicates).strings()
        for lemma, sense in dict.fromkeys(zip(lemmas, corpus.senses.strings(), strict=True)):
            if lemma in senses and sense not in given.all_senses:
                senses[lemma] = [*senses[lemma], sense]
        owners = corpus.senses.take(corpus.predicate_of).strings()
        for sense, role in dict.fromkeys(zip(owners, corpus.roles.strings(), strict=True)):
            if sense in roles and role not in roles[sense]:
                roles[sense].append(role)
        return FrameInventory(senses, roles, frozenset(self._renamed(given.limited)))

    def _renamed(self, keys: Sequence[str] | frozenset[str]) -> list[str]:
        return list(dict.fromkeys(self.roles[key] for key in keys if key in self.roles))
