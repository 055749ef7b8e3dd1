"""Measuring labellers on a language's test sets."""

from clausewise.corpus.roles import RoleCorpus
from clausewise.roles.experiments.measurements import Condition, Measurement
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller


class Evaluator:
    """One language's test sets, on which labellers get the arguments but not the senses."""

    def __init__(self, corpora: dict[str, RoleCorpus]) -> None:
        self._corpora = corpora
        self._frames = {part: Frames.of(corpus) for part, corpus in corpora.items()}
        self._senses_of: object = None

    def measure(
        self, labeller: Labeller, condition: Condition, system: str, **details: float
    ) -> list[Measurement]:
        # Systems that share a sense model share their features too.
        if labeller.senses is not self._senses_of:
            self._senses_of = labeller.senses
            self._frames = {part: labeller.with_senses(old) for part, old in self._frames.items()}
        return [
            Measurement(
                condition,
                system,
                part,
                corpus.roles,
                labeller.roles.score(self._frames[part]).best,
                corpus.trees.sentence_of[corpus.arguments],
                details,
            )
            for part, corpus in self._corpora.items()
        ]
