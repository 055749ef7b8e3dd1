"""A frame inventory: the senses that each lemma may have, and the roles that each sense takes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import row_of, select_rows
from clausewise.learning.linear import log_softmax
from clausewise.roles.labeller.classification import RULED_OUT, RoleScores
from clausewise.store import Bundle

if TYPE_CHECKING:
    from clausewise.roles.labeller.senses import SenseOptions

_UNSEEN_CHANCE = 0.005  # of a role of the frame that the corpus never showed
_FIT_WEIGHT = 0.5  # of the arguments' evidence for a sense


@dataclass(frozen=True)
class FrameInventory:
    """The user's frames. A lemma or a sense that it does not list is not limited."""

    senses: dict[str, list[str]]  # of each lower-cased lemma; a phrasal verb is `give_up`
    roles: dict[str, list[str]]  # of each sense
    limited: frozenset[str]  # the other roles, such as modifiers, are open to every sense

    @cached_property
    def all_senses(self) -> frozenset[str]:
        return frozenset(sense for senses in self.senses.values() for sense in senses)

    def allows(self, senses: Column, labels: list[str]) -> np.ndarray:
        """Whether each sense takes each role, as bool[senses, labels]."""
        senses, place = senses.compacted(), {label: at for at, label in enumerate(labels)}
        allowed = np.ones((len(senses.vocabulary), len(labels)), np.bool_)
        is_open = np.array([label not in self.limited for label in labels])
        for row, sense in zip(allowed, senses.vocabulary, strict=True):
            if sense in self.roles:
                row[:] = is_open
                row[[place[role] for role in self.roles[sense] if role in place]] = True
        return allowed[senses.ids]

    def fitting_senses(self, options: "SenseOptions", scores: RoleScores) -> Column:
        """The best sense of each frame, given how well it takes the arguments' likely roles."""
        offsets, rows = select_rows(scores.frames.offsets, row_of(options.offsets))
        allowed = self.allows(options.senses.take(row_of(offsets)), scores.labels)
        taken = np.where(allowed, np.exp(scores.scores)[rows], 0).sum(axis=1)
        fits = np.bincount(row_of(offsets), np.log(taken + _UNSEEN_CHANCE), len(options.scores))
        return options._replace(scores=options.scores + _FIT_WEIGHT * fits).best

    def limit(self, scores: RoleScores) -> RoleScores:
        """The scores over just the roles of each frame's sense, new to the model or not."""
        senses = scores.frames.senses.take(scores.frames.frame_of).compacted()
        named = {role for sense in senses.vocabulary for role in self.roles.get(sense, ())}
        labels = scores.labels + sorted(named.difference(scores.labels))
        widths = [(0, 0), (0, len(labels) - len(scores.labels))]
        wide = np.pad(scores.scores, widths, constant_values=np.log(_UNSEEN_CHANCE))
        allowed = self.allows(senses, labels)
        allowed[~senses.matches(self.roles), len(scores.labels) :] = False
        limited = np.where(allowed, log_softmax(np.where(allowed, wide, RULED_OUT)), RULED_OUT)
        return replace(scores, labels=labels, scores=limited)

    def to_bundle(self) -> Bundle:
        return Bundle({"senses": self.senses, "roles": self.roles, "limited": sorted(self.limited)})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "FrameInventory":
        senses, roles = (bundle.value(name, {str: [str]}) for name in ("senses", "roles"))
        bundle.require(all(senses.values()), "senses", "has a lemma with no sense")
        return cls(senses, roles, frozenset(bundle.value("limited", [str])))
