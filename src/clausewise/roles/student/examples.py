"""What the student reads: sentences, and for each decision some words and their features."""

from typing import NamedTuple

import numpy as np

from clausewise.corpus.ragged import row_of, select_rows
from clausewise.corpus.treebank import Treebank
from clausewise.learning.hashing import conjoin
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.senses import SenseOptions
from clausewise.roles.labeller.words import NO_WORD, Words

# Stored students depend on these templates. `labeller/templates.py` has the syntax.
WORD = (
    "a.form",
    "a.lemma",
    "a.suffix",
    "a.stem",
    "a.shape",
    "a.tag",
    "a.morphology",
    "a.case",
    "a.voice",
    "a.preposition",
    "a.childset",
    "a.relation",
    "a.relation a.parent.tag",
    "a.parent.relation",
)
PREDICATE = ("p.lemma", "p.tag p.relation", "p.tag p.verbform", "p.lemma p.relation")
ARGUMENT = (
    "path.relation",
    "path.tag",
    "steps",
    "distance",
    "kinship a.relation",
    "kinship p.relation",
    "kinship a.parent.lemma",
    "steps a.function position",
    "link steps",
    "agreement position",
    "verbs stops position",
    "nouns conjunctions",
)
ROLE = (
    "sense",
    "p.lemma",
    "a.lemma",
    "distance",
    "path.relation",
    "path.relation position p.voice",
    "path.relation p.clause.cores p.voice",
    "agreement position a.relation",
    "link a.function p.voice",
    "a.introducer.lemma a.case",
    "p.lemma a.relation a.preposition",
    "p.complements a.relation",
    "p.reflexives a.relation",
)


class Sentences(NamedTuple):
    """Sentences from longest to shortest, as the network takes them. They have no padding."""

    lengths: np.ndarray
    words: np.ndarray  # corpus-wide
    parents: np.ndarray  # places among `words`; a root is its own parent

    @classmethod
    def of(cls, trees: Treebank, chosen: np.ndarray) -> "Sentences":
        offsets, words = select_rows(trees.offsets, chosen)
        heads = trees.head[words]
        parents = np.where(heads < 0, np.arange(len(words)), heads + offsets[row_of(offsets)])
        return cls(np.diff(offsets), words, parents)


class Examples(NamedTuple):
    """Things for one stage to score, each made of some words of one sentence."""

    words: np.ndarray  # int64[examples, words of an example]
    features: np.ndarray  # [examples, templates]: hashes, or their rows of embeddings
    groups: np.ndarray  # ascending: the examples of one frame, or of one choice

    def take(self, rows: np.ndarray) -> "Examples":
        """The chosen examples, with their groups numbered from 0."""
        groups = self.groups[rows]
        numbers = np.cumsum(np.diff(groups, prepend=groups[:1]) != 0)
        return Examples(self.words[rows], self.features[rows], numbers)


def word_features(words: Words, chosen: np.ndarray) -> np.ndarray:
    return Frames.of_words(words, chosen).features(WORD)


def predicate_examples(frames: Frames) -> Examples:
    return _pairs(frames, frames.features(PREDICATE))


def argument_examples(frames: Frames) -> Examples:
    return _pairs(frames, frames.features(ARGUMENT))


def role_examples(frames: Frames) -> Examples:
    """A predicate, its argument, and the argument's preposition or else the argument again."""
    introducers = frames.reached("a.introducer")
    third = np.where(introducers == NO_WORD, frames.arguments, introducers)
    return _pairs(frames, frames.features(ROLE), third)


def sense_examples(predicates: np.ndarray, options: SenseOptions) -> tuple[Examples, np.ndarray]:
    """The senses that have rivals, and their places among the options."""
    owners = row_of(options.offsets)
    rivals = np.flatnonzero(np.diff(options.offsets)[owners] > 1)
    features = conjoin({"sense": options.senses.hashes()[rivals]}, ["sense"])
    words = np.repeat(predicates[owners[rivals], None], 2, axis=1)
    return Examples(words, features, owners[rivals]), rivals


def _pairs(frames: Frames, features: np.ndarray, *more: np.ndarray) -> Examples:
    words = np.stack([frames.governors, frames.arguments, *more], axis=1)
    return Examples(words, features, frames.frame_of)
