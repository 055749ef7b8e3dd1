"""Lessons as training takes them: each stage's examples, with the teacher's answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.corpus.treebank import Treebank
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.words import Words
from clausewise.roles.student.examples import (
    Examples,
    argument_examples,
    predicate_examples,
    role_examples,
    sense_examples,
    word_features,
)
from clausewise.roles.student.lessons import Lesson
from clausewise.roles.student.network import SIZES
from clausewise.roles.student.spans import edge_examples
from clausewise.roles.student.student import Vocabulary

_FEWEST_OCCURRENCES = 3


class Exercise(NamedTuple):
    """One stage's examples, in the order of their sentences."""

    examples: Examples
    chances: np.ndarray  # the teacher's: of each example, or for roles, of each of its `labels`
    labels: np.ndarray | None = None
    priors: np.ndarray | None = None  # in a choice, the scores that the student's are added to


@dataclass(frozen=True, eq=False)
class Worksheet:
    """A lesson's words and exercises. Features are rows of embeddings."""

    trees: Treebank
    features: np.ndarray
    vectors: np.ndarray  # of each distinct form
    forms: np.ndarray
    hints: np.ndarray | None
    exercises: dict[str, Exercise]

    @classmethod
    def of(cls, lesson: Lesson, outline: Labeller, known: Vocabulary) -> "Worksheet":
        def rows(name: str, features: np.ndarray) -> np.ndarray:
            return known.rows(name, features).astype(np.uint16)

        words, exercises = Words(lesson.trees), {}
        for stage, one in _exercises(lesson, words, outline):
            examples = one.examples._replace(features=rows(stage, one.examples.features))
            exercises[stage] = one._replace(examples=examples)
        features = rows("words", word_features(words, np.arange(words.count)))
        vectors = known.vectors.lookup(words.forms.vocabulary).astype(np.float16)
        return cls(lesson.trees, features, vectors, words.forms.ids, lesson.hints, exercises)


def common_features(lessons: Sequence[Lesson], outline: Labeller) -> dict[str, np.ndarray]:
    """For the words and each stage, the features that deserve an embedding."""
    seen: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {}
    for lesson in lessons:
        words = Words(lesson.trees)
        found = {stage: one.examples.features for stage, one in _exercises(lesson, words, outline)}
        for name, some in {"words": word_features(words, np.arange(words.count)), **found}.items():
            seen.setdefault(name, []).append(np.unique(some, return_counts=True))
    common = {}
    for name, parts in seen.items():
        keys, counts = map(np.concatenate, zip(*parts, strict=True))
        keys, copies = np.unique(keys, return_inverse=True)
        totals = np.bincount(copies, counts)
        best = np.argsort(-totals, kind="stable")[: SIZES[name].features]
        common[name] = keys[best[totals[best] >= _FEWEST_OCCURRENCES]]
    return common


def _exercises(lesson: Lesson, words: Words, outline: Labeller) -> Iterator[tuple[str, Exercise]]:
    """The exercises, over the candidates that the `outline`'s stages will give the student."""
    examples = predicate_examples(outline.predicates.candidates(words))
    yield "predicates", Exercise(examples, 0.5 + 0.5 * np.tanh(lesson.predicate_odds / 2))

    options = outline.senses.options(words, lesson.predicates)
    examples, rivals = sense_examples(lesson.predicates, options)
    chances, priors = np.exp(lesson.sense_scores[rivals]), options.scores[rivals]
    yield "senses", Exercise(examples, chances, priors=priors.astype(np.float32))

    possible = lesson.possible_frames(words)
    candidates = outline.arguments.candidates(possible)
    yield "arguments", Exercise(argument_examples(candidates), lesson.argument_chances(candidates))

    examples = role_examples(possible.keep_arguments(lesson.is_likely))
    yield "roles", Exercise(examples, lesson.role_chances, lesson.best_roles)

    if lesson.spans is not None:
        examples = edge_examples(lesson.corpus)
        is_edge = examples.words[:, 1] == (lesson.spans - [0, 1]).ravel()[examples.groups]
        yield "edges", Exercise(examples, is_edge, priors=np.zeros(len(is_edge), np.float32))
