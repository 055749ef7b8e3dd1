"""A back-off n-gram language model, stored as a trie and queried as an automaton."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clausewise.patterns import at_least
from clausewise.phrases.lm.ngrams import FIRST_CHILD, WORD, has_sound_children, new_trie
from clausewise.phrases.packing import pack, rounded, stored_rows
from clausewise.runtime.kernels import int64, lean_kernel, lean_step, read_only
from clausewise.runtime.simd import prefetch
from clausewise.store import Bundle

# The markers have numbers but no spelling, so a corpus may contain the word "<s>".
UNKNOWN, BEGIN, END = 0, 1, 2
MARKERS = 3
NO_CONTEXT = -1

LOG_PROBABILITY, BACKOFF, SUFFIX = 2, 3, 4
# Log10 values are stored in millionths, which keeps a node in one integer row.
LOG10_UNIT = 1e-6
NATURAL_LOG_UNIT = LOG10_UNIT * math.log(10)
IMPOSSIBLE = -99.0
_LARGEST_LOG = 10**8
_FEW_CHILDREN = 6  # more are found by hashing
_COARSE_BITS = 14  # so that a log10 value is off by 0.008 at most


class Ngrams(NamedTuple):
    """The n-grams of one length, in trie order, with log10 values."""

    prefixes: np.ndarray  # numbered in the level before
    words: np.ndarray
    suffixes: np.ndarray  # the node of the longest proper suffix, or NO_CONTEXT
    log_probabilities: np.ndarray
    backoffs: np.ndarray


class Automaton(NamedTuple):
    """A model's nodes, and a hash table of those that have many siblings. Free slots are 0."""

    nodes: np.ndarray
    slots: np.ndarray


@lean_kernel
def _hashed_nodes(nodes: np.ndarray) -> int:
    total = 0
    for node in range(len(nodes) - 1):
        children = nodes[node + 1, FIRST_CHILD] - nodes[node, FIRST_CHILD]
        total += children * (children > _FEW_CHILDREN)
    return total


@lean_step
def _first_slot(slots: np.ndarray, node: int, word: int) -> int:
    return ((node << 32) + word) * 0x2545F4914F6CDD1D >> 32 & len(slots) - 1


@lean_kernel
def _fill_slots(model: Automaton) -> None:
    nodes, slots = model
    for node in range(len(nodes) - 1):
        first, stop = nodes[node, FIRST_CHILD], nodes[node + 1, FIRST_CHILD]
        if stop - first > _FEW_CHILDREN:
            for child in range(first, stop):
                prefetch(slots, _first_slot(slots, node, int64(nodes[child, WORD])))
            for child in range(first, stop):
                slot = _first_slot(slots, node, int64(nodes[child, WORD]))
                while slots[slot]:
                    slot = slot + 1 & len(slots) - 1
                slots[slot] = child


@lean_step
def _child(model: Automaton, node: int, word: int) -> int:
    """The node that extends `node` by `word`, or 0."""
    nodes, slots = model
    first, stop = nodes[np.uint64(node), FIRST_CHILD], nodes[np.uint64(node + 1), FIRST_CHILD]
    if stop - first <= _FEW_CHILDREN:
        for child in range(first, stop):
            if nodes[np.uint64(child), WORD] == word:
                return int64(child)
        return 0
    slot = _first_slot(slots, node, word)
    while slots[np.uint64(slot)]:
        child = slots[np.uint64(slot)]
        if (first <= child) & (child < stop) and nodes[np.uint64(child), WORD] == word:
            return int64(child)
        slot = slot + 1 & len(slots) - 1
    return 0


@lean_step
def expect(model: Automaton, state: int, word: int) -> None:
    """Start loading what `advance` will read first."""
    prefetch(model.nodes, state * model.nodes.shape[1])
    prefetch(model.slots, _first_slot(model.slots, state, word))


@lean_kernel(
    nogil=False, forceinline=True
)  # too brief to be worth handing over the interpreter lock
def advance(model: Automaton, state: int, word: int) -> tuple[int, int]:
    """The stored log probability of `word` after `state`, and the next state.

    log p(w | h) is stored if the model has hw, and else backoff(h) + log p(w | h's suffix).
    A state is the longest suffix of the history that can still change a probability.
    """
    nodes, score, node = model.nodes, 0, int64(word)
    while state != NO_CONTEXT:
        child = _child(model, int64(state), int64(word))
        if child:
            node = child
            break
        score += nodes[state, BACKOFF]
        state = nodes[state, SUFFIX]
    score += nodes[node, LOG_PROBABILITY]
    while (
        node != NO_CONTEXT
        and nodes[node, BACKOFF] == 0
        and nodes[node, FIRST_CHILD] == nodes[node + 1, FIRST_CHILD]
    ):
        node = nodes[node, SUFFIX]
    return score, node


@dataclass(frozen=True)
class LanguageModel:
    """A back-off n-gram model. Word i of the vocabulary has the number `MARKERS + i`."""

    vocabulary: list[str]
    nodes: np.ndarray
    sizes: list[int]  # the number of n-grams of each length

    @classmethod
    def from_ngrams(cls, vocabulary: list[str], levels: Sequence[Ngrams]) -> Self:
        nodes = new_trie([n.prefixes for n in levels], [n.words for n in levels], SUFFIX + 1)
        start = 0
        for level in levels:
            rows = nodes[start : start + len(level.words)]
            logs = {LOG_PROBABILITY: level.log_probabilities, BACKOFF: level.backoffs}
            for column, values in logs.items():
                rows[:, column] = np.rint(np.maximum(values, IMPOSSIBLE) / LOG10_UNIT)
            rows[:, SUFFIX] = level.suffixes
            start += len(rows)
        return cls(vocabulary, read_only(nodes), [len(level.words) for level in levels])

    def coarse(self) -> Self:
        """The model with its values rounded, so that it takes less room when stored."""
        nodes = self.nodes.copy()
        for column in (LOG_PROBABILITY, BACKOFF):
            nodes[:, column] = rounded(nodes[:, column], _COARSE_BITS)
        return replace(self, nodes=read_only(nodes))

    @cached_property
    def automaton(self) -> Automaton:
        slots = np.zeros(1 << (2 * _hashed_nodes(self.nodes)).bit_length(), np.int32)
        _fill_slots(model := Automaton(self.nodes, slots))
        return model

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary, MARKERS)}

    def encode(self, words: Iterable[str]) -> np.ndarray:
        numbers = self.numbers
        return np.array([numbers.get(word, UNKNOWN) for word in words], np.int32)

    def step(self, state: int, word: str) -> tuple[float, int]:
        """Log10 probability of the word and the next state. A sentence starts in state BEGIN."""
        score, state = advance(self.automaton, state, self.numbers.get(word, UNKNOWN))
        return score * LOG10_UNIT, state

    def log10_probability(self, sentence: Iterable[str]) -> float:
        """The log10 probability of a whole sentence, its end included."""
        total, state = 0.0, BEGIN
        for word in sentence:
            score, state = self.step(state, word)
            total += score
        return total + advance(self.automaton, state, END)[0] * LOG10_UNIT

    def to_bundle(self) -> Bundle:
        return Bundle(
            metadata={"sizes": self.sizes},
            strings={"vocabulary": self.vocabulary},
            parts={"nodes": pack([self.nodes], SUFFIX + 1).to_bundle()},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        vocabulary, nodes = bundle.strings["vocabulary"], stored_nodes(bundle, "nodes")
        bundle.require(word_count(nodes) == MARKERS + len(vocabulary), "vocabulary")
        sizes = bundle.value("sizes", [at_least(0)])
        bundle.require(sizes[:1] == [word_count(nodes)] and sum(sizes) == len(nodes) - 1, "sizes")
        return cls(vocabulary, nodes, sizes)


def word_count(nodes: np.ndarray) -> int:
    """The number of unigrams, markers included: the bigrams start right after them."""
    return int(nodes[0, FIRST_CHILD])


def stored_nodes(bundle: Bundle, name: str) -> np.ndarray:
    """A model's nodes, through which `advance` can neither stray nor go round."""
    nodes = stored_rows(bundle, name, MARKERS + 1, SUFFIX + 1)
    bundle.require(_is_sound(nodes), name, "is not a trie of n-grams")
    return nodes


@lean_kernel
def _is_sound(nodes: np.ndarray) -> bool:
    """Whether every node's word, children, suffix and values are in range."""
    last, words = len(nodes) - 1, nodes[0, FIRST_CHILD]
    sound = (words >= MARKERS) & (nodes[last, FIRST_CHILD] == last)
    for node in range(last):
        word, suffix = nodes[node, WORD], nodes[node, SUFFIX]
        log_probability = nodes[node, LOG_PROBABILITY]
        sound &= has_sound_children(nodes, node) & (word >= 0) & (word < words)
        sound &= (suffix >= NO_CONTEXT) & (suffix < node)
        sound &= (log_probability >= -_LARGEST_LOG) & (log_probability <= 0)
        sound &= abs(int64(nodes[node, BACKOFF])) <= _LARGEST_LOG
    return sound
