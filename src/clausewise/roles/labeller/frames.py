"""Predicates with their arguments, or candidates for arguments, and the features of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clausewise.corpus.column import Column, string_hashes
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.hashing import conjoin
from clausewise.roles.labeller.words import CONJUNCTION_TAGS, NOUN_TAGS, Words

_DISTANCE_BINS = np.array([-12, -6, -3, -2, -1, 0, 1, 2, 3, 4, 7, 13])
_FRAMES_AT_ONCE = 4096
_UNMARKED = string_hashes([""])[0]


@dataclass(frozen=True, eq=False)
class Frames:
    """Unlabelled frames. `arguments[offsets[i]:offsets[i + 1]]` belong to `predicates[i]`."""

    words: Words
    predicates: np.ndarray  # int64 corpus-wide word indices
    senses: Column
    offsets: np.ndarray
    arguments: np.ndarray  # int64 corpus-wide word indices
    _features: dict[tuple[str, ...], np.ndarray] = field(
        default_factory=dict, init=False, repr=False
    )

    @classmethod
    def of(cls, corpus: RoleCorpus) -> "Frames":
        """A corpus's frames, with its own senses."""
        words, offsets = Words(corpus.trees), corpus.argument_offsets
        return cls(words, corpus.predicates, corpus.senses, offsets, corpus.arguments)

    @classmethod
    def of_words(cls, words: Words, chosen: np.ndarray) -> "Frames":
        """One example for each chosen word, which is both its `p` and its `a`."""
        senses = Column.constant("_", len(chosen))
        return cls(words, chosen, senses, np.arange(len(chosen) + 1), chosen)

    @cached_property
    def frame_of(self) -> np.ndarray:
        """The frame of each argument."""
        return row_of(self.offsets)

    @property
    def governors(self) -> np.ndarray:
        """The predicate of each argument."""
        return self.predicates[self.frame_of]

    @property
    def edges(self) -> np.ndarray:
        """One number for each argument, the same wherever it has the same predicate."""
        return self.governors * self.words.count + self.arguments

    def select(self, frames: np.ndarray) -> "Frames":
        """The frames with the given numbers."""
        offsets, rows = select_rows(self.offsets, frames)
        senses, arguments = self.senses.take(frames), self.arguments[rows]
        return Frames(self.words, self.predicates[frames], senses, offsets, arguments)

    def in_chunks(self) -> Iterator["Frames"]:
        """The frames in order, so few at a time that their features take little memory."""
        for start in range(0, len(self.predicates), _FRAMES_AT_ONCE):
            yield self.select(np.arange(start, min(start + _FRAMES_AT_ONCE, len(self.predicates))))

    def keep_arguments(self, kept: np.ndarray) -> "Frames":
        """The same predicates, with the arguments that a boolean mask keeps."""
        offsets = offsets_of(kept)[self.offsets]
        return Frames(self.words, self.predicates, self.senses, offsets, self.arguments[kept])

    def labelled(self, roles: Column) -> RoleCorpus:
        trees = self.words.trees
        return RoleCorpus(trees, self.predicates, self.senses, self.offsets, self.arguments, roles)

    def features(self, templates: Sequence[str]) -> np.ndarray:
        """The hashed features, uint64[arguments, templates], kept for the next caller."""
        key = tuple(templates)
        if key not in self._features:
            names = dict.fromkeys(name for template in key for name in template.split())
            self._features[key] = conjoin({name: self.atom(name) for name in names}, key)
        return self._features[key]

    def atom(self, name: str) -> np.ndarray:
        """One integer for each argument, such as the hash of `a.first.lemma`.

        `templates.py` has the syntax. Stored models name atoms, so their meanings never change.
        """
        if name in _FRAME_ATOMS:
            return _FRAME_ATOMS[name](self)
        whose, _, attribute = name.rpartition(".")
        if whose == "path":
            return self.words.paths(self.governors, self.arguments, attribute).hashes
        return self.words.attribute(attribute)[self.reached(whose)]

    def reached(self, route: str) -> np.ndarray:
        """For each argument, the word at the end of a route such as `p` or `a.parent.first`."""
        start, *relatives = route.split(".")
        words = {"p": self.predicates, "a": self.arguments}[start]
        for relative in relatives:
            words = self.words.relative(relative)[words]
        return words[self.frame_of] if start == "p" else words


def conjunction(*atoms: np.ndarray) -> np.ndarray:
    """One hash for each row of several atoms. It is odd, so never taken for an absent feature."""
    named = {str(number): values for number, values in enumerate(atoms)}
    return conjoin(named, [" ".join(named)])[:, 0] | np.uint64(1)


def sense_suffix(sense: str) -> str:
    """What follows a sense's lemma: a number such as `.01`, or a frame such as `.Giving`."""
    return sense[sense.rindex(".") :] if "." in sense else ""


def _kinship(frames: Frames) -> np.ndarray:
    parent, predicates = frames.words.tree.parent, frames.governors
    above, own = parent[frames.arguments], parent[predicates]
    return np.select([above == predicates, own == frames.arguments, own == above], [1, 2, 3])


def _agreement(frames: Frames) -> np.ndarray:
    argument, verb = frames.atom("a.number"), frames.atom("p.finite.number")
    return np.where((argument == _UNMARKED) | (verb == _UNMARKED), 2, argument == verb)


def _between(frames: Frames, counted: np.ndarray, most: int = 2) -> np.ndarray:
    """How many of the `counted` words lie between each argument and its predicate."""
    before, ends = offsets_of(counted), (frames.arguments, frames.governors)
    return (before[np.maximum(*ends)] - before[np.minimum(*ends) + 1]).clip(0, most)


def _tagged_between(tags: frozenset[str], most: int = 2) -> Callable[[Frames], np.ndarray]:
    return lambda frames: _between(frames, frames.words.trees.upos.matches(tags), most)


def _steps(frames: Frames) -> np.ndarray:
    words, starts = frames.words, frames.reached("p.clause")
    top = words.depth[words.paths(starts, frames.arguments, "relation").tops]
    return 8 * (words.depth[starts] - top) + words.depth[frames.arguments] - top


def _link(frames: Frames) -> np.ndarray:
    subject, clause = frames.reached("p.subject"), frames.reached("p.clause")
    own = frames.words.relative("parent")[subject] == clause
    return np.select([subject < 0, subject == frames.arguments], [4, own], 2 + own)


_FRAME_ATOMS: dict[str, Callable[[Frames], np.ndarray]] = {
    "sense": lambda frames: frames.senses.hashes()[frames.frame_of],
    "frame": lambda frames: frames.senses.map(sense_suffix).hashes()[frames.frame_of],
    "position": lambda frames: np.sign(frames.arguments - frames.governors) + 1,
    "distance": lambda frames: np.digitize(frames.arguments - frames.governors, _DISTANCE_BINS),
    "kinship": _kinship,
    "agreement": _agreement,
    "steps": _steps,
    "link": _link,
    "verbs": _tagged_between(frozenset({"VERB"})),
    "nouns": _tagged_between(NOUN_TAGS, 3),
    "conjunctions": _tagged_between(CONJUNCTION_TAGS),
    "stops": lambda frames: _between(frames, ~frames.words.is_content),
}
