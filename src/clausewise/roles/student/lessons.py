"""A lesson: all that the teacher makes of some text, with its doubts."""

from dataclasses import dataclass, fields, replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.roles.best.encoder.inputs import EncodedText
from clausewise.roles.best.encoder.labeller import EncoderLabeller
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import log_odds
from clausewise.roles.labeller.words import Words
from clausewise.store import Bundle

HINT_SIZE = 128
HINT_STEP = 1 / 32
_HOPELESS = -6.0  # the log-odds below which a word is simply no argument
_ROLES_KEPT = 12


@dataclass(frozen=True, eq=False)
class Lesson:
    """The teacher's view of some trees. *Possible* arguments include the *likely* ones."""

    trees: Treebank
    predicate_odds: np.ndarray  # of each of the teacher's candidates
    predicates: np.ndarray
    sense_scores: np.ndarray  # of each of their options
    senses: Column
    possible_offsets: np.ndarray
    possible: np.ndarray
    argument_odds: np.ndarray  # of each possible argument
    is_likely: np.ndarray
    best_roles: np.ndarray  # [likely arguments, a few]
    role_chances: np.ndarray  # likewise
    # What the teacher writes in the end.
    final_senses: Column
    is_proposed: np.ndarray  # of each likely argument
    roles: Column
    spans: np.ndarray | None = None
    hints: np.ndarray | None = None  # int8[words, HINT_SIZE]: a sketch of the encoder's vectors

    def possible_frames(self, words: Words) -> Frames:
        return Frames(words, self.predicates, self.senses, self.possible_offsets, self.possible)

    @property
    def corpus(self) -> RoleCorpus:
        """The teacher's labels."""
        likely = self.possible_frames(Words(self.trees)).keep_arguments(self.is_likely)
        corpus = likely.keep_arguments(self.is_proposed).labelled(self.roles)
        return replace(corpus, senses=self.final_senses, spans=self.spans)

    def argument_chances(self, frames: Frames) -> np.ndarray:
        """The teacher's chance that each argument of `frames` is one."""
        chances = np.append(1 / (1 + np.exp(-self.argument_odds)), np.float32(0))
        return chances[_places(frames, self.possible_frames(frames.words))]

    def chances_of(self, frames: Frames, roles: np.ndarray) -> np.ndarray:
        """The teacher's chance of each argument's role; NaN where it did not consider the word."""
        likely = self.possible_frames(frames.words).keep_arguments(self.is_likely)
        places, chances = _places(frames, likely), np.full(len(roles), np.nan)
        known = places >= 0
        is_same = self.best_roles[places[known]] == roles[known, None]
        chances[known] = (self.role_chances[places[known]] * is_same).sum(axis=1)
        return chances

    def to_bundle(self) -> Bundle:
        bundle = Bundle()
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, Column):
                bundle.strings[field.name], value = value.vocabulary, value.ids
            if isinstance(value, np.ndarray):
                bundle.arrays[field.name] = value
        return bundle

    @classmethod
    def from_bundle(cls, trees: Treebank, bundle: Bundle) -> "Lesson":
        arrays = {name: np.array(stored) for name, stored in bundle.arrays.items()}
        columns = {name: Column(arrays[name], known) for name, known in bundle.strings.items()}
        return cls(trees, **arrays | columns)  # type: ignore[arg-type]


def teach(teacher: Labeller, trees: Treebank) -> Lesson:
    """The teacher's stages, as `Labeller.analyse` runs them with nothing given."""
    words, least = Words(trees), teacher.least_chance or 0.5
    candidates = teacher.predicates.candidates(words)
    predicate_odds = log_odds(teacher.predicates.scorer, candidates)
    predicates = candidates.predicates[predicate_odds > 0]
    options = teacher.senses.options(words, predicates)
    sensed = replace(Frames.of_words(words, predicates), senses=options.best)
    possible, odds = teacher.arguments.find(sensed, _HOPELESS)
    is_likely = odds > np.log(least / (1 - least))
    scores = teacher.classify(possible.keep_arguments(is_likely))
    is_proposed = np.ones(len(scores.scores), np.bool_)
    if teacher.least_chance:
        is_proposed = scores.worth_proposing(odds[is_likely], least)
    final = teacher.labelled(scores.keep_arguments(is_proposed))
    # A frame inventory adds roles that no network knows, and will add them for the student too.
    known = scores.scores[:, : len(teacher.roles.scorer.labels)]
    best = np.argsort(-known, axis=1, kind="stable")[:, :_ROLES_KEPT]
    return Lesson(
        trees,
        predicate_odds.astype(np.float32),
        predicates,
        options.scores.astype(np.float32),
        options.best,
        possible.offsets,
        possible.arguments,
        odds.astype(np.float32),
        is_likely,
        best.astype(np.uint16),
        np.exp(np.take_along_axis(known, best, axis=1)).astype(np.float16),
        final.senses,
        is_proposed,
        final.roles,
        final.spans,
        _hints(teacher, words) if isinstance(teacher, EncoderLabeller) else None,
    )


def _hints(teacher: EncoderLabeller, words: Words) -> np.ndarray:
    """The encoder's vectors, standardised and projected at random, the same way for any text."""
    text = EncodedText.whole(teacher.experts.reader.encoder, words)
    centre, scale = text.scaling().numpy()
    projection = np.random.default_rng(0).normal(0, len(centre) ** -0.5, (len(centre), HINT_SIZE))
    sketch = (text.vectors(np.arange(words.count)) - centre) * scale @ projection.astype(np.float32)
    return np.rint(sketch / HINT_STEP).clip(-127, 127).astype(np.int8)


def _places(frames: Frames, among: Frames) -> np.ndarray:
    """The place of each argument among those of other frames, which are in order, or -1."""
    edges = np.append(among.edges, -1)
    places = np.searchsorted(edges[:-1], frames.edges)
    return np.where(edges[places] == frames.edges, places, -1)
