"""The user's stated mapping, turned into extra training examples from the bitext."""

from dataclasses import dataclass

import numpy as np

from clausewise.corpus.ragged import select_rows
from clausewise.roles.best.bitext.annotation_projection import AnnotationProjection
from clausewise.roles.bootstrap.mapping import StatedMapping
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import Scorer
from clausewise.roles.sampling import evenly

_EXAMPLES_PER_STATEMENT = 50
_SURE_OF_SOURCE_ROLE = 0.8


@dataclass(frozen=True, eq=False)
class StatedExamples:
    """A few of the bitext's arguments for each statement: `frames.arguments[places]`."""

    projection: AnnotationProjection
    mapping: StatedMapping
    rows: np.ndarray  # among all the projected arguments
    frames: Frames
    places: np.ndarray

    @classmethod
    def find(cls, projection: AnnotationProjection, mapping: StatedMapping) -> "StatedExamples":
        pairs = projection.pairs
        sure = projection.distributions.max(axis=1) >= _SURE_OF_SOURCE_ROLE
        chosen = [np.empty(0, np.int64)]
        for statement in mapping.statements:
            found = np.flatnonzero(sure & statement.covers(pairs, projection.best_roles))
            chosen.append(found[evenly(len(found), _EXAMPLES_PER_STATEMENT)])
        rows = np.unique(np.concatenate(chosen))
        frames = np.unique(pairs.frame_of[rows])
        places = np.searchsorted(select_rows(pairs.target.offsets, frames)[1], rows)
        return cls(projection, mapping, rows, pairs.target.select(frames), places)

    def targets(self, scorer: Scorer) -> tuple[list[str], np.ndarray]:
        """The scorer's labels and any new ones, and its opinion as the statements correct it."""
        pairs = self.projection.pairs
        scores = np.zeros((len(pairs.target.arguments), len(scorer.labels)), np.float32)
        scores[self.rows] = scorer.log_probabilities(self.frames)[self.places]
        opinion = RoleScores(pairs.target, scorer.labels, scores, frozenset())
        corrected = self.mapping.apply(pairs, self.projection.best_roles, opinion)
        return corrected.labels, np.exp(corrected.scores[self.rows])
