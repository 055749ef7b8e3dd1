"""Argument classification: the stage whose accuracy the paper reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.logistic import Training
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import LinearScorer, Scorer, stage_bundle, stored_scorer
from clausewise.roles.labeller.uniqueness import learn_unique_roles, solve_assignment
from clausewise.store import Bundle

RULED_OUT = -1e4  # the score of a role that an argument cannot have
FEWEST_EPOCHS = 5  # true labels repay more passes than automatic ones
# What arguments with the same role tend to share, from the weakest likeness to the strongest.
_LIKENESSES = ("a.relation", "a.relation a.preposition a.case", "p.lemma a.relation a.preposition")


@dataclass(frozen=True, eq=False)
class RoleScores:
    """The log-probabilities of some frames' roles, as scores[arguments, labels]."""

    frames: Frames
    labels: list[str]
    scores: np.ndarray
    unique_roles: frozenset[str]

    @cached_property
    def unique(self) -> np.ndarray:
        return np.array([label in self.unique_roles for label in self.labels])

    @cached_property
    def best(self) -> Column:
        """The best role of each argument under the uniqueness constraint."""
        assignment = solve_assignment(self.scores, self.frames.offsets, self.unique)
        roles = assignment.roles
        # To repeat a unique role is better than to give one that is ruled out.
        stuck = np.flatnonzero(self.scores[np.arange(len(roles)), roles] <= RULED_OUT)
        roles[stuck] = self.scores[stuck].argmax(axis=1)
        return Column(roles, self.labels)

    def labelled(self) -> RoleCorpus:
        """The frames with their best roles."""
        return self.frames.labelled(self.best)

    def worth_proposing(self, odds: np.ndarray, least_chance: float) -> np.ndarray:
        """Which candidates to keep, given the log-odds that each is an argument at all.

        Proposing one raises F1 only if its chance of being right, role included, exceeds half of
        F1. So each frame gets the roles with the most expected gain over `least_chance`, and a
        candidate that loses a unique role to another is judged by its next best.
        """
        chances = np.exp(self.scores - np.logaddexp(0, -odds)[:, None])
        gains = np.pad(chances - least_chance, [(0, 0), (0, 1)])
        assignment = solve_assignment(gains, self.frames.offsets, np.append(self.unique, False))
        return assignment.roles < len(self.labels)

    def keep_arguments(self, kept: np.ndarray) -> "RoleScores":
        return replace(self, frames=self.frames.keep_arguments(kept), scores=self.scores[kept])

    def extended(self, labels: Sequence[str]) -> "RoleScores":
        """The scores with any new `labels`, each as unlikely as the argument's least likely."""
        new = [label for label in dict.fromkeys(labels) if label not in self.labels]
        if not new:
            return self
        floor = np.repeat(self.scores.min(axis=1, keepdims=True), len(new), axis=1)
        scores = np.hstack([self.scores, floor])
        return RoleScores(self.frames, self.labels + new, scores, self.unique_roles)


@dataclass(frozen=True)
class RoleClassifier:
    """The role stage: a scorer, and the roles that occur at most once in a frame."""

    scorer: Scorer
    unique_roles: frozenset[str]

    def score(self, frames: Frames) -> RoleScores:
        scores = self.scorer.log_probabilities(frames)
        return RoleScores(frames, self.scorer.labels, scores, self.unique_roles)

    def to_bundle(self) -> Bundle:
        return stage_bundle(self.scorer, unique_roles=sorted(self.unique_roles))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "RoleClassifier":
        return cls(stored_scorer(bundle), frozenset(bundle.value("unique_roles", [str])))


def learn_least_chance(gold: Frames, roles: Column) -> float:
    """About half of the F1 to expect, from how often a like argument has the same role."""
    guesses = np.full(len(roles), -1)
    for likeness in gold.features(_LIKENESSES).T:
        order = np.argsort(likeness, kind="stable")
        alike = likeness[order[1:]] == likeness[order[:-1]]
        earlier, later = order[:-1][alike], order[1:][alike]
        guesses[earlier], guesses[later] = roles.ids[later], roles.ids[earlier]
    return round(float(np.clip(0.55 * np.mean(guesses == roles.ids), 0.02, 0.4)), 3)


def train_role_classifier(
    gold: Frames, roles: Column, templates: Sequence[str], training: Training
) -> RoleClassifier:
    training = replace(training, fewest_epochs=FEWEST_EPOCHS)
    scorer = LinearScorer.train(templates, gold.features(templates), roles, training)
    unique = learn_unique_roles(gold.frame_of, roles.recode(scorer.labels), len(scorer.labels))
    return RoleClassifier(scorer, frozenset(scorer.labels[at] for at in np.flatnonzero(unique)))
